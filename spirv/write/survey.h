/* The part of the merge that runs in parallel: finding the declarations that can stay where they are listed.
 */
#pragma once

#include "spirv/write/contents.h"

typedef enum {
    ORDER_UNKNOWN, /* the merge must search its parts */
    ORDER_KEPT,    /* it is listed once, after all that it needs, and has a result */
} declaration_order;

/* By entity index: where each is first declared, plus one. */
u32_vector list_declarations(spirv_contents *contents);

/* 0 if it is not declared. */
static inline uint32_t listing_of(const u32_vector *listings, plait_ref ref)
{
    return ref_index(ref) < listings->count ? listings->items[ref_index(ref)] : 0;
}

/* A declaration_order for each declaration. Sets `uses_only_listed` of each function. */
const uint8_t *survey_declarations(worker *self, spirv_contents *contents, const u32_vector *listings);

/* An entity's parts, then its location. Those of a variable are its op's. False past the end. */
static inline bool declaration_part(const spirv_contents *contents, const spirv_declaration *declaration,
                                    const entity *known, uint32_t index, plait_ref *part)
{
    if (LIKELY(known->kind != ENTITY_SYMBOL)) {
        uint32_t count = entity_part_count(known);
        *part = index < count ? entity_part(known, index) : declaration->location;
        return index <= count;
    }
    const ir_node *op = node_at(contents->root, contents_definition(contents, declaration->entity));
    plait_ref own[] = {known->type, op->attributes, op->location};
    if (index >= COUNT_OF(own) + op->operand_count - 1)
        return false;
    *part = index < COUNT_OF(own) ? own[index]
                                  : contents->root->operands[op->operands + 1 + index - COUNT_OF(own)];
    return true;
}

/* Whether it is written as an instruction of its own, and not inside those of its users. */
static inline bool takes_place(const entity *known)
{
    return known->code < SPIRV_ENTITY_TEXT && known->kind != ENTITY_LITERAL && known->code != SpvOpLine;
}

/* Entry points and modes come after the globals here, so that they do not pull their variables forward. */
static inline bool section_is_placed_late(uint32_t section)
{
    return section == SECTION_ENTRY_POINTS || section == SECTION_EXECUTION_MODES ||
           section == SECTION_TRAILER || section < SECTION_IMPORTS;
}
