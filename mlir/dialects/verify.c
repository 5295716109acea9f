/* Checks a body's ops against their schemas. Most ops look like one that was checked before, and each thread
 * remembers which shapes were right. */
#include "analysis/verifier.h"
#include "mlir/dialects/cache.h"
#include "mlir/dialects/symbol_table.h"
#include "mlir/dialects/symbols.h"
#include "support/arena_printf.h"

static const char *check_view(const mlir_op *view, arena *scratch)
{
    op_instance instance = {view->body->module, scratch, schema_of(view->code), .op = view};
    const char *fault = instance_lay_out(&instance, instance_property(&instance, SEGMENT_SIZES));
    return fault ? fault : instance_check(&instance);
}

/* Shapes: all that an op's schema can see of it, as a 64-bit fingerprint. If two agreed by chance, one op
 * would go unchecked; the odds are 2^-64 for each op. */

static inline uint64_t add_pair(uint64_t shape, uint32_t first, uint32_t second)
{
    return hash_mix(shape, (uint64_t)first << 32 | second);
}

/* A value or a constant counts by its type. verify_body checks what edges pass. */
static inline uint64_t add_operands(uint64_t shape, const plait_body *body, const ir_node *node)
{
    for (uint32_t i = 0; i < node->operand_count; i++) {
        plait_ref operand = body->operands[node->operands + i];
        if (LIKELY(ref_is_local(operand))) {
            shape = add_pair(shape, node_at(body, operand)->type, 0);
        } else if (ref_is_entity(operand) && entity_at(body->module, operand)->kind != ENTITY_LITERAL) {
            const entity *constant = entity_at(body->module, operand);
            shape = add_pair(shape, constant->type, constant->code);
        } else {
            shape = add_pair(shape, 0, ref_is_edge(operand) ? ref_make(REF_EDGE, 0) : operand);
        }
    }
    return shape;
}

/* The schemas of the ops that steer control look at no more than each region's one block and its terminator.
 * 0 for any other op. */
static uint64_t add_regions(uint64_t shape, const plait_body *body, plait_ref op)
{
    if (!meaning_of(body, op))
        return 0;
    FOR_EACH_REGION(region, body, op_first_region(body, op)) {
        const ir_block *block = block_at(body, region_at(body, region)->first_block);
        const ir_node *terminator = node_at(body, block->last_op);
        if (block->next)
            return 0;
        shape = add_pair(shape, 1u + (block->region != 0), terminator->code);
        for (plait_ref argument = block->first_argument; argument; argument = node_at(body, argument)->next)
            shape = add_pair(shape, node_at(body, argument)->type, CODE_ARGUMENT);
        shape = add_operands(add_pair(shape, 0, terminator->operand_count), body, terminator);
    }
    return shape;
}

/* 0 if the verdict on the op cannot be remembered. */
static inline uint64_t shape_of(const plait_body *body, plait_ref op)
{
    const ir_node *node = node_at(body, op);
    uint64_t shape = add_pair(add_pair(0, node->code, node->operand_count), node->attributes, node->type);
    for (const ir_node *result = node; result->flags & NODE_MORE_RESULTS; result++)
        shape = add_pair(shape, result[1].type, CODE_EXTRA_RESULT);
    shape = add_operands(shape, body, node);
    return node->regions ? add_regions(shape, body, op) : shape;
}

/* Surroundings. */

static const char *check_parent(const plait_body *body, plait_ref op, const op_schema *schema, arena *scratch)
{
    op_place parent = parent_of((op_place){body, op});
    for (uint32_t i = 0; i < MOST_PARENTS && schema->parents[i]; i++)
        if (parent.op && code_of(parent.body, parent.op) == schema->parents[i])
            return NULL;
    const char *names = body->descriptions[schema->parents[0]].name;
    for (uint32_t i = 1; i < MOST_PARENTS && schema->parents[i]; i++)
        names = arena_printf(scratch, "%s, %s", names, body->descriptions[schema->parents[i]].name);
    return arena_printf(scratch, "expects parent op %s'%s'", schema->parents[1] ? "to be one of " : "",
                        names);
}

static const char *check_surroundings(const plait_body *body, plait_ref op, const op_schema *schema,
                                      arena *scratch)
{
    const char *fault = schema->parents[0] ? check_parent(body, op, schema, scratch) : NULL;
    return fault || !schema->check_in_place ? fault : schema->check_in_place(body, op, scratch);
}

static const char *check_op(const plait_body *body, plait_ref op, const op_schema *schema,
                            thread_cache *cache, arena *scratch)
{
    uint64_t shape = shape_of(body, op), *remembered = &cache->verified[shape % REMEMBERED_SHAPES];
    if (UNLIKELY(!shape || *remembered != shape)) {
        mlir_op view;
        mlir_view_op(body, op, scratch, &view);
        const char *fault = check_view(&view, scratch);
        if (fault)
            return fault;
        *remembered = shape;
    }
    return check_surroundings(body, op, schema, scratch);
}

/* An isolated op is checked with its own body, which is what its passes may change. */
static bool verify_anchor(const plait_body *body, arena *scratch, plait_diagnostics *out)
{
    const op_schema *schema = body->parent ? schema_of(code_of(body->parent, body->anchor)) : NULL;
    if (!schema)
        return true;
    mlir_op view;
    mlir_view_anchor(body, scratch, &view);
    const char *fault = check_view(&view, scratch);
    if (!fault)
        fault = check_surroundings(body->parent, body->anchor, schema, scratch);
    return !fault || op_error(out, body->parent, body->anchor, "%s", fault);
}

static bool verify_schemas(const plait_body *body, arena *scratch, plait_diagnostics *out)
{
    thread_cache *cache = thread_cache_of(body->module);
    arena_mark mark = arena_save(scratch);
    /* By number is the fast way. Once there is a fault, program order finds the first. */
    bool in_order = false;
    for (plait_ref op = 0; (op = in_order ? body_next_op(body, op) : op + 1) && op < body_node_limit(body);) {
        const op_schema *schema = schema_of(node_at(body, op)->code);
        if (!schema || op_has(body, op, PLAIT_TRAIT_ISOLATED))
            continue;
        const char *fault = check_op(body, op, schema, cache, scratch);
        if (fault && in_order)
            return op_error(out, body, op, "%s", fault);
        if (fault) {
            in_order = true;
            op = 0;
        }
        arena_restore(scratch, mark);
    }
    return true;
}

bool mlir_verify_ops(const plait_body *body, arena *scratch, plait_diagnostics *out)
{
    arena_mark mark = arena_save(scratch);
    bool is_valid = verify_anchor(body, scratch, out) && verify_schemas(body, scratch, out) &&
                    verify_body(body, scratch, out);
    arena_restore(scratch, mark);
    return is_valid;
}

bool mlir_verify(const plait_body *body, arena *scratch, plait_diagnostics *out)
{
    return mlir_verify_ops(body, scratch, out) && (!is_symbol_table(body) || verify_symbol_table(body, out));
}
