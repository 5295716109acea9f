/* run-fragment VERTEX.spv FRAGMENT.spv SEED: renders tiles on lavapipe with a shader from gen-fragment.
 *
 * Each tile is one draw with its own push constants. The texture has seeded texels at every level and is
 * sampled without filtering. Prints each channel that was written, as `run-compute --changed` does.
 */
#include "lavapipe.h"

enum {
    TILE = 8,
    TILES = 12,
    TEXTURE_SIZE = 64,
    TEXTURE_LEVELS = 7,
    PUSH_BYTES = 12
};

typedef struct {
    VkImage image;
    VkImageView view;
    uint8_t *bytes;
} Image;

/* Its memory starts as seeded bytes if it has several levels, else as zeros. */
static Image make_image(VkDevice device, VkFormat format, VkExtent3D extent, uint32_t levels,
                        VkImageUsageFlags usage)
{
    Image result;
    VkImageCreateInfo info = {VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                              .imageType = VK_IMAGE_TYPE_2D,
                              .format = format,
                              .extent = extent,
                              .mipLevels = levels,
                              .arrayLayers = 1,
                              .samples = VK_SAMPLE_COUNT_1_BIT,
                              .tiling = VK_IMAGE_TILING_LINEAR,
                              .usage = usage,
                              .initialLayout = VK_IMAGE_LAYOUT_PREINITIALIZED};
    VK(vkCreateImage(device, &info, NULL, &result.image));
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(device, result.image, &needs);
    VkDeviceMemory memory;
    VkMemoryAllocateInfo allocation = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, .allocationSize = needs.size};
    VK(vkAllocateMemory(device, &allocation, NULL, &memory));
    VK(vkBindImageMemory(device, result.image, memory, 0));
    VK(vkMapMemory(device, memory, 0, VK_WHOLE_SIZE, 0, (void **)&result.bytes));
    for (VkDeviceSize i = 0; i < needs.size; i++)
        result.bytes[i] = levels > 1 ? (uint8_t)random_below(256) : 0;
    VkImageViewCreateInfo view = {VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO, .image = result.image,
                                  .viewType = VK_IMAGE_VIEW_TYPE_2D, .format = format,
                                  .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, levels, 0, 1}};
    VK(vkCreateImageView(device, &view, NULL, &result.view));
    return result;
}

/* Binds one texture in three ways: with a sampler, alone, and the sampler alone. */
static VkPipelineLayout bind_texture(VkDevice device, VkDescriptorSet *set)
{
    static const VkDescriptorPoolSize sizes[] = {{VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1},
                                                 {VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, 1},
                                                 {VK_DESCRIPTOR_TYPE_SAMPLER, 1}};
    VkDescriptorSetLayoutBinding bindings[3];
    for (uint32_t i = 0; i < 3; i++)
        bindings[i] = (VkDescriptorSetLayoutBinding){i, sizes[i].type, 1, VK_SHADER_STAGE_FRAGMENT_BIT, NULL};
    VkDescriptorSetLayout set_layout;
    VkDescriptorSetLayoutCreateInfo set_info = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, NULL, 0,
                                                3, bindings};
    VK(vkCreateDescriptorSetLayout(device, &set_info, NULL, &set_layout));
    VkDescriptorPool pool;
    VkDescriptorPoolCreateInfo pool_info = {
        VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, NULL, 0, 1, 3, sizes};
    VK(vkCreateDescriptorPool(device, &pool_info, NULL, &pool));
    VkDescriptorSetAllocateInfo allocation = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, NULL, pool, 1,
                                              &set_layout};
    VK(vkAllocateDescriptorSets(device, &allocation, set));

    Image texture = make_image(device, VK_FORMAT_R8G8B8A8_UNORM, (VkExtent3D){TEXTURE_SIZE, TEXTURE_SIZE, 1},
                               TEXTURE_LEVELS, VK_IMAGE_USAGE_SAMPLED_BIT);
    VkDescriptorImageInfo image = {.imageView = texture.view, .imageLayout = VK_IMAGE_LAYOUT_GENERAL};
    VkSamplerCreateInfo sampler = {VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO, .maxLod = VK_LOD_CLAMP_NONE};
    VK(vkCreateSampler(device, &sampler, NULL, &image.sampler));
    for (uint32_t i = 0; i < 3; i++) {
        VkWriteDescriptorSet write = {VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                      .dstSet = *set,
                                      .dstBinding = i,
                                      .descriptorCount = 1,
                                      .descriptorType = sizes[i].type,
                                      .pImageInfo = &image};
        vkUpdateDescriptorSets(device, 1, &write, 0, NULL);
    }
    VkPushConstantRange range = {VK_SHADER_STAGE_FRAGMENT_BIT, 0, PUSH_BYTES};
    VkPipelineLayoutCreateInfo info = {
        VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, NULL, 0, 1, &set_layout, 1, &range};
    VkPipelineLayout layout;
    VK(vkCreatePipelineLayout(device, &info, NULL, &layout));
    return layout;
}

