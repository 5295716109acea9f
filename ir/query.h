/* Questions that many passes ask about ops, values and types. All take any reference unless they say so. */
#pragma once

#include "ir/body.h"
#include "support/bits.h"

/* Effects. */

/* What one op does by itself, the ops in its regions apart. */
static inline uint32_t op_own_effects(const plait_body *body, plait_ref op)
{
    const plait_op_description *description = op_description(body, op);
    if (node_at(body, op)->flags & NODE_VOLATILE)
        return PLAIT_EFFECT_UNKNOWN;
    if (description->effects)
        return description->effects;
    uint32_t harmless = PLAIT_TRAIT_PURE | PLAIT_TRAIT_RECURSIVE_EFFECTS | PLAIT_TRAIT_DEBUG;
    bool only_steers =
        description->meaning == PLAIT_MEANING_YIELD || description->meaning == PLAIT_MEANING_CONDITION ||
        (description->meaning >= PLAIT_MEANING_BRANCH && description->meaning <= PLAIT_MEANING_SWITCH);
    return description->traits & harmless || only_steers ? 0 : PLAIT_EFFECT_UNKNOWN;
}

/* Whether an op with these effects may go when nothing uses its results. */
static inline bool effects_are_removable(uint32_t effects)
{
    return !(effects & ~(uint32_t)(PLAIT_EFFECT_READ | PLAIT_EFFECT_ALLOCATE));
}

/* Whether a node only computes from its operands, and may stand wherever they are known. Most do. */
static inline bool op_is_plain(const plait_body *body, plait_ref node)
{
    const plait_op_description *description = op_description(body, node);
    uint32_t special = PLAIT_TRAIT_TERMINATOR | PLAIT_TRAIT_SYMBOL | PLAIT_TRAIT_DEBUG |
                       PLAIT_TRAIT_ISOLATED | PLAIT_TRAIT_CONVERGENT | PLAIT_TRAIT_PINNED;
    return !(((description->traits & (special | PLAIT_TRAIT_PURE)) ^ PLAIT_TRAIT_PURE) |
             description->effects | (node_at(body, node)->flags & NODE_VOLATILE) |
             node_at(body, node)->regions);
}

/* Whether an op, the ops in its regions apart, may go when nothing uses its results. */
static inline bool op_is_removable(const plait_body *body, plait_ref op)
{
    uint32_t needed = PLAIT_TRAIT_TERMINATOR | PLAIT_TRAIT_SYMBOL | PLAIT_TRAIT_DEBUG | PLAIT_TRAIT_ISOLATED;
    return !op_has(body, op, needed) && effects_are_removable(op_own_effects(body, op));
}

/* Uses. */

/* The use, or the next after it, that is not by a debug marker; none if there is none. */
static inline ir_use use_skip_debug(const plait_body *body, ir_use use)
{
    while (use && op_has(body, use_user(body, use), PLAIT_TRAIT_DEBUG))
        use = use_next(body, use);
    return use;
}

/* Whether anything but debug markers uses a local value. */
static inline bool value_is_used(plait_body *body, plait_ref value)
{
    return use_skip_debug(body, value_first_use(body, value)) != 0;
}

/* Whether it is local and has exactly one such use. */
static inline bool value_has_one_use(plait_body *body, plait_ref value)
{
    ir_use use = ref_is_local(value) ? use_skip_debug(body, value_first_use(body, value)) : 0;
    return use && !use_skip_debug(body, use_next(body, use));
}

/* Whether any result of an op is used. */
static inline bool op_is_used(plait_body *body, plait_ref op)
{
    while (!value_is_used(body, op))
        if (!(node_at(body, op++)->flags & NODE_MORE_RESULTS))
            return false;
    return true;
}

/* The operands that a memory op's description names. The value is none where it is left out. */
static inline plait_ref op_address(const plait_body *body, plait_ref op)
{
    uint32_t index = op_description(body, op)->address;
    return index < op_operand_count(body, op) ? op_operand(body, op, index) : 0;
}

static inline plait_ref op_value(const plait_body *body, plait_ref op)
{
    uint32_t index = op_description(body, op)->value;
    plait_ref value = index < op_operand_count(body, op) ? op_operand(body, op, index) : 0;
    return ref_is_immediate(value) ? 0 : value;
}

/* Types. */

