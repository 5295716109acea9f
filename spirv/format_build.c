/* Makes the instruction for a meaning, where the module's version and capabilities and SPIR-V's typing rules
 * allow one. */
#include "ir/meaning.h"
#include "ir/query.h"
#include "spirv/decorations.h"
#include "spirv/hooks.h"

enum {
    /* Operands and result have one type, and in a shader that is unsigned. */
    SAME_UNSIGNED = 1 << 0,
    UNSIGNED_RESULT = 1 << 1,
    /* The first operand has another width. */
    RESIZES = 1 << 2,
    /* GLSL.std.450 has it for 16 and 32 bits only. */
    NOT_DOUBLE = 1 << 3,
    /* Vulkan has it for 32 bits only, and its operand has the result's type. */
    ONLY_32_BITS = 1 << 4,
    SHADER_ONLY = 1 << 5,
    KERNEL_ONLY = 1 << 6
};

enum {
    MOST_LANES = 64
};

/* The numbers of extended instructions are stored plus one. */
typedef struct {
    uint16_t core, boolean, glsl, opencl;
    uint8_t rules;
} spelling;

#define EXTENDED(shader, kernel) .glsl = SpvGlsl##shader + 1, .opencl = SpvOpencl##kernel + 1

static const spelling spellings[PLAIT_MEANING_COUNT] = {
    [PLAIT_MEANING_UNDEF] = {SpvOpUndef},
    [PLAIT_MEANING_COPY] = {SpvOpCopyObject},
    [PLAIT_MEANING_ADD] = {SpvOpIAdd, SpvOpLogicalNotEqual},
    [PLAIT_MEANING_SUB] = {SpvOpISub, SpvOpLogicalNotEqual},
    [PLAIT_MEANING_MUL] = {SpvOpIMul, SpvOpLogicalAnd},
    [PLAIT_MEANING_UDIV] = {SpvOpUDiv, .rules = SAME_UNSIGNED},
    [PLAIT_MEANING_SDIV] = {SpvOpSDiv},
    [PLAIT_MEANING_UREM] = {SpvOpUMod, .rules = SAME_UNSIGNED},
    [PLAIT_MEANING_SREM] = {SpvOpSRem},
    [PLAIT_MEANING_SMOD] = {SpvOpSMod},
    [PLAIT_MEANING_AND] = {SpvOpBitwiseAnd, SpvOpLogicalAnd},
    [PLAIT_MEANING_OR] = {SpvOpBitwiseOr, SpvOpLogicalOr},
    [PLAIT_MEANING_XOR] = {SpvOpBitwiseXor, SpvOpLogicalNotEqual},
    [PLAIT_MEANING_UMIN] = {EXTENDED(UMin, U_min)},
    [PLAIT_MEANING_UMAX] = {EXTENDED(UMax, U_max)},
    [PLAIT_MEANING_SMIN] = {EXTENDED(SMin, S_min)},
    [PLAIT_MEANING_SMAX] = {EXTENDED(SMax, S_max)},
    [PLAIT_MEANING_ROTATE_LEFT] = {.opencl = SpvOpenclRotate + 1},
    [PLAIT_MEANING_SHL] = {SpvOpShiftLeftLogical},
    [PLAIT_MEANING_LSHR] = {SpvOpShiftRightLogical},
    [PLAIT_MEANING_ASHR] = {SpvOpShiftRightArithmetic},
    [PLAIT_MEANING_NEG] = {SpvOpSNegate},
    [PLAIT_MEANING_NOT] = {SpvOpNot, SpvOpLogicalNot},
    [PLAIT_MEANING_ABS] = {EXTENDED(SAbs, S_abs)},
    [PLAIT_MEANING_POPCOUNT] = {SpvOpBitCount, .rules = ONLY_32_BITS},
    [PLAIT_MEANING_LEADING_ZEROS] = {.opencl = SpvOpenclClz + 1},
    [PLAIT_MEANING_TRAILING_ZEROS] = {.opencl = SpvOpenclCtz + 1},
    [PLAIT_MEANING_BIT_REVERSE] = {SpvOpBitReverse, .rules = ONLY_32_BITS | SHADER_ONLY},
    [PLAIT_MEANING_UCLAMP] = {EXTENDED(UClamp, U_clamp)},
    [PLAIT_MEANING_SCLAMP] = {EXTENDED(SClamp, S_clamp)},
    [PLAIT_MEANING_EQ] = {SpvOpIEqual, SpvOpLogicalEqual},
    [PLAIT_MEANING_NE] = {SpvOpINotEqual, SpvOpLogicalNotEqual},
    [PLAIT_MEANING_SLT] = {SpvOpSLessThan},
    [PLAIT_MEANING_SLE] = {SpvOpSLessThanEqual},
    [PLAIT_MEANING_SGT] = {SpvOpSGreaterThan},
    [PLAIT_MEANING_SGE] = {SpvOpSGreaterThanEqual},
    [PLAIT_MEANING_ULT] = {SpvOpULessThan},
    [PLAIT_MEANING_ULE] = {SpvOpULessThanEqual},
    [PLAIT_MEANING_UGT] = {SpvOpUGreaterThan},
    [PLAIT_MEANING_UGE] = {SpvOpUGreaterThanEqual},
    [PLAIT_MEANING_FADD] = {SpvOpFAdd},
    [PLAIT_MEANING_FSUB] = {SpvOpFSub},
    [PLAIT_MEANING_FMUL] = {SpvOpFMul},
    [PLAIT_MEANING_FDIV] = {SpvOpFDiv},
    [PLAIT_MEANING_FREM] = {SpvOpFRem},
    [PLAIT_MEANING_FMIN] = {EXTENDED(NMin, Fmin)},
    [PLAIT_MEANING_FMAX] = {EXTENDED(NMax, Fmax)},
    [PLAIT_MEANING_COPYSIGN] = {.opencl = SpvOpenclCopysign + 1},
    [PLAIT_MEANING_POW] = {EXTENDED(Pow, Pow), .rules = NOT_DOUBLE},
    [PLAIT_MEANING_FNEG] = {SpvOpFNegate},
    [PLAIT_MEANING_FABS] = {EXTENDED(FAbs, Fabs)},
    [PLAIT_MEANING_FLOOR] = {EXTENDED(Floor, Floor)},
    [PLAIT_MEANING_CEIL] = {EXTENDED(Ceil, Ceil)},
    [PLAIT_MEANING_FTRUNC] = {EXTENDED(Trunc, Trunc)},
    [PLAIT_MEANING_ROUND] = {.opencl = SpvOpenclRound + 1},
    [PLAIT_MEANING_ROUND_EVEN] = {EXTENDED(RoundEven, Rint)},
    [PLAIT_MEANING_SQRT] = {EXTENDED(Sqrt, Sqrt)},
    [PLAIT_MEANING_RSQRT] = {EXTENDED(InverseSqrt, Rsqrt)},
    [PLAIT_MEANING_EXP] = {EXTENDED(Exp, Exp), .rules = NOT_DOUBLE},
    [PLAIT_MEANING_EXP2] = {EXTENDED(Exp2, Exp2), .rules = NOT_DOUBLE},
    [PLAIT_MEANING_LOG] = {EXTENDED(Log, Log), .rules = NOT_DOUBLE},
    [PLAIT_MEANING_LOG2] = {EXTENDED(Log2, Log2), .rules = NOT_DOUBLE},
    [PLAIT_MEANING_FCLAMP] = {EXTENDED(FClamp, Fclamp)},
    [PLAIT_MEANING_FOEQ] = {SpvOpFOrdEqual},
    [PLAIT_MEANING_FOGT] = {SpvOpFOrdGreaterThan},
    [PLAIT_MEANING_FOGE] = {SpvOpFOrdGreaterThanEqual},
    [PLAIT_MEANING_FOLT] = {SpvOpFOrdLessThan},
    [PLAIT_MEANING_FOLE] = {SpvOpFOrdLessThanEqual},
    [PLAIT_MEANING_FONE] = {SpvOpFOrdNotEqual},
    [PLAIT_MEANING_FORD] = {SpvOpOrdered, .rules = KERNEL_ONLY},
    [PLAIT_MEANING_FUNO] = {SpvOpUnordered, .rules = KERNEL_ONLY},
    [PLAIT_MEANING_FUEQ] = {SpvOpFUnordEqual},
    [PLAIT_MEANING_FUGT] = {SpvOpFUnordGreaterThan},
    [PLAIT_MEANING_FUGE] = {SpvOpFUnordGreaterThanEqual},
    [PLAIT_MEANING_FULT] = {SpvOpFUnordLessThan},
    [PLAIT_MEANING_FULE] = {SpvOpFUnordLessThanEqual},
    [PLAIT_MEANING_FUNE] = {SpvOpFUnordNotEqual},
    [PLAIT_MEANING_URESIZE] = {SpvOpUConvert, .rules = UNSIGNED_RESULT | RESIZES},
    [PLAIT_MEANING_SRESIZE] = {SpvOpSConvert, .rules = RESIZES},
    [PLAIT_MEANING_FRESIZE] = {SpvOpFConvert, .rules = RESIZES},
    [PLAIT_MEANING_U_TO_F] = {SpvOpConvertUToF},
    [PLAIT_MEANING_S_TO_F] = {SpvOpConvertSToF},
    [PLAIT_MEANING_F_TO_U] = {SpvOpConvertFToU, .rules = UNSIGNED_RESULT},
    [PLAIT_MEANING_F_TO_S] = {SpvOpConvertFToS},
    [PLAIT_MEANING_BITCAST] = {SpvOpBitcast},
    [PLAIT_MEANING_SELECT] = {SpvOpSelect},
    [PLAIT_MEANING_CONSTRUCT] = {SpvOpCompositeConstruct},
    [PLAIT_MEANING_EXTRACT] = {SpvOpCompositeExtract},
    [PLAIT_MEANING_INSERT] = {SpvOpCompositeInsert},
    [PLAIT_MEANING_SHUFFLE] = {SpvOpVectorShuffle},
    [PLAIT_MEANING_EXTRACT_DYNAMIC] = {SpvOpVectorExtractDynamic},
    [PLAIT_MEANING_INSERT_DYNAMIC] = {SpvOpVectorInsertDynamic},
    [PLAIT_MEANING_VECTOR_SCALE] = {SpvOpVectorTimesScalar},
    [PLAIT_MEANING_DOT] = {SpvOpDot},
    [PLAIT_MEANING_ANY] = {SpvOpAny},
    [PLAIT_MEANING_ALL] = {SpvOpAll},
    [PLAIT_MEANING_LOCAL] = {SpvOpVariable},
    [PLAIT_MEANING_LOAD] = {SpvOpLoad},
    [PLAIT_MEANING_STORE] = {SpvOpStore},
    [PLAIT_MEANING_COPY_MEMORY] = {SpvOpCopyMemory},
    [PLAIT_MEANING_ACCESS_CHAIN] = {SpvOpAccessChain},
    [PLAIT_MEANING_ELEMENT_CHAIN] = {SpvOpPtrAccessChain, .rules = KERNEL_ONLY},
    [PLAIT_MEANING_SAME_ADDRESS] = {SpvOpBitcast, .rules = KERNEL_ONLY},
    [PLAIT_MEANING_CALL] = {SpvOpFunctionCall},
    [PLAIT_MEANING_RETURN] = {SpvOpReturn},
    [PLAIT_MEANING_BRANCH] = {SpvOpBranch},
    [PLAIT_MEANING_COND_BRANCH] = {SpvOpBranchConditional},
    [PLAIT_MEANING_SWITCH] = {SpvOpSwitch},
    [PLAIT_MEANING_UNREACHABLE] = {SpvOpUnreachable},
};

