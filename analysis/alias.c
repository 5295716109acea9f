#include "analysis/alias.h"

#include "ir/meaning.h"

/* A memory_set has a run of bits for each class of memory. An object takes one bit of its run, and a pointer
 * to nobody knows what takes them all. */
typedef struct {
    uint8_t first;
    uint8_t count;
} bit_run;

static const bit_run visible_runs[] = {
    [MEMORY_UNKNOWN] = {0, 16}, [MEMORY_FUNCTION] = {0, 7}, [MEMORY_INVOCATION] = {7, 8},
    [MEMORY_SHARED] = {15, 1},  [MEMORY_CONSTANT] = {1, 0},
};

static const bit_run hidden_run = {16, 48};

alias_analysis alias_begin(plait_body *body, arena *memory)
{
    return (alias_analysis){.body = body, .memory = memory, .layouts = layouts_for(body->module, memory)};
}

/* Uses and escapes. */

bool op_derives_pointer(const plait_body *body, plait_ref op)
{
    plait_meaning meaning = meaning_of(body, op);
    if (meaning == PLAIT_MEANING_BITCAST || meaning == PLAIT_MEANING_COPY)
        return value_is_pointer(body, op) && value_is_pointer(body, op_operand(body, op, 0));
    return meaning_derives_pointer(meaning) && !(node_at(body, op)->flags & NODE_MORE_RESULTS);
}

pointer_use pointer_use_of(const plait_body *body, plait_ref user, uint32_t index)
{
    const plait_op_description *description = op_description(body, user);
    plait_meaning meaning = (plait_meaning)description->meaning;
    if (description->traits & PLAIT_TRAIT_DEBUG)
        return POINTER_DESCRIBED;
    if (op_is_volatile(body, user))
        return POINTER_ESCAPES;
    if (index == description->address) {
        if (meaning == PLAIT_MEANING_LOAD)
            return POINTER_READ;
        if (meaning == PLAIT_MEANING_STORE || meaning_copies_memory(meaning))
            return POINTER_WRITTEN;
        if (meaning == PLAIT_MEANING_LIFETIME || meaning == PLAIT_MEANING_FREE)
            return POINTER_ENDED;
    }
    if (index == description->value && meaning_copies_memory(meaning))
        return POINTER_READ;
    return index == 0 && op_derives_pointer(body, user) ? POINTER_DERIVED : POINTER_ESCAPES;
}

plait_ref alias_scope(alias_analysis *self, plait_block block)
{
    const plait_body *body = self->body;
    if (!block_parent_op(body, block))
        return 0;
    /* By region: the answer plus one. */
    u32_vector_extend(self->memory, &self->scopes, body->region_size.count);
    uint32_t *known = self->scopes.items;
    plait_region first = block_at(body, block)->region, last = first;
    plait_ref op;
    while (!known[last] && (op = region_at(body, last)->op, meaning_of(body, op)))
        last = block_at(body, node_at(body, op)->parent)->region;
    if (!known[last])
        known[last] = region_at(body, last)->op + 1;
    for (plait_region region = first; region != last;) {
        known[region] = known[last];
        region = block_at(body, node_at(body, region_at(body, region)->op)->parent)->region;
    }
    return known[last] - 1;
}

uint32_t alias_collect_pointers(alias_analysis *self, plait_ref pointer, u32_vector *pointers)
{
    plait_body *body = self->body;
    bool has_regions = body_has_inner_regions(body);
    plait_ref scope = alias_scope(self, node_block(body, pointer));
    uint32_t kinds = 0;
    pointers->count = 0;
    VECTOR_PUSH(self->memory, pointers, pointer);
    for (uint32_t i = 0; i < pointers->count; i++) {
        FOR_EACH_USE(use, body, pointers->items[i]) {
            plait_ref user = use_user(body, use);
            pointer_use kind = pointer_use_of(body, user, use_index(body, use));
            /* A region that may run at any time, or on another thread, holds on to what it uses. */
            if (has_regions && kind != POINTER_DESCRIBED &&
                alias_scope(self, node_block(body, user)) != scope)
                kind = POINTER_ESCAPES;
            if (kind == POINTER_DERIVED)
                VECTOR_PUSH(self->memory, pointers, user);
            kinds |= 1u << kind;
        }
    }
    return kinds;
}

