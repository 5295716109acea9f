/* Runs the GLCompute entry point of a SPIR-V module on lavapipe with seeded buffers.
 *
 * Prints one line per buffer scalar: ROUND:SET.BINDING.ELEMENT+OFFSET TYPE BEFORE AFTER.
 * Exit status: 0 ran, 1 failed, 2 bad usage, 3 the module needs something not provided here.
 * Build: cc -O2 run-compute.c -lvulkan -lm -o run-compute
 */
#include "lavapipe.h"

enum {
    MAX_BUFFERS = 32,
    MAX_SETS = 8,
    MAX_SPECS = 64,
    BUFFER_BYTES = 65536,
    PUSH_BYTES = 256
};

typedef struct {
    const uint32_t *def;
    uint32_t set, binding, stride;
    bool buffer_block;
} Id;

/* kind[] and width[] describe the scalar that starts at each byte; width is 0 elsewhere. */
typedef struct {
    uint32_t set, binding, element, size;
    bool parameters;
    char kind[BUFFER_BYTES];
    uint8_t width[BUFFER_BYTES], before[BUFFER_BYTES], *mapped;
} Buffer;

static Module layout;
static Id *ids;
static Buffer buffers[MAX_BUFFERS], push = {.parameters = true};
static uint32_t buffer_count, set_count;

static bool capability_provided(uint32_t c)
{
    static const uint32_t ranges[][2] = {
        {SpvCapabilityMatrix, SpvCapabilityShader},
        {SpvCapabilityFloat16, SpvCapabilityInt64Atomics},
        {SpvCapabilityInt16, SpvCapabilityInt16},
        {SpvCapabilityInt8, SpvCapabilityInt8},
        {SpvCapabilityGroupNonUniform, SpvCapabilityGroupNonUniformQuad},
        {SpvCapabilitySubgroupBallotKHR, SpvCapabilitySubgroupBallotKHR},
        {SpvCapabilitySubgroupVoteKHR, SpvCapabilityStorageInputOutput16},
        {SpvCapabilityVariablePointersStorageBuffer, SpvCapabilityVariablePointers},
        {SpvCapabilityStorageBuffer8BitAccess, SpvCapabilityStoragePushConstant8},
        {SpvCapabilityDenormPreserve, SpvCapabilityRoundingModeRTZ},
        {SpvCapabilityVulkanMemoryModel, SpvCapabilityVulkanMemoryModelDeviceScope},
        {SpvCapabilityDotProductInputAll, SpvCapabilityDotProduct},
        {SpvCapabilityAtomicFloat32AddEXT, SpvCapabilityAtomicFloat32AddEXT},
    };
    for (size_t i = 0; i < sizeof ranges / sizeof *ranges; i++)
        if (ranges[i][0] <= c && c <= ranges[i][1])
            return true;
    return false;
}

static uint32_t member_decoration(uint32_t type, uint32_t member, SpvDecoration which)
{
    EACH_INST(p, layout)
    {
        if (p >= ids[type].def)
            break;
        if (OPCODE(p) == SpvOpMemberDecorate && p[1] == type && p[2] == member && p[3] == which)
            return LENGTH(p) > 4 ? p[4] : 1;
    }
    return 0;
}

/* A length computed from specialisation constants counts as unbounded. */
static uint32_t array_length(const uint32_t *type)
{
    if (OPCODE(type) == SpvOpTypeRuntimeArray)
        return UINT32_MAX;
    const uint32_t *length = ids[type[3]].def;
    return length && OPCODE(length) != SpvOpSpecConstantOp ? length[3] : UINT32_MAX;
}

