/* Checks each declaration and each function against the list of declarations, in parallel, so that the merge
 * looks into only the few that a pass has upset. */
#include "spirv/write/survey.h"

enum {
    DECLARATIONS_IN_STEP = 1024
};

typedef struct {
    spirv_contents *contents;
    const u32_vector *listings;
    uint8_t *orders;
    uint32_t first_in_trailer;
} survey;

u32_vector list_declarations(spirv_contents *contents)
{
    const spirv_module *spirv = spirv_module_of(contents->module);
    u32_vector listings = {0};
    u32_vector_extend(&contents->memory, &listings, entity_index_limit(contents->module));
    for (uint32_t i = spirv->declared.count; i--;)
        listings.items[ref_index(spirv->declared.items[i].entity)] = i + 1;
    return listings;
}

/* Whether the merge has placed a part by the time it gets to declaration `index`. Decorations and locations
 * nest two deep at most. */
static bool comes_before(const survey *self, plait_ref part, uint32_t index)
{
    if (!ref_is_entity(part))
        return true;
    uint32_t listing = listing_of(self->listings, part);
    if (LIKELY(listing))
        return listing <= MIN(index, self->first_in_trailer);
    const entity *known = entity_at(self->contents->module, part);
    if (takes_place(known))
        return known->code == SpvOpFunction && contents_definition(self->contents, part);
    for (uint32_t i = 0; i < known->child_count; i++)
        if (!comes_before(self, known->children[i], index))
            return false;
    return true;
}

static declaration_order order_of(const survey *self, uint32_t index)
{
    const spirv_declaration *declaration = &spirv_module_of(self->contents->module)->declared.items[index];
    const entity *known = entity_at(self->contents->module, declaration->entity);
    if (listing_of(self->listings, declaration->entity) != index + 1 ||
        !(spirv_core_instruction(known->code)->flags & SPIRV_HAS_RESULT) ||
        (known->kind == ENTITY_SYMBOL && !contents_definition(self->contents, declaration->entity)))
        return ORDER_UNKNOWN;
    plait_ref part;
    for (uint32_t i = 0; declaration_part(self->contents, declaration, known, i, &part); i++)
        if (!comes_before(self, part, index))
            return ORDER_UNKNOWN;
    return ORDER_KEPT;
}

static bool uses_only_listed(const survey *self, const spirv_summary *summary)
{
    for (use_kind kind = 0; kind < USE_KIND_COUNT; kind++)
        for (uint32_t i = 0; i < summary->uses[kind].count; i++)
            if (!comes_before(self, summary->uses[kind].items[i], UINT32_MAX))
                return false;
    return true;
}

static uint32_t step_count(const survey *self)
{
    return (spirv_module_of(self->contents->module)->declared.count + DECLARATIONS_IN_STEP - 1) /
           DECLARATIONS_IN_STEP;
}

/* The items are steps through the declarations, then the functions. */
static uint64_t item_weight(void *context, size_t index)
{
    return index < step_count(context) ? DECLARATIONS_IN_STEP : 8;
}

static void survey_items(worker *thread, void *context, size_t begin, size_t end)
{
    (void)thread;
    const survey *self = context;
    uint32_t steps = step_count(self), count = spirv_module_of(self->contents->module)->declared.count;
    for (size_t i = begin * DECLARATIONS_IN_STEP; i < MIN(end * DECLARATIONS_IN_STEP, count); i++)
        self->orders[i] = (uint8_t)order_of(self, (uint32_t)i);
    for (size_t i = MAX(begin, steps); i < end; i++) {
        summarized_function *function = &self->contents->functions.items[i - steps];
        function->uses_only_listed = uses_only_listed(self, function->summary);
    }
}

const uint8_t *survey_declarations(worker *self, spirv_contents *contents, const u32_vector *listings)
{
    uint32_t count = spirv_module_of(contents->module)->declared.count;
    survey work = {contents, listings, ARENA_ARRAY(&contents->memory, uint8_t, count), 0};
    const spirv_declaration *declared = spirv_module_of(contents->module)->declared.items;
    while (work.first_in_trailer < count && declared[work.first_in_trailer].section != SECTION_TRAILER)
        work.first_in_trailer++;
    run_range(self, &(parallel_range){step_count(&work) + contents->functions.count, item_weight,
                                      survey_items, &work});
    return work.orders;
}