static const entity *lane_type(const plait_module *module, plait_ref type)
{
    return ref_is_entity(type) ? entity_at(module, type_scalar(module, type)) : NULL;
}

static bool is_boolean(const plait_module *module, plait_ref type)
{
    return type && lane_type(module, type)->code == SpvOpTypeBool;
}

/* Whether a phi or a select may choose between values of the type. */
static bool can_choose(const plait_module *module, const entity *type)
{
    const spirv_environment *environment = spirv_environment_of(module);
    if (type->kind == TYPE_POINTER)
        return !environment->is_shader || type->extent == SpvStorageClassPhysicalStorageBuffer;
    return type->kind != TYPE_VOID && !spirv_type_is_handle(type) &&
           !(environment->is_shader && type->flags & SPIRV_ENTITY_OPAQUE);
}

static bool can_select(const plait_module *module, const entity *type)
{
    bool is_plain = type->kind == TYPE_INTEGER || type->kind == TYPE_FLOAT || type->kind == TYPE_VECTOR ||
                    type->kind == TYPE_POINTER;
    bool is_composite = type->kind == TYPE_STRUCT || type->kind == TYPE_ARRAY;
    return can_choose(module, type) &&
           (is_plain || (is_composite && spirv_environment_of(module)->version >= 4));
}

