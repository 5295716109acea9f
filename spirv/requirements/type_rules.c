/* What types, constants and variables need beyond the grammar: widths, kinds of image, narrow storage. */
#include "spirv/requirements/scan.h"

#include "spirv/decorations.h"

enum {
    HAS_INT8 = 1 << 0,
    HAS_INT16 = 1 << 1,
    HAS_HALF = 1 << 2,
    HAS_OTHER_16_BITS = 1 << 3,
    HAS_OTHER_8_BITS = 1 << 4,
    IS_KNOWN = 1 << 5,
    HAS_16_BITS = HAS_INT16 | HAS_HALF | HAS_OTHER_16_BITS,
    HAS_8_BITS = HAS_INT8 | HAS_OTHER_8_BITS
};

static bool is_shader(const requirement_scanner *self)
{
    return spirv_environment_of(self->module)->is_shader;
}

/* 0 for an aggregate that has not been looked into. */
static uint32_t known_narrow_scalars(const requirement_scanner *self, plait_ref ref)
{
    const entity *type = ref_is_entity(ref) ? entity_at(self->module, ref) : NULL;
    if (!type || !(type->flags & SPIRV_ENTITY_NARROW) || !entity_kind_is_type(type->kind) ||
        type->kind == TYPE_POINTER || spirv_type_is_handle(type))
        return IS_KNOWN;
    if (type->kind == TYPE_INTEGER)
        return IS_KNOWN | (type->extent == 8 ? HAS_INT8 : HAS_INT16);
    if (type->kind == TYPE_FLOAT)
        return IS_KNOWN | HAS_HALF;
    if (type->kind == TYPE_ODD_FLOAT)
        return IS_KNOWN | (type->extent == 8 ? HAS_OTHER_8_BITS : HAS_OTHER_16_BITS);
    return hash_map_get(&self->narrow_scalars, ref);
}

/* An aggregate is pushed to be opened, and stays under its members to be summed up after them. */
static uint32_t narrow_scalars_in(requirement_scanner *self, plait_ref type)
{
    u32_vector stack = {0};
    if (!known_narrow_scalars(self, type))
        VECTOR_PUSH(self->memory, &stack, type);
    while (stack.count) {
        uint32_t height = stack.count, found = IS_KNOWN;
        plait_ref top = VECTOR_LAST(&stack);
        const entity *aggregate = entity_at(self->module, top);
        for (uint32_t i = 0; i < aggregate->child_count; i++) {
            uint32_t member = known_narrow_scalars(self, aggregate->children[i]);
            found |= member;
            if (!member)
                VECTOR_PUSH(self->memory, &stack, aggregate->children[i]);
        }
        *hash_map_at(self->memory, &self->narrow_scalars, top) = stack.count == height ? found : 0;
        while (stack.count && known_narrow_scalars(self, VECTOR_LAST(&stack)))
            stack.count--;
    }
    return known_narrow_scalars(self, type);
}

void require_narrow_arithmetic(requirement_scanner *self, plait_ref type)
{
    uint32_t scalars = narrow_scalars_in(self, type);
    if (scalars & HAS_INT8)
        require(self, SpvCapabilityInt8);
    if (scalars & HAS_INT16)
        require(self, SpvCapabilityInt16);
    if (scalars & HAS_HALF)
        require(self, SpvCapabilityFloat16);
}

typedef struct {
    uint32_t storage_class;
    uint32_t for_16_bits;
    uint32_t for_8_bits;
} storage_rule;

static const storage_rule storage_rules[] = {
    {SpvStorageClassStorageBuffer, SpvCapabilityStorageBuffer16BitAccess,
     SpvCapabilityStorageBuffer8BitAccess},
    {SpvStorageClassPhysicalStorageBuffer, SpvCapabilityStorageBuffer16BitAccess,
     SpvCapabilityStorageBuffer8BitAccess},
    {SpvStorageClassShaderRecordBufferKHR, SpvCapabilityStorageBuffer16BitAccess,
     SpvCapabilityStorageBuffer8BitAccess},
    {SpvStorageClassUniform, SpvCapabilityUniformAndStorageBuffer16BitAccess,
     SpvCapabilityUniformAndStorageBuffer8BitAccess},
    {SpvStorageClassPushConstant, SpvCapabilityStoragePushConstant16, SpvCapabilityStoragePushConstant8},
    {SpvStorageClassInput, SpvCapabilityStorageInputOutput16, SpvCapabilityInt8},
    {SpvStorageClassOutput, SpvCapabilityStorageInputOutput16, SpvCapabilityInt8},
    {SpvStorageClassWorkgroup, SpvCapabilityWorkgroupMemoryExplicitLayout16BitAccessKHR,
     SpvCapabilityWorkgroupMemoryExplicitLayout8BitAccessKHR},
};

static const storage_rule *storage_rule_for(uint32_t storage_class)
{
    for (size_t i = 0; i < COUNT_OF(storage_rules); i++)
        if (storage_rules[i].storage_class == storage_class)
            return &storage_rules[i];
    return NULL;
}

void require_storage(requirement_scanner *self, uint32_t storage_class, plait_ref type)
{
    if (!is_shader(self) || !type)
        return;
    const storage_rule *rule = storage_rule_for(storage_class);
    plait_ref decorations =
        rule ? entity_at(self->module, spirv_array_base(self->module, type))->decorations : 0;
    if (storage_class == SpvStorageClassWorkgroup) {
        if (spirv_find_decoration(self->module, decorations, SpvDecorationBlock))
            require(self, SpvCapabilityWorkgroupMemoryExplicitLayoutKHR);
        else
            rule = NULL;
    }
    if (!rule) {
        require_narrow_arithmetic(self, type);
        return;
    }
    bool is_buffer = spirv_find_decoration(self->module, decorations, SpvDecorationBufferBlock);
    uint32_t scalars = narrow_scalars_in(self, type);
    if (scalars & HAS_16_BITS)
        require(self, is_buffer ? SpvCapabilityStorageBuffer16BitAccess : rule->for_16_bits);
    if (scalars & HAS_8_BITS)
        require(self, rule->for_8_bits);
}