/* Addresses. */

/* The same number for the same pair, and never a value's reference. */
static uint32_t number_pair(alias_analysis *self, uint32_t first, uint32_t second)
{
    uint32_t *number = hash_map_at(self->memory, &self->bases, (uint64_t)first << 32 | second);
    if (!*number)
        *number = ref_make(REF_EDGE, self->bases.count);
    return *number;
}

/* The place is only known to be a function of where it was and of the two keys. */
static void rebase(alias_analysis *self, address *place, uint32_t key, uint32_t other_key)
{
    uint32_t before = number_pair(self, number_pair(self, place->base, 0), (uint32_t)place->offset);
    *place =
        (address){.root = place->root, .base = number_pair(self, number_pair(self, before, key), other_key)};
}

static void add_variable_index(alias_analysis *self, address *place, plait_ref index, uint32_t stride)
{
    /* A base and an index nearly always come with one stride, and the first that they meet needs no number.
     */
    uint32_t base = number_pair(self, place->base, index);
    if (ref_index(base) >= self->strides.count)
        u32_vector_extend(self->memory, &self->strides, 2 * ref_index(base));
    uint32_t *first_stride = &self->strides.items[ref_index(base)];
    *first_stride = *first_stride ? *first_stride : stride;
    place->base = *first_stride == stride ? base : number_pair(self, base, ref_make(REF_IMMEDIATE, stride));
    place->container = 0;
}

static void step_over_elements(alias_analysis *self, address *place, plait_ref pointer_type, plait_ref count)
{
    const plait_module *module = self->body->module;
    int64_t constant;
    bool is_constant = value_integer(self->body, count, &constant);
    if (is_constant && constant == 0)
        return;
    uint32_t stride = layout_size(&self->layouts, type_pointee(module, pointer_type));
    place->container = 0;
    if (!stride || layouts_are_abstract(&self->layouts) || entity_at(module, pointer_type)->decorations)
        rebase(self, place, count, pointer_type);
    else if (!is_constant || !layout_advance(&place->offset, constant, stride))
        add_variable_index(self, place, count, stride);
}

/* Returns the element's type. */
static plait_ref step_into(alias_analysis *self, address *place, plait_ref type, plait_ref index)
{
    const plait_module *module = self->body->module;
    address outer = *place;
    plait_ref element = type;
    int64_t constant = 0;
    if (value_integer(self->body, index, &constant) &&
        layout_enter(&self->layouts, &element, constant, &place->offset)) {
        *place = (address){outer.root, outer.base, place->offset, type, outer.offset, (uint32_t)constant};
        return element;
    }
    bool is_struct = entity_kind_of(module, type) == TYPE_STRUCT;
    int32_t start = 0;
    if (!is_struct && layout_enter(&self->layouts, &element, 0, &start) &&
        layout_size(&self->layouts, element)) {
        add_variable_index(self, place, index, layout_size(&self->layouts, element));
        return element;
    }
    rebase(self, place, index, type);
    return type_element(module, type, is_struct ? constant : 0);
}

static bool add_constant_offset(const alias_analysis *self, address *place, plait_ref op)
{
    const format_interface *format = self->body->module->format;
    int64_t bytes;
    place->container = 0;
    return format->constant_offset && format->constant_offset(self->body, op, &bytes) &&
           layout_advance(&place->offset, bytes, 1);
}

static address derive(alias_analysis *self, address place, plait_ref op)
{
    const plait_body *body = self->body;
    plait_meaning meaning = meaning_of(body, op);
    plait_ref base_type = value_type(body, op_operand(body, op, 0));
    address untraced = {.root = place.root, .base = op};
    if (meaning == PLAIT_MEANING_VIEW)
        return add_constant_offset(self, &place, op) ? place : untraced;
    if (meaning != PLAIT_MEANING_ACCESS_CHAIN && meaning != PLAIT_MEANING_ELEMENT_CHAIN)
        return layouts_are_abstract(&self->layouts) && base_type != value_type(body, op) ? untraced : place;
    plait_ref type = type_pointee(body->module, base_type);
    uint32_t next = 1;
    if (type && meaning == PLAIT_MEANING_ELEMENT_CHAIN)
        step_over_elements(self, &place, base_type, op_operand(body, op, next++));
    while (type && next < op_operand_count(body, op))
        type = step_into(self, &place, type, op_operand(body, op, next++));
    return type ? place : untraced;
}