static bool fits_result(const plait_module *module, plait_meaning meaning, const spelling *how,
                        plait_ref type)
{
    bool is_shader = spirv_environment_of(module)->is_shader;
    const entity *lane = lane_type(module, type);
    if (meaning_is_elementwise(meaning) && lane->kind != TYPE_INTEGER && lane->kind != TYPE_FLOAT)
        return false;
    bool is_comparison = meaning_is_integer_comparison(meaning) || meaning_is_float_comparison(meaning);
    if (lane->code == SpvOpTypeBool && !how->boolean && !is_comparison && meaning != PLAIT_MEANING_SELECT &&
        (meaning_is_elementwise(meaning) || meaning_is_conversion(meaning)))
        return false;
    if (how->rules & (SAME_UNSIGNED | UNSIGNED_RESULT) && spirv_type_is_signed(lane))
        return false;
    return !is_shader || !((how->rules & NOT_DOUBLE && lane->extent > 32) ||
                           (how->rules & ONLY_32_BITS && lane->extent != 32));
}

bool spirv_can_build(const plait_body *body, plait_ref like, plait_meaning meaning, plait_ref type)
{
    (void)like;
    const plait_module *module = body->module;
    const spelling *how = &spellings[meaning];
    bool is_shader = spirv_environment_of(module)->is_shader;
    if (meaning != PLAIT_MEANING_ARGUMENT && (!(how->core || (is_shader ? how->glsl : how->opencl)) ||
                                              how->rules & (is_shader ? KERNEL_ONLY : SHADER_ONLY)))
        return false;
    if (!ref_is_entity(type))
        return meaning != PLAIT_MEANING_ARGUMENT && !meaning_signature_of(meaning)->has_result;
    const entity *result = entity_at(module, type);
    bool only_moves =
        how->rules & RESIZES || meaning == PLAIT_MEANING_ACCESS_CHAIN ||
        meaning == PLAIT_MEANING_ELEMENT_CHAIN ||
        (meaning == PLAIT_MEANING_LOAD && result->kind != TYPE_STRUCT && result->code != SpvOpTypeArray);
    if (!only_moves && spirv_type_is_storage_only(module, type) &&
        (is_shader || meaning_is_elementwise(meaning)))
        return false;
    if (meaning == PLAIT_MEANING_ARGUMENT)
        return can_choose(module, result);
    if (meaning == PLAIT_MEANING_SELECT)
        return can_select(module, result);
    if (meaning == PLAIT_MEANING_BITCAST && result->kind == TYPE_POINTER)
        return can_choose(module, result);
    return fits_result(module, meaning, how, type);
}

