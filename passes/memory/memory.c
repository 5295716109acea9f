#include "passes/memory/memory.h"

bool find_part(layouts *sizes, plait_ref whole, int32_t offset, plait_ref part, part_path *path)
{
    int32_t start = 0;
    for (path->depth = 0; whole != part || start != offset; path->depth++) {
        if (path->depth == LAYOUT_DEPTH_LIMIT || offset < start || !type_element_count(sizes->module, whole))
            return false;
        path->indices[path->depth] = layout_element_at(sizes, whole, (uint32_t)(offset - start));
        if (!layout_enter(sizes, &whole, path->indices[path->depth], &start))
            return false;
    }
    return true;
}

plait_ref index_constant(plait_module *module, uint32_t index)
{
    return constant_uniform(module, module->format->integer_type(module, 32), index);
}

plait_ref build_part(plait_rewriter *rewriter, plait_ref like, plait_meaning chain_or_extract,
                     plait_ref whole, const part_path *path, plait_ref part)
{
    if (path->depth == 0)
        return whole;
    plait_module *module = rewriter->body->module;
    plait_ref operands[1 + LAYOUT_DEPTH_LIMIT] = {whole};
    for (uint32_t i = 0; i < path->depth; i++)
        operands[1 + i] = chain_or_extract == PLAIT_MEANING_EXTRACT
                              ? literal_make(module, path->indices[i])
                              : index_constant(module, path->indices[i]);
    return build_op(rewriter, like, chain_or_extract, part, operands, 1 + path->depth);
}

/* The bits of a number or vector that fills its bytes; 0 for any other type. */
static uint64_t packed_bits(const plait_module *module, plait_ref type)
{
    plait_ref scalar = type_scalar(module, type);
    entity_kind kind = entity_kind_of(module, scalar);
    if ((kind != TYPE_INTEGER && kind != TYPE_FLOAT) || entity_at(module, scalar)->extent % 8 ||
        entity_at(module, scalar)->flags & ENTITY_INDEX_WIDTH)
        return 0;
    return (uint64_t)entity_at(module, scalar)->extent * MAX(type_element_count(module, type), 1);
}

bool can_reinterpret(const plait_body *body, plait_ref like, plait_ref from, plait_ref to)
{
    const plait_module *module = body->module;
    bool are_pointers = type_pointee(module, from) && type_pointee(module, to) &&
                        entity_at(module, from)->extent == entity_at(module, to)->extent;
    bool are_numbers = packed_bits(module, from) && packed_bits(module, from) == packed_bits(module, to);
    return (are_pointers || are_numbers) && can_build(body, like, PLAIT_MEANING_BITCAST, to);
}

/* A map from symbols to constants. It reads no function, so a function's pass may be the one to compute it.
 */
static const void *map_constant_globals(plait_analysis_state *state)
{
    const plait_body *table = plait_analysis_anchor(state);
    const format_interface *format = table->module->format;
    hash_map *contents = plait_analysis_allocate(state, sizeof *contents);
    FOR_EACH_NODE(op, table) {
        if (!op_has(table, op, PLAIT_TRAIT_SYMBOL) || op_has(table, op, PLAIT_TRAIT_FUNCTION))
            continue;
        plait_ref constant = constant_of(table, format->initial_contents(table, op));
        plait_ref symbol = constant ? format->symbol(table, op).symbol : 0;
        if (symbol && format->memory_class_of(table, symbol) == MEMORY_CONSTANT)
            *hash_map_at(analysis_memory(state), contents, symbol) = constant;
    }
    return contents;
}

static const plait_analysis_info constant_globals_analysis = {.name = "constant-globals",
                                                              .compute = map_constant_globals};

plait_ref known_contents(plait_pass_state *state, alias_analysis *aliases, address place, plait_ref type)
{
    plait_module *module = aliases->body->module;
    if (place.base != place.root || !ref_is_entity(place.root) || !module->format->initial_contents)
        return 0;
    plait_ref constant = hash_map_get(
        analysis_get(pass_worker(state), aliases->body->parent, &constant_globals_analysis), place.root);
    if (!constant)
        return 0;
    /* Null pointers need not be all zero bits, but numbers are. */
    plait_ref whole = entity_at(module, constant)->type;
    if (entity_kind_of(module, constant) == CONSTANT_ZERO &&
        packed_bits(module, type_element(module, whole, 0)) && entity_kind_of(module, type) != TYPE_POINTER &&
        place.offset >= 0 &&
        (uint32_t)place.offset + layout_size(&aliases->layouts, type) <=
            layout_size(&aliases->layouts, whole))
        return constant_zero(module, type);
    part_path path;
    if (!find_part(&aliases->layouts, whole, place.offset, type, &path))
        return 0;
    for (uint32_t i = 0; constant && i < path.depth; i++)
        constant = constant_element(module, constant, path.indices[i]);
    return constant;
}

