/* What ops need beyond the grammar, because of the types and the values that they work on. */
#include "spirv/requirements/scan.h"

#include "ir/query.h"
#include "spirv/decorations.h"
#include "spirv/descriptions.h"

typedef struct {
    requirement_scanner *scanner;
    const plait_module *module;
    const plait_body *body;
    plait_ref node;
    uint32_t opcode;
} op_site;

static plait_ref operand(const op_site *site, uint32_t index)
{
    return index < op_operand_count(site->body, site->node) ? op_operand(site->body, site->node, index) : 0;
}

/* A blank for none, so that ill-typed code needs nothing. */
static const entity *type_at(const op_site *site, plait_ref type)
{
    static const entity blank = {.kind = ENTITY_OTHER};
    return ref_is_entity(type) ? entity_at(site->module, type) : &blank;
}

static const entity *type_of(const op_site *site, plait_ref value)
{
    return type_at(site, value_type(site->body, value));
}

static void check_atomic(const op_site *site)
{
    const entity *type = type_of(site, site->opcode == SpvOpAtomicStore ? operand(site, 3) : site->node);
    if (type->kind == TYPE_INTEGER && type->extent == 64)
        require(site->scanner, SpvCapabilityInt64Atomics);
}

static void check_float_atomic(const op_site *site)
{
    static const uint32_t by_width[][3] = {
        {SpvCapabilityAtomicFloat16MinMaxEXT, SpvCapabilityAtomicFloat32MinMaxEXT,
         SpvCapabilityAtomicFloat64MinMaxEXT},
        {SpvCapabilityAtomicFloat16AddEXT, SpvCapabilityAtomicFloat32AddEXT,
         SpvCapabilityAtomicFloat64AddEXT}};
    const entity *type = type_of(site, site->node);
    if (type->kind == TYPE_VECTOR)
        require(site->scanner, SpvCapabilityAtomicFloat16VectorNV);
    else if (type->kind == TYPE_FLOAT)
        require(site->scanner, by_width[site->opcode == SpvOpAtomicFAddEXT][type->extent / 32]);
}

static void check_image_format(const op_site *site)
{
    const entity *image = type_of(site, operand(site, 0));
    if (image->code != SpvOpTypeImage || !spirv_environment_of(site->module)->is_shader ||
        image_field_of(site->module, image, IMAGE_FORMAT) != SpvImageFormatUnknown ||
        image_field_of(site->module, image, IMAGE_DIM) == SpvDimSubpassData)
        return;
    require(site->scanner, site->opcode == SpvOpImageWrite ? SpvCapabilityStorageImageWriteWithoutFormat
                                                           : SpvCapabilityStorageImageReadWithoutFormat);
}

static void check_group_arithmetic(const op_site *site)
{
    plait_ref operation = operand(site, 1);
    if (ref_is_immediate(operation) && ref_index(operation) <= SpvGroupOperationExclusiveScan)
        require(site->scanner, SpvCapabilityGroupNonUniformArithmetic);
}

static void check_dot_product(const op_site *site)
{
    const entity *input = type_of(site, operand(site, 0));
    bool is_four_bytes = input->extent == 4 && type_integer_width(site->module, entity_ref(input)) == 8;
    require(site->scanner, input->kind != TYPE_VECTOR ? SpvCapabilityDotProductInput4x8BitPacked
                           : is_four_bytes            ? SpvCapabilityDotProductInput4x8Bit
                                                      : SpvCapabilityDotProductInputAll);
}

static void check_float_dot_product(const op_site *site)
{
    const entity *result = type_of(site, site->node);
    if (result->kind == TYPE_ODD_FLOAT &&
        type_scalar(site->module, value_type(site->body, operand(site, 0))) == entity_ref(result))
        require(site->scanner, SpvCapabilityBFloat16DotProductKHR);
}

static void check_unknown_ray_flags(const op_site *site)
{
    may_require(site->scanner, SpvCapabilityRayTraversalPrimitiveCullingKHR);
}

static void check_ray_flags(const op_site *site)
{
    uint64_t flags;
    if (value_uniform_bits(site->body, operand(site, site->opcode == SpvOpTraceRayKHR ? 1 : 2), &flags))
        require_enumerant(site->scanner, SPIRV_KIND_RAY_FLAGS, (uint32_t)flags);
    else
        check_unknown_ray_flags(site);
}