static bool fits_operands(const plait_body *body, plait_meaning meaning, plait_ref type,
                          const plait_ref *operands, uint32_t count)
{
    const plait_module *module = body->module;
    const spelling *how = &spellings[meaning];
    plait_ref first = count ? value_type(body, operands[0]) : 0;
    if (meaning == PLAIT_MEANING_LOAD || meaning == PLAIT_MEANING_STORE || meaning >= PLAIT_MEANING_LOCAL ||
        !first)
        return true;
    if (how->rules & RESIZES)
        return !is_boolean(module, first) &&
               lane_type(module, first)->extent != lane_type(module, type)->extent;
    if (spirv_type_is_storage_only(module, first) && meaning != PLAIT_MEANING_COPY)
        return false;
    bool takes_booleans =
        how->boolean || !(meaning_is_elementwise(meaning) || meaning_is_conversion(meaning));
    if (is_boolean(module, first) && !takes_booleans)
        return false;
    bool needs_one_type = how->rules & SAME_UNSIGNED || (how->rules & ONLY_32_BITS) ||
                          (!how->core && !spirv_environment_of(module)->is_shader);
    for (uint32_t i = 0; needs_one_type && i < count; i++)
        if (value_type(body, operands[i]) != type)
            return false;
    return true;
}

static uint16_t code_for(const plait_body *body, plait_meaning meaning, const plait_ref *operands,
                         uint32_t count)
{
    const spelling *how = &spellings[meaning];
    if (meaning == PLAIT_MEANING_RETURN && count)
        return spirv_code_of_opcode(SpvOpReturnValue);
    if (how->boolean && is_boolean(body->module, value_type(body, operands[0])))
        return spirv_code_of_opcode(how->boolean);
    if (how->core)
        return spirv_code_of_opcode(how->core);
    bool is_shader = spirv_environment_of(body->module)->is_shader;
    return spirv_code_of(is_shader ? spirv_extended_instruction(SPIRV_SET_GLSL, how->glsl - 1U)
                                   : spirv_extended_instruction(SPIRV_SET_OPENCL, how->opencl - 1U));
}