static void mark_scalars(Buffer *b, uint32_t type, uint64_t at, uint32_t matrix_stride, bool row_major)
{
    const uint32_t *t = ids[type].def;
    if (!t)
        die(UNSUPPORTED, "type %%%u in a buffer", type);
    switch (OPCODE(t)) {
    case SpvOpTypeInt:
    case SpvOpTypeFloat: {
        uint64_t end = at + t[2] / 8;
        if (end > BUFFER_BYTES)
            return;
        if (end > b->size)
            b->size = (uint32_t)end;
        char kind = OPCODE(t) == SpvOpTypeFloat ? 'f' : t[3] ? 'i' : 'u';
        /* Where blocks share a binding, the first float view wins: it keeps NaNs out. */
        for (uint64_t i = at & ~7ull; i < end; i++)
            if (b->width[i] && i + b->width[i] > at && (b->kind[i] == 'f' || kind != 'f'))
                return;
        for (uint64_t i = at & ~7ull; i < end; i++)
            if (i + b->width[i] > at)
                b->width[i] = 0;
        b->kind[at] = kind;
        b->width[at] = (uint8_t)(t[2] / 8);
        return;
    }
    case SpvOpTypeVector:
        for (uint32_t i = 0; i < t[3]; i++)
            mark_scalars(b, t[2], at + i * (row_major ? matrix_stride : ids[t[2]].def[2] / 8), 0, false);
        return;
    case SpvOpTypeMatrix: {
        uint32_t step = row_major ? ids[ids[t[2]].def[2]].def[2] / 8 : matrix_stride;
        for (uint32_t i = 0; i < t[3]; i++)
            mark_scalars(b, t[2], at + i * step, matrix_stride, row_major);
        return;
    }
    case SpvOpTypeArray:
    case SpvOpTypeRuntimeArray:
        if (!ids[type].stride)
            die(UNSUPPORTED, "an array without a stride");
        for (uint32_t n = array_length(t); n && at < BUFFER_BYTES; n--, at += ids[type].stride)
            mark_scalars(b, t[2], at, matrix_stride, row_major);
        return;
    case SpvOpTypeStruct:
        for (uint32_t i = 0; i + 2 < LENGTH(t); i++)
            mark_scalars(b, t[2 + i], at + member_decoration(type, i, SpvDecorationOffset),
                         member_decoration(type, i, SpvDecorationMatrixStride),
                         member_decoration(type, i, SpvDecorationRowMajor));
        return;
    default:
        die(UNSUPPORTED, "type %%%u in a buffer", type);
    }
}

static void reflect_variable(const uint32_t *variable)
{
    const Id *id = &ids[variable[2]];
    uint32_t storage = variable[3], type = ids[variable[1]].def[3], count = 1;
    if (storage == SpvStorageClassUniformConstant)
        die(UNSUPPORTED, "images or samplers");
    if (storage == SpvStorageClassPushConstant)
        mark_scalars(&push, type, 0, 0, false);
    if (storage != SpvStorageClassUniform && storage != SpvStorageClassStorageBuffer)
        return;
    if (OPCODE(ids[type].def) != SpvOpTypeStruct) {
        count = array_length(ids[type].def);
        type = ids[type].def[2];
    }
    bool uniform = storage == SpvStorageClassUniform && !ids[type].buffer_block;
    for (uint32_t element = 0; element < count; element++) {
        Buffer *b = buffers, *end = buffers + buffer_count;
        while (b < end && (b->set != id->set || b->binding != id->binding || b->element != element))
            b++;
        if (b == buffers + MAX_BUFFERS || id->set >= MAX_SETS)
            die(UNSUPPORTED, "too many buffers or sets");
        if (b < end && b->parameters != uniform)
            die(UNSUPPORTED, "two descriptor types on one binding");
        if (b == end)
            buffer_count++;
        if (id->set >= set_count)
            set_count = id->set + 1;
        b->set = id->set, b->binding = id->binding, b->element = element, b->parameters = uniform;
        mark_scalars(b, type, 0, 0, false);
    }
}

/* Finds the buffers and push constants; returns the name of the first compute entry point. */
static const char *reflect(void)
{
    const char *entry = NULL;
    if (!(ids = calloc(layout.words[3], sizeof *ids)))
        die(FAILED, "out of memory");
    EACH_INST(p, layout)
    {
        uint32_t op = OPCODE(p);
        if (op == SpvOpFunction)
            break;
        if (op == SpvOpCapability && !capability_provided(p[1]))
            die(UNSUPPORTED, "capability %u", p[1]);
        if (op == SpvOpDecorationGroup)
            die(UNSUPPORTED, "decoration groups");
        if (op == SpvOpEntryPoint && p[1] == SpvExecutionModelGLCompute && !entry)
            entry = (const char *)(p + 3);
        if (op >= SpvOpTypeVoid && op <= SpvOpTypePointer)
            ids[p[1]].def = p;
        if (op >= SpvOpConstantTrue && op <= SpvOpSpecConstantOp)
            ids[p[2]].def = p;
        if (op == SpvOpDecorate) {
            if (p[2] == SpvDecorationDescriptorSet)
                ids[p[1]].set = p[3];
            if (p[2] == SpvDecorationBinding)
                ids[p[1]].binding = p[3];
            if (p[2] == SpvDecorationArrayStride)
                ids[p[1]].stride = p[3];
            if (p[2] == SpvDecorationBufferBlock)
                ids[p[1]].buffer_block = true;
        }
        if (op == SpvOpVariable && entry)
            reflect_variable(p);
    }
    if (!entry)
        die(UNSUPPORTED, "no GLCompute entry point");
    return entry;
}

/* Sizes, strides and offsets: never zero, and of another scale in each round. */
static uint32_t random_parameter(unsigned round)
{
    switch (round % 4) {
    case 0:
        return 1 + random_below(4);
    case 1:
        return 1 + random_below(16);
    case 2:
        return 1u << random_below(7);
    default:
        return random_below(2) ? 1 : 256;
    }
}