static bool names_several_variables(const op_site *site)
{
    plait_ref first = 0;
    for (uint32_t i = 0; i < op_operand_count(site->body, site->node); i++) {
        plait_ref pointer = operand(site, i);
        if (ref_is_local(pointer) &&
            node_at(site->body, pointer)->code == spirv_code_of_opcode(SpvOpAccessChain))
            pointer = op_operand(site->body, pointer, 0);
        if (entity_kind_of(site->module, pointer) != ENTITY_SYMBOL)
            continue;
        if (first && pointer != first)
            return true;
        first = pointer;
    }
    return false;
}

/* For an op that chooses a pointer at run time, passes one on or compares two. */
static void check_variable_pointer(const op_site *site)
{
    bool compares = site->opcode >= SpvOpPtrEqual && site->opcode <= SpvOpPtrDiff;
    const entity *type = type_of(site, compares ? operand(site, 0) : site->node);
    if (type->code != SpvOpTypePointer || !spirv_environment_of(site->module)->is_shader)
        return;
    if (type->extent == SpvStorageClassStorageBuffer)
        require(site->scanner, SpvCapabilityVariablePointersStorageBuffer);
    bool chooses = site->opcode == SpvOpSelect || site->opcode == SpvOpPhi;
    if (type->extent == SpvStorageClassStorageBuffer
            ? chooses && names_several_variables(site)
            : type->extent == SpvStorageClassWorkgroup && site->opcode != SpvOpFunctionParameter)
        require(site->scanner, SpvCapabilityVariablePointers);
}

static void check_select(const op_site *site)
{
    entity_kind kind = type_of(site, site->node)->kind;
    bool is_broadcast = kind == TYPE_VECTOR && type_of(site, operand(site, 0))->kind != TYPE_VECTOR;
    if (kind == TYPE_ARRAY || kind == TYPE_STRUCT || is_broadcast)
        site->scanner->found.first_version = MAX(site->scanner->found.first_version, 4);
    check_variable_pointer(site);
}

typedef struct {
    uint32_t dynamic;
    uint32_t non_uniform;
} indexing_capabilities;