static uint32_t place_of(const alias_analysis *self, plait_ref pointer)
{
    return pointer < self->places.count ? self->places.items[pointer] : 0;
}

address alias_address(alias_analysis *self, plait_ref pointer)
{
    const plait_body *body = self->body;
    if (!ref_is_local(pointer))
        return (address){.root = pointer, .base = pointer};
    self->stack.count = 0;
    while (!place_of(self, pointer) && op_derives_pointer(body, pointer)) {
        /* Unreachable code may hold a cycle, so each step is first recorded as a root of its own. */
        if (pointer >= self->places.count)
            u32_vector_extend(self->memory, &self->places, body_node_limit(body));
        VECTOR_PUSH(self->memory, &self->addresses, (address){.root = pointer, .base = pointer});
        self->places.items[pointer] = self->addresses.count;
        VECTOR_PUSH(self->memory, &self->stack, pointer);
        pointer = op_operand(body, pointer, 0);
    }
    if (meaning_of(body, pointer) == PLAIT_MEANING_ADDRESS_OF && ref_is_entity(op_operand(body, pointer, 0)))
        pointer = op_operand(body, pointer, 0);
    address place = {.root = pointer, .base = pointer};
    if (place_of(self, pointer))
        place = self->addresses.items[place_of(self, pointer) - 1];
    while (self->stack.count) {
        plait_ref op = VECTOR_POP(&self->stack);
        place = derive(self, place, op);
        self->addresses.items[place_of(self, op) - 1] = place;
    }
    return place;
}

/* Accesses. */

static bit_run classify_root(alias_analysis *self, plait_ref root)
{
    const plait_body *body = self->body;
    bool is_allocation = meaning_allocates(meaning_of(body, root));
    memory_class class = body->module->format->memory_class_of(body, root);
    bit_run run = visible_runs[class];
    if (is_allocation && !op_is_volatile(body, root) &&
        !(alias_collect_pointers(self, root, &self->stack) & 1u << POINTER_ESCAPES))
        run = hidden_run;
    else if (!is_allocation &&
             !(class == MEMORY_INVOCATION && entity_kind_of(body->module, root) == ENTITY_SYMBOL))
        return run;
    return run.count ? (bit_run){(uint8_t)(run.first + self->root_count++ % run.count), 1} : run;
}

static memory_set set_of_root(alias_analysis *self, plait_ref root)
{
    if (root == self->last_root)
        return self->last_set;
    uint32_t *packed = hash_map_at(self->memory, &self->root_sets, root);
    if (!*packed) {
        bit_run run = classify_root(self, root);
        *packed = (uint32_t)run.first << 8 | run.count;
    }
    self->last_root = root;
    return self->last_set = low_bits(*packed & 0xff) << (*packed >> 8);
}

static memory_access access_through(alias_analysis *self, plait_ref op, plait_ref pointer)
{
    const plait_body *body = self->body;
    plait_meaning meaning = meaning_of(body, op);
    memory_access access = {.place = alias_address(self, pointer)};
    access.set = set_of_root(self, access.place.root);
    int64_t bytes;
    if (meaning == PLAIT_MEANING_LOAD || meaning == PLAIT_MEANING_STORE)
        access.type = value_type(body, meaning == PLAIT_MEANING_LOAD ? op : op_value(body, op));
    else if (meaning == PLAIT_MEANING_COPY_MEMORY && body->module->format->has_typed_memory)
        access.type = type_pointee(body->module, value_type(body, pointer));
    else if (meaning == PLAIT_MEANING_COPY_BYTES && !layouts_are_abstract(&self->layouts) &&
             value_integer(body, op_operand(body, op, 2), &bytes) && bytes > 0 && bytes < LAYOUT_SIZE_LIMIT)
        access.size = (uint32_t)bytes;
    if (access.type)
        access.size = layout_size(&self->layouts, access.type);
    if (op_has(body, op, PLAIT_TRAIT_INDEXED) && !add_constant_offset(self, &access.place, op)) {
        for (uint32_t i = op_description(body, op)->address + 1u; i < op_operand_count(body, op); i++) {
            plait_ref index = op_operand(body, op, i), constant = constant_of(body, index);
            rebase(self, &access.place, constant ? constant : index, value_type(body, pointer));
        }
    }
    return access;
}