/* Integers are never zero, because a division by zero may be folded to anything. */
static void fill(Buffer *b, unsigned round)
{
    for (uint32_t at = 0; at < b->size; at++) {
        if (!b->width[at])
            continue;
        uint64_t bits = b->parameters ? random_parameter(round) : 1 + random_below(round % 2 ? 15 : 63);
        if (b->kind[at] == 'f') { /* multiples of 1/16, exact at every width */
            double d = b->parameters ? (1 + random_below(32)) / 16.0 : ((int)random_below(96) - 32) / 16.0;
            float f = (float)d;
            bits = 0;
            if (b->width[at] == 8)
                memcpy(&bits, &d, 8);
            else
                memcpy(&bits, &f, 4);
            if (b->width[at] == 2 && bits)
                bits = (bits >> 16 & 0x8000) | (((bits & 0x7fffffff) >> 13) - (112 << 10));
        }
        memcpy(b->before + at, &bits, b->width[at]);
    }
    if (b->mapped)
        memcpy(b->mapped, b->before, BUFFER_BYTES);
}

static void print_scalar(char kind, unsigned width, const uint8_t *bytes)
{
    union {
        uint64_t u;
        double d;
        float f;
    } v = {0};
    memcpy(&v, bytes, width);
    if (kind != 'f')
        printf(" 0x%" PRIx64, v.u);
    else if (width == 8)
        printf(" %.17g", v.d);
    else if (width == 4)
        printf(" %.9g", v.f);
    else {
        int exponent = v.u >> 10 & 31, fraction = v.u & 1023;
        double size = exponent == 31 ? (fraction ? NAN : INFINITY)
                      : exponent     ? ldexp(1024 + fraction, exponent - 25)
                                     : ldexp(fraction, -24);
        printf(" %.5g", v.u >> 15 ? -size : size);
    }
}

/* Bytes outside every declared scalar are printed only when they changed. */
static void print_buffer(const Buffer *b, unsigned round, bool only_changed)
{
    for (uint32_t at = 0, width; at < BUFFER_BYTES; at += width) {
        width = b->width[at] ? b->width[at] : 1;
        if ((only_changed || !b->width[at]) && !memcmp(b->before + at, b->mapped + at, width))
            continue;
        char kind = b->width[at] ? b->kind[at] : 'u';
        printf("%u:%u.%u.%u+%u %c%u", round, b->set, b->binding, b->element, at, kind, width * 8);
        print_scalar(kind, width, b->before + at);
        print_scalar(kind, width, b->mapped + at);
        putchar('\n');
    }
}

static VkDescriptorType descriptor_type(const Buffer *b)
{
    return b->parameters ? VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER : VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
}

static void bind_buffer(VkDevice device, VkDescriptorSet set, Buffer *b)
{
    VkBuffer buffer;
    VkDeviceMemory memory; /* lavapipe has one memory type, and it is host-coherent */
    VK(vkCreateBuffer(device,
                      &(VkBufferCreateInfo){VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = BUFFER_BYTES,
                                            .usage = VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT |
                                                     VK_BUFFER_USAGE_STORAGE_BUFFER_BIT},
                      NULL, &buffer));
    VK(vkAllocateMemory(
        device,
        &(VkMemoryAllocateInfo){VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, .allocationSize = BUFFER_BYTES}, NULL,
        &memory));
    VK(vkBindBufferMemory(device, buffer, memory, 0));
    VK(vkMapMemory(device, memory, 0, VK_WHOLE_SIZE, 0, (void **)&b->mapped));
    VkWriteDescriptorSet write = {VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                  .dstSet = set,
                                  .dstBinding = b->binding,
                                  .dstArrayElement = b->element,
                                  .descriptorCount = 1,
                                  .descriptorType = descriptor_type(b),
                                  .pBufferInfo = &(VkDescriptorBufferInfo){buffer, 0, BUFFER_BYTES}};
    vkUpdateDescriptorSets(device, 1, &write, 0, NULL);
}