#define INDEXING(kind)                                                  \
    ((indexing_capabilities){SpvCapability##kind##ArrayDynamicIndexing, \
                             SpvCapability##kind##ArrayNonUniformIndexing})

/* Zeros if this is no descriptor. */
static indexing_capabilities indexing_of(const op_site *site, uint32_t storage_class, const entity *element)
{
    if (storage_class == SpvStorageClassStorageBuffer ||
        spirv_find_decoration(site->module, element->decorations, SpvDecorationBufferBlock))
        return INDEXING(StorageBuffer);
    if (storage_class == SpvStorageClassUniform)
        return INDEXING(UniformBuffer);
    if (storage_class != SpvStorageClassUniformConstant || !spirv_type_is_handle(element))
        return (indexing_capabilities){0};
    if (element->code == SpvOpTypeSampledImage)
        element = type_at(site, element->children[0]);
    if (element->code != SpvOpTypeImage)
        return INDEXING(SampledImage);
    uint32_t dim = image_field_of(site->module, element, IMAGE_DIM);
    bool is_storage = image_field_of(site->module, element, IMAGE_SAMPLED) == SAMPLED_AS_STORAGE;
    if (dim == SpvDimSubpassData)
        return INDEXING(InputAttachment);
    if (dim == SpvDimBuffer)
        return is_storage ? INDEXING(StorageTexelBuffer) : INDEXING(UniformTexelBuffer);
    return is_storage ? INDEXING(StorageImage) : INDEXING(SampledImage);
}

/* Those of the variable if it is an array of descriptors. */
static indexing_capabilities descriptor_array(const op_site *site, plait_ref variable)
{
    const entity *pointer = type_of(site, variable);
    if (!ref_is_entity(variable) || pointer->code != SpvOpTypePointer ||
        entity_kind_of(site->module, pointer->children[0]) != TYPE_ARRAY)
        return (indexing_capabilities){0};
    return indexing_of(site, pointer->extent,
                       type_at(site, type_at(site, pointer->children[0])->children[0]));
}

static void check_descriptor_index(const op_site *site)
{
    plait_ref index = operand(site, 1);
    if (!ref_is_local(index))
        return;
    indexing_capabilities needed = descriptor_array(site, operand(site, 0));
    bool is_non_uniform =
        (node_at(site->body, site->node)->flags | node_at(site->body, index)->flags) & NODE_MARKED;
    if (needed.dynamic)
        require(site->scanner, is_non_uniform ? needed.non_uniform : needed.dynamic);
}

static void check_variable(const op_site *site)
{
    bool is_global = op_has(site->body, site->node, PLAIT_TRAIT_SYMBOL);
    plait_ref variable = is_global ? operand(site, 0) : site->node;
    const entity *pointer = type_of(site, variable);
    if (pointer->kind != TYPE_POINTER)
        return;
    plait_ref held = site->opcode == SpvOpVariable ? pointer->children[0] : operand(site, 1 + is_global);
    if (entity_kind_is_type(entity_kind_of(site->module, held)))
        require_storage(site->scanner, pointer->extent, held);
    if (type_at(site, held)->code == SpvOpTypeRuntimeArray && descriptor_array(site, variable).dynamic)
        require(site->scanner, SpvCapabilityRuntimeDescriptorArray);
}

/* Ordered by opcode. */
static const struct {
    uint16_t first, last;
    void (*check)(const op_site *site);
} rules[] = {
    {SpvOpFunctionParameter, SpvOpFunctionCall, check_variable_pointer},
    {SpvOpVariable, SpvOpVariable, check_variable},
    {SpvOpLoad, SpvOpLoad, check_variable_pointer},
    {SpvOpAccessChain, SpvOpInBoundsAccessChain, check_descriptor_index},
    {SpvOpPtrAccessChain, SpvOpPtrAccessChain, check_variable_pointer},
    {SpvOpImageRead, SpvOpImageWrite, check_image_format},
    {SpvOpDot, SpvOpDot, check_float_dot_product},
    {SpvOpSelect, SpvOpSelect, check_select},
    {SpvOpAtomicLoad, SpvOpAtomicXor, check_atomic},
    {SpvOpPhi, SpvOpPhi, check_variable_pointer},
    {SpvOpImageSparseRead, SpvOpImageSparseRead, check_image_format},
    {SpvOpGroupNonUniformIAdd, SpvOpGroupNonUniformLogicalXor, check_group_arithmetic},
    {SpvOpPtrEqual, SpvOpPtrDiff, check_variable_pointer},
    {SpvOpUntypedVariableKHR, SpvOpUntypedVariableKHR, check_variable},
    {SpvOpTraceRayKHR, SpvOpTraceRayKHR, check_ray_flags},
    {SpvOpSDot, SpvOpSUDotAccSat, check_dot_product},
    {SpvOpRayQueryInitializeKHR, SpvOpRayQueryInitializeKHR, check_ray_flags},
    {SpvOpHitObjectRecordHitMotionNV, SpvOpTraceRayMotionNV, check_unknown_ray_flags},
    {SpvOpAtomicFMinEXT, SpvOpAtomicFMaxEXT, check_float_atomic},
    {SpvOpAtomicFAddEXT, SpvOpAtomicFAddEXT, check_float_atomic},
};

/* A shader may load, store and convert narrow numbers that it cannot compute with. */
static bool only_carries(const op_site *site, const entity *type)
{
    uint32_t opcode = site->opcode;
    bool is_aggregate = type->kind == TYPE_STRUCT || type->code == SpvOpTypeArray;
    return spirv_environment_of(site->module)->is_shader && !is_aggregate &&
           (opcode == SpvOpLoad || opcode == SpvOpStore || opcode == SpvOpCopyObject ||
            (opcode >= SpvOpUConvert && opcode <= SpvOpFConvert));
}

static void check_narrow_value(const op_site *site, plait_ref value)
{
    const entity *type = type_of(site, value);
    if (type->flags & SPIRV_ENTITY_NARROW && type->kind != TYPE_FUNCTION && !only_carries(site, type))
        require_narrow_arithmetic(site->scanner, entity_ref(type));
}

void apply_op_rules(requirement_scanner *self, const plait_body *body, plait_ref node, uint32_t opcode)
{
    op_site site = {self, self->module, body, node, opcode};
    check_narrow_value(&site, node);
    for (uint32_t i = 0; i < op_operand_count(body, node); i++)
        if (ref_is_local(op_operand(body, node, i)))
            check_narrow_value(&site, op_operand(body, node, i));
    for (size_t i = 0; i < COUNT_OF(rules) && rules[i].first <= opcode; i++)
        if (opcode <= rules[i].last)
            rules[i].check(&site);
}