/* Decorations. */

typedef struct {
    bool is_float_op, keeps_precision;
} inheritance;

static bool is_inherited(const uint32_t *instruction, const void *context)
{
    const inheritance *heir = context;
    switch (decoration_kind(instruction)) {
    case SpvDecorationNoContraction:
    case SpvDecorationFPFastMathMode:
        return heir->is_float_op;
    case SpvDecorationRelaxedPrecision:
        return heir->keeps_precision;
    case SpvDecorationNonUniform:
        return true;
    default:
        return false;
    }
}

static plait_ref inherited_decorations(const plait_body *body, plait_ref like, plait_meaning meaning,
                                       plait_ref type)
{
    if (!ref_is_local(like) || !node_at(body, like)->attributes || !type)
        return 0;
    bool is_split = meaning == PLAIT_MEANING_LOCAL && meaning_of(body, like) == PLAIT_MEANING_LOCAL;
    inheritance heir = {
        .is_float_op = meaning_is_float_arithmetic(meaning) || meaning_is_float_comparison(meaning) ||
                       meaning == PLAIT_MEANING_VECTOR_SCALE || meaning == PLAIT_MEANING_DOT,
        .keeps_precision = (is_split || type == value_type(body, like)) && !is_boolean(body->module, type)};
    return spirv_filter_decorations(body->module, node_at(body, like)->attributes, is_inherited, &heir);
}

static bool holds_buffer_pointers(const plait_module *module, plait_ref type)
{
    while (entity_kind_of(module, type) == TYPE_ARRAY)
        type = entity_at(module, type)->children[0];
    return entity_kind_of(module, type) == TYPE_POINTER &&
           entity_at(module, type)->extent == SpvStorageClassPhysicalStorageBuffer;
}

/* Operands that the meaning leaves out. Each returns false if it cannot tell them. */

static bool add_alignment(const plait_body *body, plait_ref like, op_state *state, plait_ref *room)
{
    plait_ref address = state->operands[0];
    const entity *pointer = entity_at(body->module, value_type(body, address));
    plait_meaning meaning = meaning_of(body, like);
    uint32_t mask = meaning == PLAIT_MEANING_LOAD ? 1 : 2;
    bool is_alike = (meaning == PLAIT_MEANING_LOAD || meaning == PLAIT_MEANING_STORE) &&
                    op_operand(body, like, 0) == address && op_operand_count(body, like) >= mask + 2 &&
                    spirv_word_of(body->module, op_operand(body, like, mask)) & SpvMemoryAccessAlignedMask;
    if (!is_alike)
        return pointer->extent != SpvStorageClassPhysicalStorageBuffer;
    memcpy(room, state->operands, state->operand_count * sizeof *room);
    room[state->operand_count++] = ref_make(REF_IMMEDIATE, SpvMemoryAccessAlignedMask);
    room[state->operand_count++] = op_operand(body, like, mask + 1);
    state->operands = room;
    return true;
}