static VkPipeline make_pipeline(VkDevice device, VkPipelineLayout layout, VkFormat format, char **paths)
{
    VkPipelineShaderStageCreateInfo stages[2];
    for (int i = 0; i < 2; i++)
        stages[i] = (VkPipelineShaderStageCreateInfo){
            VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
            .stage = i ? VK_SHADER_STAGE_FRAGMENT_BIT : VK_SHADER_STAGE_VERTEX_BIT,
            .module = shader_module(device, load(paths[i])), .pName = "main"};
    VkPipelineRenderingCreateInfo target = {VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
                                            .colorAttachmentCount = 1, .pColorAttachmentFormats = &format};
    VkPipelineVertexInputStateCreateInfo vertices = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO};
    VkPipelineInputAssemblyStateCreateInfo assembly = {
        VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
    VkViewport whole = {0, 0, TILE * TILES, TILE, 0, 1};
    VkPipelineViewportStateCreateInfo viewport = {VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
                                                  .viewportCount = 1, .pViewports = &whole,
                                                  .scissorCount = 1};
    VkPipelineRasterizationStateCreateInfo raster = {
        VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
    VkPipelineMultisampleStateCreateInfo samples = {VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
                                                    .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
    VkPipelineColorBlendAttachmentState channels = {.colorWriteMask = 15};
    VkPipelineColorBlendStateCreateInfo blend = {VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
                                                 .attachmentCount = 1, .pAttachments = &channels};
    VkDynamicState scissor = VK_DYNAMIC_STATE_SCISSOR;
    VkPipelineDynamicStateCreateInfo dynamic = {VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO, NULL, 0,
                                                1, &scissor};
    VkGraphicsPipelineCreateInfo info = {VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                         &target,
                                         .stageCount = 2,
                                         .pStages = stages,
                                         .pVertexInputState = &vertices,
                                         .pInputAssemblyState = &assembly,
                                         .pViewportState = &viewport,
                                         .pRasterizationState = &raster,
                                         .pMultisampleState = &samples,
                                         .pColorBlendState = &blend,
                                         .pDynamicState = &dynamic,
                                         .layout = layout};
    VkPipeline pipeline;
    VK(vkCreateGraphicsPipelines(device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
    return pipeline;
}

static void draw_tiles(VkCommandBuffer commands, VkPipelineLayout layout, VkImageView view)
{
    VkRenderingAttachmentInfo colour = {VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO, .imageView = view,
                                        .imageLayout = VK_IMAGE_LAYOUT_GENERAL};
    VkRenderingInfo rendering = {VK_STRUCTURE_TYPE_RENDERING_INFO, .renderArea.extent = {TILE * TILES, TILE},
                                 .layerCount = 1, .colorAttachmentCount = 1, .pColorAttachments = &colour};
    vkCmdBeginRendering(commands, &rendering);
    for (int32_t tile = 0; tile < TILES; tile++) {
        uint32_t parameters[PUSH_BYTES / 4];
        for (int i = 0; i < PUSH_BYTES / 4; i++)
            parameters[i] = i < 2 ? 1 + random_below(4) : random_below(UINT32_MAX);
        vkCmdPushConstants(commands, layout, VK_SHADER_STAGE_FRAGMENT_BIT, 0, PUSH_BYTES, parameters);
        vkCmdSetScissor(commands, 0, 1, &(VkRect2D){{tile * TILE, 0}, {TILE, TILE}});
        vkCmdDraw(commands, 3, 1, 0, 0);
    }
    vkCmdEndRendering(commands);
}

static void print_pixels(VkDevice device, Image target)
{
    VkSubresourceLayout rows;
    vkGetImageSubresourceLayout(device, target.image,
                                &(VkImageSubresource){.aspectMask = VK_IMAGE_ASPECT_COLOR_BIT}, &rows);
    for (uint32_t y = 0; y < TILE; y++) {
        const uint32_t *channels = (const void *)(target.bytes + rows.offset + y * rows.rowPitch);
        for (uint32_t i = 0; i < TILE * TILES * 4; i++)
            if (channels[i])
                printf("%u,%u.%c u32 0x0 0x%x\n", i / 4, y, "rgba"[i % 4], channels[i]);
    }
}

int main(int argc, char **argv)
{
    if (argc != 4)
        die(USAGE, "usage: run-fragment VERTEX.spv FRAGMENT.spv SEED");
    random_state = strtoull(argv[3], NULL, 10);
    VkDevice device = open_device(PUSH_BYTES);
    VkFormat format = VK_FORMAT_R32G32B32A32_UINT;
    Image target = make_image(device, format, (VkExtent3D){TILE * TILES, TILE, 1}, 1,
                              VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT);
    VkDescriptorSet set;
    VkPipelineLayout layout = bind_texture(device, &set);

    VkCommandBuffer commands = begin_commands(device);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS,
                      make_pipeline(device, layout, format, argv + 1));
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout, 0, 1, &set, 0, NULL);
    draw_tiles(commands, layout, target.view);
    run_commands(device, commands);
    print_pixels(device, target);
    _Exit(fflush(stdout) ? FAILED : 0); /* the driver's threads are still alive: skip its exit handlers */
}
