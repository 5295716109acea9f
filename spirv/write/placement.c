/* The merge: places every entity after those that it needs, by a depth-first search from the declarations and
 * then from each function's uses, and numbers them in that order.
 *
 * Whatever needs an erased symbol is dropped, except that debug information gets DebugInfoNone instead. */
#include "spirv/write/layout.h"

#include "spirv/write/survey.h"

typedef enum {
    UNSEEN,
    LISTED,    /* will be reached among the declarations */
    POSTPONED, /* may be used before its place: a forward-declared pointer */
    OPEN,      /* on the stack */
    PLACED,    /* or needs no place */
    DROPPED
} entity_state;

typedef struct {
    spirv_declaration declaration;
    const entity *self;
    uint32_t next_part;
    bool is_dropped;
} placement_frame;

typedef struct {
    spirv_layout *layout;
    const spirv_contents *contents;
    plait_module *module;
    arena *memory;
    bool is_one_function;
    VECTOR(uint8_t) states; /* by entity index */
    const uint8_t *orders;  /* by declaration: a declaration_order */
    u32_vector listings;
    bool has_dropped; /* so that what the survey found no longer holds */
    VECTOR(placement_frame) stack;
    u32_vector postponed;
    uint32_t next_id;
} placement;

static void cover_entities(placement *self)
{
    uint32_t limit = entity_index_limit(self->module), old = self->states.count;
    VECTOR_RESERVE(self->memory, &self->states, (size_t)limit + 1);
    memset(self->states.items + old, UNSEEN, limit - old);
    self->states.count = limit;
    u32_vector_extend(self->memory, &self->layout->ids, limit);
}

static inline uint8_t *state_of(const placement *self, plait_ref ref)
{
    return &self->states.items[ref_index(ref)];
}

/* The declaration of an entity that is needed before the list gets to it, or is not listed at all. */
static spirv_declaration early_declaration(const placement *self, plait_ref needed, const entity *known)
{
    uint32_t listing = listing_of(&self->listings, needed);
    if (listing)
        return spirv_module_of(self->module)->declared.items[listing - 1];
    return (spirv_declaration){.entity = needed, .section = spirv_section_of_opcode(known->code)};
}

static void append_placed(placement *self, spirv_declaration declaration, const entity *known)
{
    bool has_result = spirv_core_instruction(known->code)->flags & SPIRV_HAS_RESULT;
    uint32_t id = has_result ? self->next_id++ : 0,
             *first_id = &self->layout->ids.items[ref_index(declaration.entity)];
    *first_id = *first_id ? *first_id : id;
    VECTOR_PUSH(self->memory, &self->layout->placed, (placed_entity){declaration, id});
}

static void open_frame(placement *self, spirv_declaration declaration, const entity *known)
{
    uint8_t *state = state_of(self, declaration.entity);
    if (known->kind == ENTITY_SYMBOL && self->is_one_function) {
        append_placed(self, (spirv_declaration){declaration.entity, known->extent, 0, SECTION_NAMES}, known);
        *state = PLACED;
    } else if (known->kind == ENTITY_SYMBOL && !contents_definition(self->contents, declaration.entity)) {
        *state = DROPPED;
        self->has_dropped = true;
    } else {
        *state = OPEN;
        VECTOR_PUSH(self->memory, &self->stack, (placement_frame){declaration, known, 0, false});
    }
}

/* Whether a listed part may stay where it is, after its user. */
static bool may_come_later(const placement *self, const placement_frame *user, const entity *part)
{
    return !self->is_one_function && (user->declaration.section == SECTION_TRAILER ||
                                      (user->self->code == SpvOpExtInst && spirv_is_debug_record(part)));
}

/* Places DebugInfoNone, which needs nothing that could be on the stack, and gives its id to what was dropped.
 */
static void stand_in_for(placement *self, plait_ref dropped, plait_ref import)
{
    plait_ref parts[] = {import, spirv_plain_type(self->module, SpvOpTypeVoid),
                         spirv_record(self->module, import, SpvShaderDebugInfoNone, NULL, 0)};
    cover_entities(self);
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        const entity *known = entity_at(self->module, parts[i]);
        if (*state_of(self, parts[i]) < OPEN)
            append_placed(self, early_declaration(self, parts[i], known), known);
        *state_of(self, parts[i]) = PLACED;
    }
    self->layout->ids.items[ref_index(dropped)] = self->layout->ids.items[ref_index(parts[2])];
}

static void visit_part(placement *self, placement_frame *user, plait_ref part)
{
    uint8_t *state = state_of(self, part);
    if (*state > LISTED) {
        if (*state == DROPPED && spirv_is_debug_record(user->self))
            stand_in_for(self, part, user->self->children[0]);
        else if (*state == DROPPED)
            user->is_dropped = true;
        return;
    }
    const entity *known = entity_at(self->module, part);
    if (user->self->code == SpvOpTypeForwardPointer) {
        *state = POSTPONED;
        VECTOR_PUSH(self->memory, &self->postponed, part);
    } else if (*state == UNSEEN || !may_come_later(self, user, known)) {
        user->next_part--; /* to learn how it went */
        open_frame(self,
                   takes_place(known) ? early_declaration(self, part, known)
                                      : (spirv_declaration){.entity = part},
                   known);
    }
}

