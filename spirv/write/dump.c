/* Lays a body out and writes it to memory. */
#include "spirv/write/dump.h"

#include "spirv/write/layout.h"

u32_vector spirv_dump_words(const plait_body *body, arena *memory)
{
    spirv_layout layout;
    if (body == module_root(body->module))
        spirv_layout_compute(NULL, &layout, body->module, SUMMARIES_FRESH);
    else
        spirv_layout_of_function(&layout, body);
    output_sink sink = {0};
    spirv_layout_write(NULL, &layout, &sink);
    spirv_layout_release(&layout);
    uint32_t count = (uint32_t)(sink.pending.size / sizeof(uint32_t));
    u32_vector words = {arena_copy(memory, sink.pending.bytes, sink.pending.size), count, count};
    buffer_free(&sink.pending);
    return words;
}
