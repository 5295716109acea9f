/* Finds the types and constants that are structurally equal, cycles included, by partition refinement (Moore,
 * 1956). Only pointers to structs can close a cycle. Each round hashes everything else from its parts, parts
 * first, and those pointers from the classes of the round before, until no class splits. */
#include "spirv/link/linker.h"

typedef struct {
    spirv_linker *linker;
    const plait_module *module;
    u32_vector order; /* parts before wholes, but for what is behind a pointer to a struct */
    bitset seen;
    uint32_t *classes; /* by entity index: the first member's reference; 0 for what is only equal to itself */
    uint32_t *previous; /* all 0 before the first round */
    hash_index index;
} partition;

/* Specialization constants with the same id and default have the same value in every specialization. */
static bool is_comparable(const plait_module *module, plait_ref ref)
{
    if (!ref_is_entity(ref))
        return false;
    const entity *part = entity_at(module, ref);
    if (part->kind == CONSTANT_OTHER && part->flags & ENTITY_NOMINAL)
        return spirv_find_decoration(module, part->decorations, SpvDecorationSpecId);
    return entity_kind_is_type(part->kind) || entity_kind_is_constant(part->kind) ||
           part->code == SPIRV_ENTITY_DECORATIONS;
}

static bool may_close_cycle(const plait_module *module, const entity *type)
{
    return type->code == SpvOpTypePointer &&
           (type->flags & ENTITY_NOMINAL || entity_kind_of(module, type->children[0]) == TYPE_STRUCT);
}

typedef struct {
    const entity *whole;
    uint32_t next_part;
} open_entity;

typedef struct {
    VECTOR(open_entity) stack;
    u32_vector roots;
} walk;

static void open_if_new(partition *self, walk *state, plait_ref ref)
{
    if (!is_comparable(self->module, ref) || !bitset_add(&self->seen, ref_index(ref)))
        return;
    VECTOR_PUSH(&self->linker->memory, &state->stack, (open_entity){.whole = entity_at(self->module, ref)});
    plait_ref substitute = hash_map_get(&self->linker->substitutes, ref);
    if (substitute && bitset_add(&self->seen, ref_index(substitute)))
        VECTOR_PUSH(&self->linker->memory, &state->stack,
                    (open_entity){.whole = entity_at(self->module, substitute)});
}

static void list_from(partition *self, walk *state, plait_ref root)
{
    arena *memory = &self->linker->memory;
    for (open_if_new(self, state, root); state->stack.count || state->roots.count;) {
        if (!state->stack.count) {
            open_if_new(self, state, VECTOR_POP(&state->roots));
            continue;
        }
        open_entity *top = &VECTOR_LAST(&state->stack);
        if (top->next_part == entity_part_count(top->whole))
            VECTOR_PUSH(memory, &self->order, entity_ref(VECTOR_POP(&state->stack).whole));
        else if (may_close_cycle(self->module, top->whole))
            VECTOR_PUSH(memory, &state->roots, entity_part(top->whole, top->next_part++));
        else
            open_if_new(self, state, entity_part(top->whole, top->next_part++));
    }
}

static void list_entities(partition *self)
{
    walk state = {0};
    FOR_EACH_UNIT(unit, self->linker) {
        FOR_EACH_ITEM(declaration, &unit->declared)
            list_from(self, &state, declaration->entity);
        FOR_EACH_ITEM(symbol, &unit->symbols)
            list_from(self, &state, entity_at(self->module, symbol->operands[0])->type);
    }
}

static uint32_t class_of_part(const partition *self, const uint32_t *classes, plait_ref part)
{
    return ref_is_entity(part) && bitset_has(&self->seen, ref_index(part)) ? classes[ref_index(part)] : part;
}

static const uint32_t *classes_for(const partition *self, const entity *whole)
{
    return may_close_cycle(self->module, whole) ? self->previous : self->classes;
}

static uint32_t hash_structure(const partition *self, const entity *whole)
{
    const uint32_t *classes = classes_for(self, whole);
    uint64_t hash = whole->data_size ? hash_bytes(entity_data(whole), whole->data_size, 0) : 0;
    hash = hash_mix(hash, whole->code);
    for (uint32_t i = 0; i < entity_part_count(whole); i++)
        hash = hash_mix(hash, class_of_part(self, classes, entity_part(whole, i)));
    return (uint32_t)hash;
}

static bool have_same_structure(const partition *self, const entity *a, const entity *b)
{
    const uint32_t *classes = classes_for(self, a);
    if (a->code != b->code || a->child_count != b->child_count || classes != classes_for(self, b) ||
        !text_equal(entity_text(a), entity_text(b)))
        return false;
    for (uint32_t i = 0; i < entity_part_count(a); i++)
        if (class_of_part(self, classes, entity_part(a, i)) !=
            class_of_part(self, classes, entity_part(b, i)))
            return false;
    return true;
}

static plait_ref classify(partition *self, plait_ref ref)
{
    plait_ref substitute = hash_map_get(&self->linker->substitutes, ref);
    if (substitute)
        return self->classes[ref_index(substitute)];
    const entity *whole = entity_at(self->module, ref);
    uint32_t hash = hash_structure(self, whole), probe = 0;
    for (const hash_index_slot *slot; (slot = hash_index_next(&self->index, hash, &probe));)
        if (have_same_structure(self, whole, entity_at(self->module, slot->value)))
            return slot->value;
    hash_index_add(&self->linker->memory, &self->index, hash, ref);
    return ref;
}

/* Returns the number of classes. */
static uint32_t refine(partition *self)
{
    uint32_t *spare = self->previous;
    self->previous = self->classes;
    self->classes = spare;
    hash_index_clear(&self->index);
    FOR_EACH_ITEM(ref, &self->order)
        self->classes[ref_index(*ref)] = classify(self, *ref);
    return self->index.count;
}

/* A class is merged into its first member, or into its first forward-declared one, which a cycle needs. */
static void merge_classes(partition *self)
{
    uint32_t *leaders = self->previous;
    FOR_EACH_ITEM(ref, &self->order) {
        uint32_t *leader = &leaders[ref_index(self->classes[ref_index(*ref)])];
        if (self->classes[ref_index(*ref)] == *ref ||
            entity_at(self->module, *ref)->flags & ~entity_at(self->module, *leader)->flags & ENTITY_NOMINAL)
            *leader = *ref;
    }
    FOR_EACH_ITEM(ref, &self->order)
        remap_merge(&self->linker->remap, *ref, leaders[ref_index(self->classes[ref_index(*ref)])]);
}

void link_types(spirv_linker *linker)
{
    uint32_t limit = linker->remap.limit;
    partition self = {linker, linker->module, .seen = bitset_create(&linker->memory, limit),
                      .classes = ARENA_ZEROED(&linker->memory, uint32_t, limit),
                      .previous = ARENA_ZEROED(&linker->memory, uint32_t, limit)};
    list_entities(&self);
    for (uint32_t before = 0, after; (after = refine(&self)) > before;)
        before = after;
    merge_classes(&self);
    linker->type_classes = self.classes;
}