static void apply_pointer_rules(requirement_scanner *self, const entity *pointer)
{
    const storage_rule *rule = storage_rule_for(pointer->extent);
    if (pointer->code == SpvOpTypePointer && pointer->extent == SpvStorageClassPhysicalStorageBuffer)
        require_storage(self, pointer->extent, pointer->children[0]);
    if (pointer->code == SpvOpTypeUntypedPointerKHR && rule) {
        may_require(self, rule->for_16_bits);
        if (rule->for_8_bits != SpvCapabilityInt8)
            may_require(self, rule->for_8_bits);
    }
}

static void apply_number_rules(requirement_scanner *self, const entity *type)
{
    bool is_integer = type->code == SpvOpTypeInt;
    if (type->kind != TYPE_INTEGER && type->kind != TYPE_FLOAT)
        return;
    if (type->extent == 64)
        require(self, is_integer ? SpvCapabilityInt64 : SpvCapabilityFloat64);
    if (type->extent == 16)
        may_require(self, is_integer ? SpvCapabilityInt16 : SpvCapabilityFloat16);
    if (type->extent == 8)
        may_require(self, SpvCapabilityInt8);
}

uint32_t image_field_of(const plait_module *module, const entity *image, image_field field)
{
    return field < image->child_count ? spirv_word_of(module, image->children[field]) : 0;
}

static void apply_shader_image_rules(requirement_scanner *self, const entity *image)
{
    uint32_t dim = image_field_of(self->module, image, IMAGE_DIM);
    uint32_t sampled = image_field_of(self->module, image, IMAGE_SAMPLED);
    bool is_arrayed = image_field_of(self->module, image, IMAGE_ARRAYED);
    bool is_multisampled = image_field_of(self->module, image, IMAGE_MULTISAMPLED) &&
                           dim != SpvDimSubpassData && dim != SpvDimTileImageDataEXT;
    if (dim == SpvDimCube && is_arrayed)
        require(self, SpvCapabilitySampledCubeArray);
    const struct {
        bool applies;
        uint32_t capability;
    } for_storage[] = {
        {dim == SpvDim1D, SpvCapabilityImage1D},
        {dim == SpvDimRect, SpvCapabilityImageRect},
        {dim == SpvDimBuffer, SpvCapabilityImageBuffer},
        {dim == SpvDimCube && is_arrayed, SpvCapabilityImageCubeArray},
        {is_multisampled, SpvCapabilityStorageImageMultisample},
        {is_multisampled && is_arrayed, SpvCapabilityImageMSArray},
    };
    for (size_t i = 0; i < COUNT_OF(for_storage); i++)
        if (for_storage[i].applies && sampled != SAMPLED_WITH_SAMPLER)
            (sampled == SAMPLED_AS_STORAGE ? require : may_require)(self, for_storage[i].capability);
    if (entity_kind_of(self->module, image->children[0]) == TYPE_INTEGER &&
        entity_at(self->module, image->children[0])->extent == 64)
        require(self, SpvCapabilityInt64ImageEXT);
}

static void apply_image_rules(requirement_scanner *self, const entity *image)
{
    apply_shader_image_rules(self, image);
    if (!is_shader(self))
        require(self, image_field_of(self->module, image, IMAGE_ACCESS) == SpvAccessQualifierReadWrite
                          ? SpvCapabilityImageReadWrite
                          : SpvCapabilityImageBasic);
}

static void apply_cooperative_matrix_rules(requirement_scanner *self, const entity *matrix)
{
    const entity *component = entity_at(self->module, matrix->children[0]);
    if (component->kind == TYPE_ODD_FLOAT)
        require(self, component->extent == 16 ? SpvCapabilityBFloat16CooperativeMatrixKHR
                                              : SpvCapabilityFloat8CooperativeMatrixEXT);
}

/* A vendor's set has the name of its extension. */
static void apply_import_rules(requirement_scanner *self, const entity *import)
{
    text_span name = spirv_text_of(self->module, entity_ref(import));
    if (spirv_set_is_non_semantic((spirv_set)import->extent) &&
        spirv_environment_of(self->module)->version < 6)
        name = text_of("SPV_KHR_non_semantic_info");
    feature_add(&self->found.certain.extensions, spirv_extension_index(name));
}

void apply_entity_rules(requirement_scanner *self, const entity *declared)
{
    if (declared->code == SpvOpTypeInt || declared->code == SpvOpTypeFloat)
        apply_number_rules(self, declared);
    else if (declared->code == SpvOpTypeVector && declared->extent > 4)
        require(self, is_shader(self) ? SpvCapabilityLongVectorEXT : SpvCapabilityVector16);
    else if (declared->code == SpvOpTypeImage)
        apply_image_rules(self, declared);
    else if (declared->code == SpvOpTypeCooperativeMatrixKHR)
        apply_cooperative_matrix_rules(self, declared);
    else if (declared->code == SpvOpExtInstImport)
        apply_import_rules(self, declared);
    else if (declared->kind == TYPE_POINTER)
        apply_pointer_rules(self, declared);
    else if (entity_kind_is_constant(declared->kind))
        require_narrow_arithmetic(self, declared->type);
}