static VkPipelineLayout bind_buffers(VkDevice device, VkDescriptorSet *sets)
{
    VkDescriptorPoolSize sizes[] = {{VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, MAX_BUFFERS},
                                    {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, MAX_BUFFERS}};
    VkDescriptorPool pool;
    VK(vkCreateDescriptorPool(device,
                              &(VkDescriptorPoolCreateInfo){VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                                            .maxSets = MAX_SETS, .poolSizeCount = 2,
                                                            .pPoolSizes = sizes},
                              NULL, &pool));
    VkDescriptorSetLayout set_layouts[MAX_SETS];
    for (uint32_t s = 0; s < set_count; s++) {
        VkDescriptorSetLayoutBinding bindings[MAX_BUFFERS];
        uint32_t count = 0;
        for (const Buffer *b = buffers; b < buffers + buffer_count; b++) {
            if (b->set != s)
                continue;
            uint32_t i = 0;
            while (i < count && bindings[i].binding != b->binding)
                i++;
            if (i == count)
                count++;
            bindings[i] = (VkDescriptorSetLayoutBinding){b->binding, descriptor_type(b), b->element + 1,
                                                         VK_SHADER_STAGE_COMPUTE_BIT, NULL};
        }
        VkDescriptorSetLayoutCreateInfo info = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                                .bindingCount = count, .pBindings = bindings};
        VK(vkCreateDescriptorSetLayout(device, &info, NULL, &set_layouts[s]));
        VK(vkAllocateDescriptorSets(
            device,
            &(VkDescriptorSetAllocateInfo){VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, NULL, pool, 1,
                                           &set_layouts[s]},
            &sets[s]));
    }
    for (Buffer *b = buffers; b < buffers + buffer_count; b++)
        bind_buffer(device, sets[b->set], b);
    VkPushConstantRange range = {VK_SHADER_STAGE_COMPUTE_BIT, 0, push.size};
    VkPipelineLayout result;
    VK(vkCreatePipelineLayout(device,
                              &(VkPipelineLayoutCreateInfo){VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                                            NULL, 0, set_count, set_layouts, push.size != 0,
                                                            &range},
                              NULL, &result));
    return result;
}

static void dispatch(VkDevice device, VkPipeline pipeline, VkPipelineLayout bindings,
                     const VkDescriptorSet *sets)
{
    VkCommandBuffer commands = begin_commands(device);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    if (set_count)
        vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, bindings, 0, set_count, sets, 0,
                                NULL);
    if (push.size)
        vkCmdPushConstants(commands, bindings, VK_SHADER_STAGE_COMPUTE_BIT, 0, push.size, push.before);
    vkCmdDispatch(commands, 3, 2, 2);
    run_commands(device, commands);
}

static _Noreturn void usage(void)
{
    die(USAGE, "usage: run-compute MODULE.spv [--seed N] [--layout-from ORIGINAL.spv] [--spec ID=VALUE]... "
               "[--rounds N] [--changed]");
}

int main(int argc, char **argv)
{
    const char *path = NULL, *layout_path = NULL;
    unsigned rounds = 1;
    bool only_changed = false;
    VkSpecializationMapEntry spec_entries[MAX_SPECS];
    uint32_t spec_values[MAX_SPECS], specs = 0;
    for (int i = 1; i < argc; i++) {
        const char *arg = argv[i];
        char rest;
        if (*arg != '-' && !path)
            path = arg;
        else if (!strcmp(arg, "--changed"))
            only_changed = true;
        else if (++i == argc)
            usage();
        else if (!strcmp(arg, "--layout-from"))
            layout_path = argv[i];
        else if (!strcmp(arg, "--seed") && sscanf(argv[i], "%" SCNu64 "%c", &random_state, &rest) == 1)
            continue;
        else if (!strcmp(arg, "--rounds") && sscanf(argv[i], "%u%c", &rounds, &rest) == 1)
            continue;
        else if (!strcmp(arg, "--spec") && specs < MAX_SPECS) { /* the value is a 32-bit pattern */
            spec_entries[specs] = (VkSpecializationMapEntry){0, specs * 4, 4};
            if (sscanf(argv[i], "%u=%u%c", &spec_entries[specs].constantID, &spec_values[specs], &rest) != 2)
                usage();
            specs++;
        } else
            usage();
    }
    if (!path)
        usage();

    Module module = load(path);
    layout = layout_path ? load(layout_path) : module;
    const char *entry = reflect();
    push.size = (push.size + 3) & ~3u;
    if (push.size > PUSH_BYTES)
        die(UNSUPPORTED, "too many push constants");
    VkDevice device = open_device(push.size);
    VkDescriptorSet sets[MAX_SETS];
    VkComputePipelineCreateInfo info = {
        VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO, .layout = bind_buffers(device, sets),
        .stage = {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                  .module = shader_module(device, module), .pName = entry,
                  .pSpecializationInfo =
                      &(VkSpecializationInfo){specs, spec_entries, specs * 4, spec_values}}};
    VkPipeline pipeline;
    if (vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline) != VK_SUCCESS)
        die(UNSUPPORTED, "the driver rejects the module");

    for (unsigned round = 0; round < rounds; round++) {
        fill(&push, round);
        for (uint32_t i = 0; i < buffer_count; i++)
            fill(&buffers[i], round);
        dispatch(device, pipeline, info.layout, sets);
        for (uint32_t i = 0; i < buffer_count; i++)
            print_buffer(&buffers[i], round, only_changed);
    }
    _Exit(fflush(stdout) ? FAILED : 0); /* the driver's threads are still alive: skip its exit handlers */
}
