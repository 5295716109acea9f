/* The public functions that read bodies. Each carries the isolation check. */
#include "ir/query.h"
#include "plait/ir.h"
#include "runtime/check/checker.h"

static plait_text public_text(text_span text)
{
    return (plait_text){text.length ? text.bytes : "", text.length};
}

const char *plait_module_format(const plait_module *module)
{
    return module->format->name;
}

plait_body *plait_module_root(const plait_module *module)
{
    return module_root(module);
}

plait_module *plait_body_module(const plait_body *body)
{
    return body->module;
}

plait_body *plait_body_parent(const plait_body *body)
{
    return body->parent;
}

plait_ref plait_body_op(const plait_body *body)
{
    return body->anchor;
}

plait_text plait_body_name(const plait_body *body)
{
    return public_text(body_symbol(body).name);
}

plait_ref plait_body_attributes(const plait_body *body)
{
    return body->parent ? body_attributes(readable(body)) : 0;
}

plait_block plait_body_entry(const plait_body *body)
{
    plait_region first = readable(body)->first_region;
    return region_at(body, first)->first_block;
}

uint32_t plait_body_value_limit(const plait_body *body)
{
    return body_node_limit(readable(body));
}

uint32_t plait_body_block_limit(const plait_body *body)
{
    return body_block_limit(readable(body));
}

/* Walking. */

plait_ref plait_next_op(const plait_body *body, plait_ref op)
{
    return body_next_op(readable(body), op);
}

plait_ref plait_next_op_outside(const plait_body *body, plait_ref op)
{
    return op ? body_next_op_outside(readable(body), op) : plait_next_op(body, 0);
}

plait_region plait_next_region(const plait_body *body, plait_ref op, plait_region region)
{
    if (region)
        return region_at(readable(body), region)->next;
    return op ? op_first_region(readable(body), op) : readable(body)->first_region;
}

plait_block plait_next_block(const plait_body *body, plait_region region, plait_block block)
{
    return block ? block_at(readable(body), block)->next : region_at(readable(body), region)->first_block;
}

plait_ref plait_next_argument(const plait_body *body, plait_block block, plait_ref argument)
{
    return argument ? node_at(readable(body), argument)->next
                    : block_at(readable(body), block)->first_argument;
}

plait_ref plait_next_op_in_block(const plait_body *body, plait_block block, plait_ref op)
{
    return op ? node_or_next_live(body, node_at(readable(body), op)->next)
              : block_at(readable(body), block)->first_op;
}

/* Ops. */

plait_text plait_op_name(const plait_body *body, plait_ref op)
{
    return public_text(body->module->format->op_name(readable(body), op));
}

const plait_op_description *plait_describe(const plait_body *body, plait_ref op)
{
    return op_description(readable(body), op);
}

uint32_t plait_op_effects(const plait_body *body, plait_ref op)
{
    return op_own_effects(readable(body), op);
}

uint32_t plait_operand_count(const plait_body *body, plait_ref op)
{
    return op_operand_count(readable(body), op);
}

plait_ref plait_operand(const plait_body *body, plait_ref op, uint32_t index)
{
    return index < plait_operand_count(body, op) ? op_operand(body, op, index) : 0;
}

uint32_t plait_result_count(const plait_body *body, plait_ref op)
{
    return op_result_count(readable(body), op);
}

plait_block plait_op_block(const plait_body *body, plait_ref op)
{
    return node_block(readable(body), op);
}

plait_body *plait_op_body(const plait_body *body, plait_ref op)
{
    return op_body(readable(body), op);
}

plait_ref plait_op_attributes(const plait_body *body, plait_ref op)
{
    return node_at(readable(body), op)->attributes;
}

plait_ref plait_op_symbol(const plait_body *body, plait_ref op)
{
    return op_symbol(readable(body), op).symbol;
}

/* Blocks and edges. */

plait_ref plait_block_last_op(const plait_body *body, plait_block block)
{
    return block_terminator(readable(body), block);
}

plait_ref plait_block_parent_op(const plait_body *body, plait_block block)
{
    return block_parent_op(readable(body), block);
}

uint32_t plait_block_incoming_count(const plait_body *body, plait_block block)
{
    return block_incoming_count(readable(body), block);
}

plait_ref plait_block_incoming(const plait_body *body, plait_block block, uint32_t index)
{
    return index < plait_block_incoming_count(body, block) ? block_incoming(body, block, index) : 0;
}

plait_block plait_edge_source(const plait_body *body, plait_ref edge)
{
    return edge_source(readable(body), edge);
}

plait_block plait_edge_target(const plait_body *body, plait_ref edge)
{
    return edge_target(readable(body), edge);
}

/* Values. */

plait_ref plait_value_type(const plait_body *body, plait_ref value)
{
    return value_type(readable(body), value);
}

plait_ref plait_value_definition(const plait_body *body, plait_ref value)
{
    return value_definition(readable(body), value);
}

plait_ref plait_value_constant(const plait_body *body, plait_ref value)
{
    return constant_of(readable(body), value);
}

bool plait_value_bits(const plait_body *body, plait_ref value, uint64_t *bits)
{
    return value_uniform_bits(readable(body), value, bits);
}

/* Use lists are built on demand, so asking for them is a write. */
bool plait_next_use(plait_body *body, plait_ref value, plait_use *use)
{
    if (!ref_is_local(value) || !may_access(body, ACCESS_USES))
        return false;
    ir_use next = use->cursor ? use_next(body, use->cursor) : value_first_use(body, value);
    if (next)
        *use = (plait_use){use_user(body, next), use_index(body, next), next};
    return next;
}

bool plait_op_is_used(plait_body *body, plait_ref op)
{
    return !may_access(body, ACCESS_USES) || op_is_used(body, op);
}

bool plait_op_is_removable(const plait_body *body, plait_ref op)
{
    return op_is_removable(readable(body), op);
}
