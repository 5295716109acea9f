/* Chooses the op for a meaning: from the llvm dialect beside its ops, and otherwise from the core dialects.
 */
#include "mlir/dialects/build.h"

#include "ir/meaning.h"
#include "ir/query.h"
#include "mlir/dialects/llvm_types.h"
#include "mlir/dialects/symbols.h"

static bool anchor_is_llvm(const plait_body *body)
{
    return body->parent && code_is_llvm(code_of(body->parent, body->anchor));
}

/* `type` may be none. */
static bool wants_llvm(const plait_body *body, plait_ref like, plait_ref type)
{
    const plait_module *module = body->module;
    plait_ref lane = lane_type(module, type);
    mlir_kind kind = mlir_kind_of(module, type);
    if (mlir_kind_of(module, lane) == MLIR_INDEX_TYPE ||
        (mlir_is_shaped_type(module, type) && kind != MLIR_VECTOR_TYPE) ||
        (kind == MLIR_VECTOR_TYPE && mlir_rank(module, type) != 1) || kind == MLIR_COMPLEX_TYPE ||
        (kind == MLIR_DIALECT_TYPE && !is_llvm_type(module, type)))
        return false;
    uint16_t code = ref_is_local(like) ? code_of(body, value_definition(body, like)) : (uint16_t)CODE_ERASED;
    return schema_of(code) ? code_is_llvm(code) : anchor_is_llvm(body);
}

static plait_ref create(plait_rewriter *rewriter, uint16_t code, plait_ref type, plait_ref attributes,
                        const plait_ref *operands, uint32_t count)
{
    return rewriter_create(rewriter, &(op_state){code, .type = type, .attributes = attributes,
                                                 .operands = operands, .operand_count = count});
}

/* Constants. */

plait_ref mlir_materialize(plait_rewriter *rewriter, plait_ref like, plait_ref constant)
{
    const plait_module *module = rewriter->body->module;
    const entity *value = entity_at(module, constant);
    bool is_llvm = is_llvm_type(module, value->type) || wants_llvm(rewriter->body, like, value->type);
    if (value->kind == CONSTANT_UNDEF)
        return create(rewriter, is_llvm ? LLVM_UNDEF : UB_POISON, value->type, 0, NULL, 0);
    if (value->kind == CONSTANT_ZERO)
        return create(rewriter, LLVM_ZERO, value->type, 0, &constant, 1);
    if (!entity_kind_is_constant((entity_kind)value->kind) ||
        (!is_llvm && mlir_is_integer_type(module, value->type) && !integer_like.accepts(module, value->type)))
        return 0;
    return create(rewriter, is_llvm ? LLVM_CONSTANT : ARITH_CONSTANT, value->type, 0, &constant, 1);
}

/* Choosing. */

static bool needs_properties(const op_schema *schema)
{
    for (uint32_t i = 0; i < MOST_PROPERTIES && schema->properties[i].name; i++)
        if (schema->properties[i].presence == REQUIRED && !schema->raise)
            return true;
    return false;
}

static uint16_t first_with_meaning(const plait_body *body, bool is_llvm, plait_meaning meaning)
{
    uint16_t first = is_llvm ? LLVM_FUNC : FUNC_FUNC, end = is_llvm ? BUILT_IN_CODE_COUNT : LLVM_FUNC;
    for (uint16_t code = first; code < end; code++)
        if (body->descriptions[code].meaning == meaning)
            return code;
    return 0;
}

static bool is_addressing(plait_meaning meaning)
{
    return meaning_is_between(meaning, PLAIT_MEANING_COPY_BYTES, PLAIT_MEANING_DEBUG_VALUE) ||
           meaning == PLAIT_MEANING_ALLOCATE || meaning == PLAIT_MEANING_CONSTANT;
}

static bool can_hold(const plait_module *module, plait_ref type)
{
    mlir_kind kind = mlir_kind_of(module, type);
    return (kind >= MLIR_SIGNLESS_TYPE && kind <= MLIR_FLOAT_TYPE) || kind == MLIR_COMPLEX_TYPE ||
           kind == MLIR_VECTOR_TYPE || is_memref(module, type);
}

/* 0 if there is none. For a conversion or an access, the operands may yet change it. */
static uint16_t choose_code(const plait_body *body, plait_ref like, plait_meaning meaning, plait_ref type)
{
    const plait_module *module = body->module;
    uint16_t like_code = code_of(body, like);
    if (meaning <= PLAIT_MEANING_EXTRA_RESULT || is_addressing(meaning))
        return 0;
    if (meaning == PLAIT_MEANING_RETURN)
        return anchor_is_llvm(body) ? LLVM_RETURN : FUNC_RETURN;
    if (meaning == PLAIT_MEANING_YIELD && (like_code == AFFINE_FOR || like_code == AFFINE_YIELD))
        return AFFINE_YIELD;
    if (meaning == PLAIT_MEANING_CALL)
        return like_code == FUNC_CALL || like_code == FUNC_CALL_INDIRECT ? FUNC_CALL
               : like_code == LLVM_CALL                                  ? LLVM_CALL
                                                                         : 0;
    bool is_llvm = meaning < PLAIT_MEANING_IF && wants_llvm(body, like, type);
    if (meaning == PLAIT_MEANING_LOCAL && !is_llvm)
        return is_llvm_type(module, type) ? LLVM_ALLOCA : can_hold(module, type) ? MEMREF_ALLOCA : 0;
    uint16_t code = first_with_meaning(body, is_llvm, meaning);
    return code && (meaning == PLAIT_MEANING_LOCAL || !needs_properties(schema_of(code))) ? code : 0;
}