static void place(placement *self, spirv_declaration declaration)
{
    open_frame(self, declaration, entity_at(self->module, declaration.entity));
    while (self->stack.count) {
        placement_frame *frame = &VECTOR_LAST(&self->stack);
        plait_ref part;
        bool has_more;
        while ((has_more = declaration_part(self->contents, &frame->declaration, frame->self,
                                            frame->next_part++, &part)) &&
               (!ref_is_entity(part) || *state_of(self, part) == PLACED))
            continue;
        if (has_more) {
            visit_part(self, frame, part);
            continue;
        }
        self->stack.count--;
        *state_of(self, frame->declaration.entity) = frame->is_dropped ? DROPPED : PLACED;
        self->has_dropped |= frame->is_dropped;
        if (!frame->is_dropped && takes_place(frame->self))
            append_placed(self, frame->declaration, frame->self);
    }
}

static void place_if_needed(placement *self, plait_ref needed)
{
    if (*state_of(self, needed) < OPEN)
        place(self, early_declaration(self, needed, entity_at(self->module, needed)));
}

/* Two declarations of a constant are both written. Those of most types would be invalid. */
static bool may_repeat(const entity *known)
{
    return !(known->flags & ENTITY_NOMINAL) &&
           (!entity_kind_is_type(known->kind) || known->kind == TYPE_POINTER);
}

static void place_listed(placement *self, uint32_t index, spirv_declaration declaration)
{
    uint8_t state = *state_of(self, declaration.entity);
    if (state == LISTED && self->orders[index] == ORDER_KEPT && !self->has_dropped) {
        *state_of(self, declaration.entity) = PLACED;
        self->layout->ids.items[ref_index(declaration.entity)] = self->next_id;
        VECTOR_PUSH(self->memory, &self->layout->placed, (placed_entity){declaration, self->next_id++});
        return;
    }
    bool was_hoisted = listing_of(&self->listings, declaration.entity) == index + 1;
    if (state < OPEN ||
        (state == PLACED && !was_hoisted && may_repeat(entity_at(self->module, declaration.entity))))
        place(self, declaration);
}

static void place_declared(placement *self, bool late, const plait_ref *entry_points)
{
    const spirv_module *spirv = spirv_module_of(self->module);
    for (uint32_t i = 0; i < spirv->declared.count; i++) {
        spirv_declaration declaration = spirv->declared.items[i];
        if (section_is_placed_late(declaration.section) != late)
            continue;
        if (declaration.section == SECTION_ENTRY_POINTS)
            declaration.entity = *entry_points++;
        place_listed(self, i, declaration);
    }
}

static plait_ref debug_import(plait_module *module)
{
    for (spirv_set set = 0; set < SPIRV_SET_COUNT; set++)
        if (spirv_set_is_debug_info(set) && spirv_module_of(module)->imports[set])
            return spirv_module_of(module)->imports[set];
    return spirv_import_of(module, SPIRV_SET_SHADER_DEBUG_INFO);
}

static void place_uses(placement *self, const summarized_function *function)
{
    if (function->uses_only_listed && !self->has_dropped)
        return;
    for (use_kind kind = 0; kind < USE_KIND_COUNT; kind++) {
        entity_span uses = function->summary->uses[kind];
        for (uint32_t i = 0; i < uses.count; i++) {
            if (LIKELY(*state_of(self, uses.items[i]) == PLACED))
                continue;
            place_if_needed(self, uses.items[i]);
            if (*state_of(self, uses.items[i]) != DROPPED)
                continue;
            if (kind == USE_BY_DEBUG)
                stand_in_for(self, uses.items[i], debug_import(self->module));
            else if (!self->layout->dangling_user)
                self->layout->dangling_user = function->body;
        }
    }
}

static void number_functions(placement *self)
{
    spirv_layout *layout = self->layout;
    layout->bound = self->next_id;
    layout->function_ids = ARENA_ARRAY(self->memory, uint32_t, self->contents->functions.count);
    for (uint32_t i = 0; i < self->contents->functions.count; i++) {
        const summarized_function *function = &self->contents->functions.items[i];
        layout->function_ids[i] = layout->ids.items[ref_index(function->symbol)] = (uint32_t)layout->bound;
        layout->bound += function->size.id_count;
    }
}

void place_entities(worker *thread, spirv_layout *layout, const plait_ref *entry_points)
{
    spirv_contents *contents = &layout->contents;
    const spirv_module *spirv = spirv_module_of(contents->module);
    placement self = {layout, contents, contents->module, &contents->memory, !entry_points, .next_id = 1};
    self.listings = list_declarations(contents);
    self.orders = survey_declarations(thread, contents, &self.listings);
    cover_entities(&self);
    VECTOR_RESERVE(self.memory, &layout->placed,
                   entry_points ? spirv->declared.count + spirv->declared.count / 8 : 0);
    for (uint32_t i = 0; i < spirv->declared.count; i++)
        *state_of(&self, spirv->declared.items[i].entity) = LISTED;
    for (uint32_t i = 0; i < contents->functions.count; i++)
        *state_of(&self, contents->functions.items[i].symbol) = PLACED;

    if (entry_points)
        place_declared(&self, false, entry_points);
    for (uint32_t i = 0; i < contents->variables.count; i++)
        place_if_needed(&self, op_operand(contents->root, contents->variables.items[i], 0));
    for (uint32_t i = 0; i < contents->functions.count; i++)
        place_uses(&self, &contents->functions.items[i]);
    for (uint32_t i = 0; i < self.postponed.count; i++)
        place_if_needed(&self, self.postponed.items[i]);
    if (entry_points)
        place_declared(&self, true, entry_points);
    number_functions(&self);
}