/* The type of a vector's lanes, or any other type itself. */
static inline plait_ref type_scalar(const plait_module *module, plait_ref type)
{
    const entity *vector = ref_is_entity(type) ? entity_at(module, type) : NULL;
    return vector && vector->kind == TYPE_VECTOR ? vector->children[0] : type;
}

/* The bits in an integer type or in a vector's integer lanes; 0 for any other type. */
static inline uint32_t type_integer_width(const plait_module *module, plait_ref type)
{
    const entity *lane = ref_is_entity(type) ? entity_at(module, type) : NULL;
    if (lane && lane->kind == TYPE_VECTOR)
        lane = ref_is_entity(lane->children[0]) ? entity_at(module, lane->children[0]) : NULL;
    return lane && lane->kind == TYPE_INTEGER ? lane->extent : 0;
}

/* The same for a TYPE_FLOAT. */
static inline uint32_t type_float_width(const plait_module *module, plait_ref type)
{
    plait_ref lane = type_scalar(module, type);
    return entity_kind_of(module, lane) == TYPE_FLOAT ? entity_at(module, lane)->extent : 0;
}

static inline bool value_is_pointer(const plait_body *body, plait_ref value)
{
    return entity_kind_of(body->module, value_type(body, value)) == TYPE_POINTER;
}

/* How many elements a vector, fixed array or struct has; 0 for any other type. */
static inline uint32_t type_element_count(const plait_module *module, plait_ref type)
{
    const entity *composite = ref_is_entity(type) ? entity_at(module, type) : NULL;
    return composite && composite->kind >= TYPE_VECTOR && composite->kind <= TYPE_STRUCT ? composite->extent
                                                                                         : 0;
}

/* The type of a composite's element; none if it has no such element. */
plait_ref type_element(const plait_module *module, plait_ref type, int64_t index);

/* What a pointer type points to; none if it does not say. */
plait_ref type_pointee(const plait_module *module, plait_ref type);

/* Constants. */

/* The constant entity that a value holds, of any CONSTANT kind; none if it is not constant. */
static inline plait_ref constant_of(const plait_body *body, plait_ref value)
{
    if (ref_is_local(value)) {
        if (op_description(body, value)->meaning != PLAIT_MEANING_CONSTANT)
            return 0;
        value = op_operand(body, value, 0);
    }
    return entity_kind_is_constant(entity_kind_of(body->module, value)) ? value : 0;
}

static inline bool value_is_undef(const plait_body *body, plait_ref value)
{
    return meaning_of(body, value) == PLAIT_MEANING_UNDEF ||
           entity_kind_of(body->module, constant_of(body, value)) == CONSTANT_UNDEF;
}

/* The bits of a scalar constant entity, or of one lane of a vector. False if they are not known. */
bool constant_lane(const plait_module *module, plait_ref constant, uint32_t lane, uint64_t *bits);

/* The bits of a scalar constant entity, or of a vector with the same in every lane. */
bool constant_uniform_bits(const plait_module *module, plait_ref constant, uint64_t *bits);

/* The same for a value. */
static inline bool value_uniform_bits(const plait_body *body, plait_ref value, uint64_t *bits)
{
    plait_ref constant = constant_of(body, value);
    return constant && constant_uniform_bits(body->module, constant, bits);
}

/* A scalar integer constant, sign-extended. */
bool value_integer(const plait_body *body, plait_ref value, int64_t *integer);

/* A constant entity with these bits in every lane of a scalar or vector type; none if there is none. */
plait_ref constant_uniform(plait_module *module, plait_ref type, uint64_t bits);

/* The all-zero constant entity of any scalar or composite type; none if it cannot be made. */
plait_ref constant_zero(plait_module *module, plait_ref type);

/* An element of a composite constant entity; none if it is not known. */
plait_ref constant_element(plait_module *module, plait_ref constant, int64_t index);

/* How many of the body's nodes have this meaning: a quick way for a pass to find that it has nothing to do.
 */
uint32_t body_count_meaning(const plait_body *body, plait_meaning meaning);

/* Blocks. */

/* Whether every edge into the block is a known branch, so that its arguments may be changed. */
bool block_has_known_edges(const plait_body *body, plait_block block);

/* Whether a use in this block may come before its definition. */
bool block_is_graph(const plait_body *body, plait_block block);