static bool can_bitcast(const plait_module *module, plait_ref type)
{
    return integer_or_float_type.accepts(module, lane_type(module, type));
}

bool mlir_can_build(const plait_body *body, plait_ref like, plait_meaning meaning, plait_ref type)
{
    if (meaning == PLAIT_MEANING_ARGUMENT)
        return !is_llvm_type(body->module, type) || !text_is(mlir_text(body->module, type), "!llvm.token");
    if (meaning == PLAIT_MEANING_BITCAST && !can_bitcast(body->module, type))
        return false;
    /* On vectors these would be other ops. */
    if (meaning == PLAIT_MEANING_INSERT && entity_kind_of(body->module, type) == TYPE_VECTOR)
        return false;
    return choose_code(body, like, meaning, type) != 0;
}

static uint16_t choose_resize(const plait_module *module, uint16_t code, plait_ref from, plait_ref to)
{
    const entity *source = entity_at(module, mlir_element_type(module, from));
    const entity *target = entity_at(module, mlir_element_type(module, to));
    if (source->code == MLIR_INDEX_TYPE || target->code == MLIR_INDEX_TYPE)
        return source == target                           ? 0
               : code == ARITH_EXTSI || code == LLVM_SEXT ? ARITH_INDEX_CAST
                                                          : ARITH_INDEX_CASTUI;
    if (target->extent >= source->extent)
        return target->extent > source->extent ? code : 0;
    if (target->code == MLIR_FLOAT_TYPE)
        return code_is_llvm(code) ? LLVM_FPTRUNC : ARITH_TRUNCF;
    return code_is_llvm(code) ? LLVM_TRUNC : ARITH_TRUNCI;
}

/* Memory. */

static plait_ref build_local(plait_rewriter *rewriter, plait_ref like, uint16_t code, plait_ref held)
{
    plait_body *body = rewriter->body;
    plait_module *module = body->module;
    bool is_part = code_of(body, like) == code;
    /* The accesses to a part may count on the alignment of the whole. */
    plait_ref attributes =
        with_named_attribute(module, 0, "alignment", is_part ? op_attribute(body, like, "alignment") : 0);
    if (code == MEMREF_ALLOCA) {
        plait_ref type = mlir_shaped_type(module, &(mlir_shape){MLIR_MEMREF_TYPE, .element = held});
        plait_ref sizes = integer_array(module, 32, (int64_t[]){0, 0}, 2);
        return create(rewriter, code, type, with_named_attribute(module, attributes, SEGMENT_SIZES, sizes),
                      NULL, 0);
    }
    plait_ref type = is_part ? value_type(body, like) : mlir_dialect_entity(module, text_of("!llvm.ptr"));
    plait_ref one = mlir_scalar(module, signless_type(module, 32), 1);
    plait_ref count = create(rewriter, LLVM_CONSTANT, entity_at(module, one)->type, 0, &one, 1);
    return create(rewriter, code, type, with_named_attribute(module, attributes, "elem_type", held), &count,
                  1);
}

/* Without the property an access claims its type's natural alignment, which only a local of that type or an
 * access like it is known to have. */
static plait_ref alignment_of_access(plait_body *body, plait_ref like, plait_ref address)
{
    uint16_t code = code_of(body, like);
    if (code_of(body, address) == LLVM_ALLOCA && op_attribute(body, address, "alignment"))
        return op_attribute(body, address, "alignment");
    if ((code == LLVM_LOAD || code == LLVM_STORE) && op_address(body, like) == address &&
        op_attribute(body, like, "alignment"))
        return op_attribute(body, like, "alignment");
    return mlir_scalar(body->module, signless_type(body->module, 64), 1);
}