memory_access alias_access(alias_analysis *self, plait_ref op)
{
    return access_through(self, op, op_address(self->body, op));
}

memory_access alias_copy_source(alias_analysis *self, plait_ref copy)
{
    return access_through(self, copy, op_value(self->body, copy));
}

/* Whether it names an object that no other such root overlaps. Shared symbols do not: the host may bind one
 * buffer to two of them. */
static bool is_distinct_object(const plait_body *body, const memory_access *access)
{
    if (ref_is_local(access->place.root))
        return meaning_allocates(meaning_of(body, access->place.root));
    return entity_kind_of(body->module, access->place.root) == ENTITY_SYMBOL &&
           body->module->format->memory_class_of(body, access->place.root) == MEMORY_INVOCATION;
}

/* Whether it pointed to its object before the function began. */
static bool is_from_outside(const plait_body *body, plait_ref root)
{
    return !ref_is_local(root) ||
           (node_is_argument(body, root) && node_block(body, root) == body_entry(body));
}

bool alias_may_overlap(const alias_analysis *self, const memory_access *a, const memory_access *b)
{
    const plait_body *body = self->body;
    if (!(a->set & b->set))
        return false;
    if (a->place.base == b->place.base)
        return !a->size || !b->size ||
               (a->place.offset < b->place.offset + (int32_t)b->size &&
                b->place.offset < a->place.offset + (int32_t)a->size);
    if (a->place.root == b->place.root)
        return true;
    if (is_distinct_object(body, a) && is_distinct_object(body, b))
        return false;
    return !(meaning_allocates(meaning_of(body, a->place.root)) && is_from_outside(body, b->place.root)) &&
           !(meaning_allocates(meaning_of(body, b->place.root)) && is_from_outside(body, a->place.root));
}

/* Most pointers are a step or two from their roots, and then no offset need be worked out. */
static memory_set set_of_pointer(alias_analysis *self, plait_ref pointer)
{
    for (uint32_t steps = 0; steps < 3 && op_derives_pointer(self->body, pointer); steps++)
        pointer = op_operand(self->body, pointer, 0);
    return set_of_root(self, alias_address(self, pointer).root);
}

memory_set alias_reads(alias_analysis *self, plait_ref op)
{
    const plait_body *body = self->body;
    uint32_t effects = op_own_effects(body, op);
    if (!(effects & (PLAIT_EFFECT_READ | PLAIT_EFFECT_OTHER)) || op_has(body, op, PLAIT_TRAIT_DEBUG))
        return 0;
    plait_meaning meaning = op_is_volatile(body, op) ? PLAIT_MEANING_NONE : meaning_of(body, op);
    if (meaning == PLAIT_MEANING_LOAD)
        return set_of_pointer(self, op_address(body, op));
    return meaning_copies_memory(meaning) ? set_of_pointer(self, op_value(body, op)) : VISIBLE_MEMORY;
}

memory_set alias_writes(alias_analysis *self, plait_ref op)
{
    const plait_body *body = self->body;
    if (!(op_own_effects(body, op) & (PLAIT_EFFECT_WRITE | PLAIT_EFFECT_FREE)))
        return 0;
    if (pointer_use_of(body, op, op_description(body, op)->address) == POINTER_ESCAPES ||
        !op_address(body, op))
        return VISIBLE_MEMORY;
    return set_of_pointer(self, op_address(body, op));
}