void inherit_marks(plait_rewriter *rewriter, plait_ref op, plait_ref original)
{
    const ir_node *old = node_at(rewriter->body, original);
    uint16_t marks = old->flags & (NODE_RELAXED | NODE_MARKED);
    if (marks && op) {
        node_at(rewriter->body, op)->flags |= marks;
        rewriter_set_attributes(rewriter, op, old->attributes);
    }
}

bool pointer_can_move(alias_analysis *aliases, plait_ref pointer, u32_vector *scratch)
{
    plait_body *body = aliases->body;
    if (alias_collect_pointers(aliases, pointer, scratch) & (1u << POINTER_ESCAPES | 1u << POINTER_ENDED))
        return false;
    for (uint32_t i = 0; i < scratch->count; i++) {
        FOR_EACH_USE(use, body, scratch->items[i]) {
            plait_meaning meaning = meaning_of(body, use_user(body, use));
            if (meaning != PLAIT_MEANING_LOAD && meaning != PLAIT_MEANING_STORE &&
                meaning != PLAIT_MEANING_ACCESS_CHAIN &&
                !op_has(body, use_user(body, use), PLAIT_TRAIT_DEBUG))
                return false;
        }
    }
    return true;
}

void move_pointer_use(plait_rewriter *rewriter, plait_ref user, uint32_t index, plait_ref base,
                      arena *scratch)
{
    plait_body *body = rewriter->body;
    rewriter_set_operand(rewriter, user, index, base);
    arena_mark mark = arena_save(scratch);
    u32_vector pending = {0};
    VECTOR_PUSH(scratch, &pending, user);
    while (pending.count) {
        plait_ref old = VECTOR_POP(&pending);
        if (meaning_of(body, old) != PLAIT_MEANING_ACCESS_CHAIN)
            continue;
        FOR_EACH_USE(use, body, old)
            VECTOR_PUSH(scratch, &pending, use_user(body, use));
        uint32_t count = op_operand_count(body, old);
        const plait_ref *operands = arena_copy(scratch, op_operands(body, old), count * sizeof *operands);
        rewriter_insert_before(rewriter, old);
        plait_ref chain = build_op(rewriter, old, PLAIT_MEANING_ACCESS_CHAIN,
                                   type_pointee(body->module, value_type(body, old)), operands, count);
        if (chain) {
            inherit_marks(rewriter, chain, old);
            rewriter_replace(rewriter, old, chain);
        }
    }
    arena_restore(scratch, mark);
}

void erase_unused_pointers(plait_rewriter *rewriter, const u32_vector *pointers)
{
    for (uint32_t i = pointers->count; i-- > 0;) {
        plait_ref pointer = pointers->items[i];
        if (!node_is_erased(rewriter->body, pointer) && !value_is_used(rewriter->body, pointer))
            rewriter_erase(rewriter, pointer);
    }
}

uint32_t erase_if_write_only(plait_rewriter *rewriter, alias_analysis *aliases, plait_ref allocation,
                             u32_vector *pointers)
{
    plait_body *body = rewriter->body;
    uint32_t count = 0;
    if (alias_collect_pointers(aliases, allocation, pointers) & (1u << POINTER_READ | 1u << POINTER_ESCAPES))
        return 0;
    for (uint32_t i = pointers->count; i-- > 0;) {
        for (ir_use use; (use = use_skip_debug(body, value_first_use(body, pointers->items[i]))); count++)
            rewriter_erase(rewriter, use_user(body, use));
        rewriter_erase(rewriter, pointers->items[i]);
    }
    return count;
}

void set_initializer(plait_rewriter *rewriter, plait_ref local, plait_ref constant)
{
    assert(op_description(rewriter->body, local)->value == 1);
    rewriter_set_operands(rewriter, local,
                          (const plait_ref[]){op_operand(rewriter->body, local, 0), constant}, 2);
}
