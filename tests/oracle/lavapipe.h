/* What the programs that run shaders on lavapipe share. Each is one file that includes this. */
#pragma once

#include <inttypes.h>
#include <math.h>
#include <spirv/unified1/spirv.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vulkan.h>

enum {
    FAILED = 1,
    USAGE = 2,
    UNSUPPORTED = 3
};

#define OPCODE(inst) ((inst)[0] & 0xffff)
#define LENGTH(inst) ((inst)[0] >> 16)
#define EACH_INST(p, m) for (const uint32_t *p = (m).words + 5; p < (m).words + (m).count; p += LENGTH(p))
#define VK(call) ((call) == VK_SUCCESS ? (void)0 : die(FAILED, "%s failed", #call))

typedef struct {
    uint32_t *words;
    size_t count;
} Module;

static uint64_t random_state;

static inline _Noreturn void die(int status, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    fputs(status == UNSUPPORTED ? "unsupported: " : "error: ", stderr);
    vfprintf(stderr, format, args);
    fputc('\n', stderr);
    va_end(args);
    exit(status);
}

/* Checks the framing only: the module is expected to have passed spirv-val. */
static inline Module load(const char *path)
{
    FILE *file = fopen(path, "rb");
    if (!file || fseek(file, 0, SEEK_END) || ftell(file) < 20)
        die(FAILED, "cannot read a module from %s", path);
    Module m = {.count = (size_t)ftell(file) / 4};
    rewind(file);
    m.words = malloc(m.count * 4);
    if (!m.words || fread(m.words, 4, m.count, file) != m.count || m.words[0] != SpvMagicNumber)
        die(FAILED, "%s is not SPIR-V", path);
    fclose(file);
    EACH_INST(p, m)
    if (!LENGTH(p) || p + LENGTH(p) > m.words + m.count)
        die(FAILED, "%s is truncated", path);
    return m;
}

static inline uint32_t random_below(uint32_t n)
{
    random_state = random_state * 6364136223846793005u + 1442695040888963407u;
    return (uint32_t)((random_state >> 32) * n >> 32);
}

/* Opens the CPU device with every core feature it has, robust buffer access included. */
static inline VkDevice open_device(uint32_t push_bytes)
{
    setenv("VK_LOADER_DRIVERS_SELECT", "*lvp*", 0);
    setenv("NODEVICE_SELECT", "1", 0);
    setenv("MESA_SHADER_CACHE_DISABLE", "true", 0);
    setenv("LP_NUM_THREADS", "0", 0);  /* workgroups in a fixed order */
    setenv("GALLIVM_PERF", "nopt", 0); /* compiling costs far more than running */
    VkApplicationInfo app = {VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_3};
    VkInstance instance;
    VK(vkCreateInstance(
        &(VkInstanceCreateInfo){VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pApplicationInfo = &app}, NULL,
        &instance));
    VkPhysicalDevice all[16];
    uint32_t count = 16, i = 0;
    VK(vkEnumeratePhysicalDevices(instance, &count, all));
    VkPhysicalDeviceProperties properties;
    for (; i < count; i++) {
        vkGetPhysicalDeviceProperties(all[i], &properties);
        if (properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU)
            break;
    }
    if (i == count)
        die(FAILED, "no CPU Vulkan device: is lavapipe installed?");
    if (push_bytes > properties.limits.maxPushConstantsSize)
        die(UNSUPPORTED, "too many push constants");
    VkPhysicalDeviceVulkan13Features v13 = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES};
    VkPhysicalDeviceVulkan12Features v12 = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
                                            .pNext = &v13};
    VkPhysicalDeviceVulkan11Features v11 = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES,
                                            .pNext = &v12};
    VkPhysicalDeviceFeatures2 features = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, .pNext = &v11};
    vkGetPhysicalDeviceFeatures2(all[i], &features);
    VkDeviceQueueCreateInfo queue = {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1,
                                     .pQueuePriorities = &(float){1}};
    VkDevice device;
    VK(vkCreateDevice(all[i],
                      &(VkDeviceCreateInfo){VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, &features,
                                            .queueCreateInfoCount = 1, .pQueueCreateInfos = &queue},
                      NULL, &device));
    return device;
}

static inline VkShaderModule shader_module(VkDevice device, Module module)
{
    VkShaderModuleCreateInfo info = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                     .codeSize = module.count * 4, .pCode = module.words};
    VkShaderModule result;
    VK(vkCreateShaderModule(device, &info, NULL, &result));
    return result;
}

static inline VkCommandBuffer begin_commands(VkDevice device)
{
    VkCommandPool pool;
    VkCommandBuffer commands;
    VK(vkCreateCommandPool(device,
                           &(VkCommandPoolCreateInfo){.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO},
                           NULL, &pool));
    VK(vkAllocateCommandBuffers(device,
                                &(VkCommandBufferAllocateInfo){VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                                               .commandPool = pool, .commandBufferCount = 1},
                                &commands));
    VK(vkBeginCommandBuffer(
        commands, &(VkCommandBufferBeginInfo){.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO}));
    return commands;
}

/* Returns when they have finished. */
static inline void run_commands(VkDevice device, VkCommandBuffer commands)
{
    VkQueue queue;
    VK(vkEndCommandBuffer(commands));
    vkGetDeviceQueue(device, 0, 0, &queue);
    VK(vkQueueSubmit(
        queue, 1,
        &(VkSubmitInfo){VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands},
        VK_NULL_HANDLE));
    VK(vkQueueWaitIdle(queue));
}