/* `value` is none for a load. A memref must have one element. */
static plait_ref build_access(plait_rewriter *rewriter, plait_ref like, plait_ref type, plait_ref address,
                              plait_ref value)
{
    enum {
        MOST_DIMENSIONS = 8
    };
    plait_body *body = rewriter->body;
    plait_module *module = body->module;
    plait_ref pointer = value_type(body, address), operands[2 + MOST_DIMENSIONS] = {value, address};
    uint32_t skipped = !value, count = 2;
    if (is_llvm_type(module, pointer))
        return create(rewriter, value ? LLVM_STORE : LLVM_LOAD, type,
                      with_named_attribute(module, 0, "alignment", alignment_of_access(body, like, address)),
                      operands + skipped, count - skipped);
    if (mlir_kind_of(module, pointer) != MLIR_MEMREF_TYPE || mlir_element_count(module, pointer) != 1 ||
        mlir_rank(module, pointer) > MOST_DIMENSIONS ||
        mlir_element_type(module, pointer) != (value ? value_type(body, value) : type))
        return 0;
    for (; count < 2 + mlir_rank(module, pointer); count++)
        operands[count] =
            count > 2 ? operands[2]
                      : mlir_materialize(rewriter, like, mlir_scalar(module, mlir_index_type(module), 0));
    return create(rewriter, value ? MEMREF_STORE : MEMREF_LOAD, type, 0, operands + skipped, count - skipped);
}

/* Building. */

static bool is_aggregate(const plait_body *body, plait_ref value)
{
    entity_kind kind = entity_kind_of(body->module, value_type(body, value));
    return is_llvm_type(body->module, value_type(body, value)) && kind != TYPE_POINTER;
}

static plait_ref build_insert(plait_rewriter *rewriter, plait_ref type, const plait_ref *operands,
                              uint32_t count)
{
    if (!is_aggregate(rewriter->body, operands[1]))
        return 0;
    plait_ref insert = create(rewriter, LLVM_INSERTVALUE, type, 0, operands, count);
    rewriter_set_operand(rewriter, insert, 0, operands[1]);
    rewriter_set_operand(rewriter, insert, 1, operands[0]);
    return insert;
}

/* The code that suits the operands; 0 if there is none. */
static uint16_t fit_code(const plait_body *body, uint16_t code, plait_meaning meaning, plait_ref type,
                         plait_ref first)
{
    plait_module *module = body->module;
    plait_ref source = value_type(body, first);
    if (meaning_is_between(meaning, PLAIT_MEANING_URESIZE, PLAIT_MEANING_FRESIZE))
        return choose_resize(module, code, source, type);
    if (meaning == PLAIT_MEANING_BITCAST)
        return can_bitcast(module, source) && can_bitcast(module, type) &&
                       (code == LLVM_BITCAST || containers_are_equal(module, source, type))
                   ? code
                   : 0;
    if (meaning_is_conversion(meaning) &&
        (mlir_kind_of(module, lane_type(module, source)) == MLIR_INDEX_TYPE ||
         mlir_kind_of(module, lane_type(module, type)) == MLIR_INDEX_TYPE))
        return 0;
    if (meaning == PLAIT_MEANING_EXTRACT)
        return is_aggregate(body, first) ? code : 0;
    if (meaning == PLAIT_MEANING_CALL && code == FUNC_CALL && ref_is_local(first))
        return FUNC_CALL_INDIRECT;
    if (meaning_is_integer_comparison(meaning) && code_is_llvm(code) != is_llvm_type(module, source) &&
        !integer_like.accepts(module, source))
        return first_with_meaning(body, !code_is_llvm(code), meaning);
    return code;
}

plait_ref mlir_build(plait_rewriter *rewriter, plait_ref like, plait_meaning meaning, plait_ref type,
                     const plait_ref *operands, uint32_t count)
{
    plait_body *body = rewriter->body;
    if (meaning == PLAIT_MEANING_LOAD || meaning == PLAIT_MEANING_STORE) {
        bool is_store = meaning == PLAIT_MEANING_STORE;
        return count == 1u + is_store ? build_access(rewriter, like, is_store ? 0 : type, operands[0],
                                                     is_store ? operands[1] : 0)
                                      : 0;
    }
    if (meaning == PLAIT_MEANING_INSERT)
        return build_insert(rewriter, type, operands, count);
    uint16_t code = meaning == PLAIT_MEANING_EXTRACT ? (uint16_t)LLVM_EXTRACTVALUE
                                                     : choose_code(body, like, meaning, type);
    if (code && meaning == PLAIT_MEANING_LOCAL)
        return build_local(rewriter, like, code, type);
    if (code && count)
        code = fit_code(body, code, meaning, type, operands[0]);
    if (!code || meaning == PLAIT_MEANING_COPY_MEMORY)
        return 0;
    bool is_same_call = meaning == PLAIT_MEANING_CALL && code == code_of(body, like);
    return rewriter_create(rewriter,
                           &(op_state){code, is_same_call ? node_at(body, like)->flags & NODE_MODIFIED : 0,
                                       type, is_same_call ? node_at(body, like)->attributes : 0,
                                       .operands = operands, .operand_count = count});
}

void mlir_describe_value(plait_rewriter *rewriter, plait_ref declare, plait_ref value)
{
    const ir_node *marker = node_at(rewriter->body, declare);
    /* The location's scope must be the variable's. */
    if (ref_is_local(value))
        rewriter_create(rewriter,
                        &(op_state){LLVM_DBG_VALUE, .attributes = marker->attributes,
                                    .location = marker->location, .operands = &value, .operand_count = 1});
}