/* Before 1.4 each lane needs its own condition. */
static void widen_condition(plait_rewriter *rewriter, op_state *state, plait_ref *room)
{
    plait_module *module = rewriter->body->module;
    plait_ref condition = state->operands[0], type = value_type(rewriter->body, condition);
    if (spirv_environment_of(module)->version >= 4 || entity_kind_of(module, state->type) != TYPE_VECTOR ||
        entity_kind_of(module, type) == TYPE_VECTOR)
        return;
    plait_ref lanes[MOST_LANES];
    uint32_t count = MIN(type_element_count(module, state->type), MOST_LANES);
    for (uint32_t i = 0; i < count; i++)
        lanes[i] = condition;
    memcpy(room, state->operands, 3 * sizeof *room);
    room[0] = rewriter_create(rewriter, &(op_state){.code = spirv_code_of_opcode(SpvOpCompositeConstruct),
                                                    .type = spirv_vector_type(module, type, count),
                                                    .operands = lanes,
                                                    .operand_count = count});
    state->operands = room;
}

static bool complete_state(plait_rewriter *rewriter, plait_ref like, plait_meaning meaning, op_state *state,
                           plait_ref *room)
{
    const plait_body *body = rewriter->body;
    plait_module *module = body->module;
    switch (meaning) {
    case PLAIT_MEANING_LOCAL:
        if (holds_buffer_pointers(module, state->type))
            state->attributes = spirv_add_decoration(
                module, state->attributes,
                (const uint32_t[]){instruction_head(SpvOpDecorate, 3), 0, SpvDecorationAliasedPointer});
        room[0] = ref_make(REF_IMMEDIATE, SpvStorageClassFunction);
        state->type = spirv_pointer_type(module, SpvStorageClassFunction, state->type);
        state->operands = room;
        state->operand_count = 1;
        return true;
    case PLAIT_MEANING_ACCESS_CHAIN:
    case PLAIT_MEANING_ELEMENT_CHAIN:
        if (!type_pointee(module, value_type(body, state->operands[0])))
            return false;
        state->type = spirv_pointer_type(
            module, entity_at(module, value_type(body, state->operands[0]))->extent, state->type);
        return true;
    case PLAIT_MEANING_LOAD:
    case PLAIT_MEANING_STORE:
        return state->operand_count == 1U + (meaning == PLAIT_MEANING_STORE) &&
               add_alignment(body, like, state, room);
    case PLAIT_MEANING_SELECT:
        widen_condition(rewriter, state, room);
        return true;
    case PLAIT_MEANING_CALL:
        state->type = state->type ? state->type : spirv_plain_type(module, SpvOpTypeVoid);
        return true;
    default:
        return true;
    }
}

plait_ref spirv_build(plait_rewriter *rewriter, plait_ref like, plait_meaning meaning, plait_ref type,
                      const plait_ref *operands, uint32_t count)
{
    const plait_body *body = rewriter->body;
    if (meaning == PLAIT_MEANING_ARGUMENT || count > SPIRV_MAX_INSTRUCTION_WORDS - 3 ||
        !spirv_can_build(body, like, meaning, type) || !fits_operands(body, meaning, type, operands, count))
        return 0;
    op_state state = {.code =
                          spirv_code_for_type(body->module, code_for(body, meaning, operands, count), type),
                      .type = type,
                      .attributes = inherited_decorations(body, like, meaning, type),
                      .operands = operands,
                      .operand_count = count};
    plait_ref room[4];
    if (!complete_state(rewriter, like, meaning, &state, room))
        return 0;
    state.flags = spirv_decoration_flags(body->module, state.attributes);
    return rewriter_create(rewriter, &state);
}
