/* Makes the instruction for a meaning, where the module's version and capabilities and SPIR-V's typing rules
 * allow one. */
#include "ir/meaning.h"
#include "ir/query.h"
#include "spirv/decorations.h"
#include "spirv/format/hooks.h"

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
    [PLAIT_MEANING_UNDEF] = {.core = SpvOpUndef},
    [PLAIT_MEANING_COPY] = {.core = SpvOpCopyObject},
    [PLAIT_MEANING_ADD] = {.core = SpvOpIAdd, .boolean = SpvOpLogicalNotEqual},
    [PLAIT_MEANING_SUB] = {.core = SpvOpISub, .boolean = SpvOpLogicalNotEqual},
    [PLAIT_MEANING_MUL] = {.core = SpvOpIMul, .boolean = SpvOpLogicalAnd},
    [PLAIT_MEANING_UDIV] = {.core = SpvOpUDiv, .rules = SAME_UNSIGNED},
    [PLAIT_MEANING_SDIV] = {.core = SpvOpSDiv},
    [PLAIT_MEANING_UREM] = {.core = SpvOpUMod, .rules = SAME_UNSIGNED},
    [PLAIT_MEANING_SREM] = {.core = SpvOpSRem},
    [PLAIT_MEANING_SMOD] = {.core = SpvOpSMod},
    [PLAIT_MEANING_AND] = {.core = SpvOpBitwiseAnd, .boolean = SpvOpLogicalAnd},
    [PLAIT_MEANING_OR] = {.core = SpvOpBitwiseOr, .boolean = SpvOpLogicalOr},
    [PLAIT_MEANING_XOR] = {.core = SpvOpBitwiseXor, .boolean = SpvOpLogicalNotEqual},
    [PLAIT_MEANING_UMIN] = {EXTENDED(UMin, U_min)},
    [PLAIT_MEANING_UMAX] = {EXTENDED(UMax, U_max)},
    [PLAIT_MEANING_SMIN] = {EXTENDED(SMin, S_min)},
    [PLAIT_MEANING_SMAX] = {EXTENDED(SMax, S_max)},
    [PLAIT_MEANING_ROTATE_LEFT] = {.opencl = SpvOpenclRotate + 1},
    [PLAIT_MEANING_SHL] = {.core = SpvOpShiftLeftLogical},
    [PLAIT_MEANING_LSHR] = {.core = SpvOpShiftRightLogical},
    [PLAIT_MEANING_ASHR] = {.core = SpvOpShiftRightArithmetic},
    [PLAIT_MEANING_NEG] = {.core = SpvOpSNegate},
    [PLAIT_MEANING_NOT] = {.core = SpvOpNot, .boolean = SpvOpLogicalNot},
    [PLAIT_MEANING_ABS] = {EXTENDED(SAbs, S_abs)},
    [PLAIT_MEANING_POPCOUNT] = {.core = SpvOpBitCount, .rules = ONLY_32_BITS},
    [PLAIT_MEANING_LEADING_ZEROS] = {.opencl = SpvOpenclClz + 1},
    [PLAIT_MEANING_TRAILING_ZEROS] = {.opencl = SpvOpenclCtz + 1},
    [PLAIT_MEANING_BIT_REVERSE] = {.core = SpvOpBitReverse, .rules = ONLY_32_BITS | SHADER_ONLY},
    [PLAIT_MEANING_UCLAMP] = {EXTENDED(UClamp, U_clamp)},
    [PLAIT_MEANING_SCLAMP] = {EXTENDED(SClamp, S_clamp)},
    [PLAIT_MEANING_EQ] = {.core = SpvOpIEqual, .boolean = SpvOpLogicalEqual},
    [PLAIT_MEANING_NE] = {.core = SpvOpINotEqual, .boolean = SpvOpLogicalNotEqual},
    [PLAIT_MEANING_SLT] = {.core = SpvOpSLessThan},
    [PLAIT_MEANING_SLE] = {.core = SpvOpSLessThanEqual},
    [PLAIT_MEANING_SGT] = {.core = SpvOpSGreaterThan},
    [PLAIT_MEANING_SGE] = {.core = SpvOpSGreaterThanEqual},
    [PLAIT_MEANING_ULT] = {.core = SpvOpULessThan},
    [PLAIT_MEANING_ULE] = {.core = SpvOpULessThanEqual},
    [PLAIT_MEANING_UGT] = {.core = SpvOpUGreaterThan},
    [PLAIT_MEANING_UGE] = {.core = SpvOpUGreaterThanEqual},
    [PLAIT_MEANING_FADD] = {.core = SpvOpFAdd},
    [PLAIT_MEANING_FSUB] = {.core = SpvOpFSub},
    [PLAIT_MEANING_FMUL] = {.core = SpvOpFMul},
    [PLAIT_MEANING_FDIV] = {.core = SpvOpFDiv},
    [PLAIT_MEANING_FREM] = {.core = SpvOpFRem},
    [PLAIT_MEANING_FMIN] = {EXTENDED(NMin, Fmin)},
    [PLAIT_MEANING_FMAX] = {EXTENDED(NMax, Fmax)},
    [PLAIT_MEANING_COPYSIGN] = {.opencl = SpvOpenclCopysign + 1},
    [PLAIT_MEANING_POW] = {EXTENDED(Pow, Pow), .rules = NOT_DOUBLE},
    [PLAIT_MEANING_FNEG] = {.core = SpvOpFNegate},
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
    [PLAIT_MEANING_FOEQ] = {.core = SpvOpFOrdEqual},
    [PLAIT_MEANING_FOGT] = {.core = SpvOpFOrdGreaterThan},
    [PLAIT_MEANING_FOGE] = {.core = SpvOpFOrdGreaterThanEqual},
    [PLAIT_MEANING_FOLT] = {.core = SpvOpFOrdLessThan},
    [PLAIT_MEANING_FOLE] = {.core = SpvOpFOrdLessThanEqual},
    [PLAIT_MEANING_FONE] = {.core = SpvOpFOrdNotEqual},
    [PLAIT_MEANING_FORD] = {.core = SpvOpOrdered, .rules = KERNEL_ONLY},
    [PLAIT_MEANING_FUNO] = {.core = SpvOpUnordered, .rules = KERNEL_ONLY},
    [PLAIT_MEANING_FUEQ] = {.core = SpvOpFUnordEqual},
    [PLAIT_MEANING_FUGT] = {.core = SpvOpFUnordGreaterThan},
    [PLAIT_MEANING_FUGE] = {.core = SpvOpFUnordGreaterThanEqual},
    [PLAIT_MEANING_FULT] = {.core = SpvOpFUnordLessThan},
    [PLAIT_MEANING_FULE] = {.core = SpvOpFUnordLessThanEqual},
    [PLAIT_MEANING_FUNE] = {.core = SpvOpFUnordNotEqual},
    [PLAIT_MEANING_URESIZE] = {.core = SpvOpUConvert, .rules = UNSIGNED_RESULT | RESIZES},
    [PLAIT_MEANING_SRESIZE] = {.core = SpvOpSConvert, .rules = RESIZES},
    [PLAIT_MEANING_FRESIZE] = {.core = SpvOpFConvert, .rules = RESIZES},
    [PLAIT_MEANING_U_TO_F] = {.core = SpvOpConvertUToF},
    [PLAIT_MEANING_S_TO_F] = {.core = SpvOpConvertSToF},
    [PLAIT_MEANING_F_TO_U] = {.core = SpvOpConvertFToU, .rules = UNSIGNED_RESULT},
    [PLAIT_MEANING_F_TO_S] = {.core = SpvOpConvertFToS},
    [PLAIT_MEANING_BITCAST] = {.core = SpvOpBitcast},
    [PLAIT_MEANING_SELECT] = {.core = SpvOpSelect},
    [PLAIT_MEANING_CONSTRUCT] = {.core = SpvOpCompositeConstruct},
    [PLAIT_MEANING_EXTRACT] = {.core = SpvOpCompositeExtract},
    [PLAIT_MEANING_INSERT] = {.core = SpvOpCompositeInsert},
    [PLAIT_MEANING_SHUFFLE] = {.core = SpvOpVectorShuffle},
    [PLAIT_MEANING_EXTRACT_DYNAMIC] = {.core = SpvOpVectorExtractDynamic},
    [PLAIT_MEANING_INSERT_DYNAMIC] = {.core = SpvOpVectorInsertDynamic},
    [PLAIT_MEANING_VECTOR_SCALE] = {.core = SpvOpVectorTimesScalar},
    [PLAIT_MEANING_DOT] = {.core = SpvOpDot},
    [PLAIT_MEANING_ANY] = {.core = SpvOpAny},
    [PLAIT_MEANING_ALL] = {.core = SpvOpAll},
    [PLAIT_MEANING_LOCAL] = {.core = SpvOpVariable},
    [PLAIT_MEANING_LOAD] = {.core = SpvOpLoad},
    [PLAIT_MEANING_STORE] = {.core = SpvOpStore},
    [PLAIT_MEANING_COPY_MEMORY] = {.core = SpvOpCopyMemory},
    [PLAIT_MEANING_ACCESS_CHAIN] = {.core = SpvOpAccessChain},
    [PLAIT_MEANING_ELEMENT_CHAIN] = {.core = SpvOpPtrAccessChain, .rules = KERNEL_ONLY},
    [PLAIT_MEANING_SAME_ADDRESS] = {.core = SpvOpBitcast, .rules = KERNEL_ONLY},
    [PLAIT_MEANING_CALL] = {.core = SpvOpFunctionCall},
    [PLAIT_MEANING_RETURN] = {.core = SpvOpReturn},
    [PLAIT_MEANING_BRANCH] = {.core = SpvOpBranch},
    [PLAIT_MEANING_COND_BRANCH] = {.core = SpvOpBranchConditional},
    [PLAIT_MEANING_SWITCH] = {.core = SpvOpSwitch},
    [PLAIT_MEANING_UNREACHABLE] = {.core = SpvOpUnreachable},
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
    bool is_plain = type->kind == TYPE_INTEGER || type->kind == TYPE_FLOAT || type->kind == TYPE_POINTER ||
                    (type->kind == TYPE_VECTOR && type->extent <= MOST_LANES);
    bool is_composite = type->kind == TYPE_STRUCT || type->kind == TYPE_ARRAY || type->kind == TYPE_VECTOR;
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
        (is_shader || meaning_is_elementwise(meaning) || meaning == PLAIT_MEANING_BITCAST))
        return false;
    if (meaning == PLAIT_MEANING_ARGUMENT)
        return can_choose(module, result);
    if (meaning == PLAIT_MEANING_SELECT)
        return can_select(module, result);
    if (meaning == PLAIT_MEANING_BITCAST && result->kind == TYPE_POINTER)
        return can_choose(module, result);
    return fits_result(module, meaning, how, type);
}

/* A kernel may take apart and put together composites of numbers that it cannot compute with. */
static bool takes_storage_only(const plait_module *module, plait_meaning meaning)
{
    bool moves_part = meaning == PLAIT_MEANING_EXTRACT || meaning == PLAIT_MEANING_INSERT ||
                      meaning == PLAIT_MEANING_EXTRACT_DYNAMIC || meaning == PLAIT_MEANING_INSERT_DYNAMIC;
    return meaning == PLAIT_MEANING_COPY || (moves_part && !spirv_environment_of(module)->is_shader);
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
    if (spirv_type_is_storage_only(module, first) && !takes_storage_only(module, meaning))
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
    type = spirv_array_base(module, type);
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
    uint32_t count = type_element_count(module, state->type);
    assert(count <= MOST_LANES);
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
