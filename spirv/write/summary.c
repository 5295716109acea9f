/* Summarizes a function by encoding it without ids. */
#include "spirv/write/summary.h"

#include "runtime/pipeline/analysis_slots.h"

enum {
    EXPECTED_USES = 127
};

static function_header header_of(const plait_body *function)
{
    const ir_node *anchor = node_at(function->parent, function->anchor);
    const plait_ref *operands = op_operands(function->parent, function->anchor);
    return (function_header){operands[0], operands[2], body_attributes(function), anchor->location,
                             anchor->name};
}

static entity_span keep_list(const u32_vector *list, arena *memory)
{
    return (entity_span){arena_copy(memory, list->items, list->count * sizeof *list->items), list->count};
}

static const spirv_summary *summarize(const plait_body *function, arena *memory, arena *scratch)
{
    arena_mark mark = arena_save(scratch);
    use_recorder uses = use_recorder_create(scratch, MIN(body_weight(function), EXPECTED_USES));
    encoder out = {.module = function->module, .scratch = scratch, .next_id = 1, .uses = &uses};
    stream_reserve(&out, &out.streams[SECTION_FUNCTIONS], EXPECTED_USES);
    uint32_t measured = encode_function(&out, function).measured_words;

    u32_vector symbols = {0};
    const u32_vector *used = &uses.lists[USE_BY_CODE];
    for (uint32_t i = 0; i < used->count; i++)
        if (entity_at(function->module, used->items[i])->kind == ENTITY_SYMBOL)
            VECTOR_PUSH(scratch, &symbols, used->items[i]);

    spirv_summary *summary = ARENA_ARRAY(memory, spirv_summary, 1);
    *summary = (spirv_summary){
        .uses = {keep_list(used, memory), keep_list(&uses.lists[USE_BY_DEBUG], memory)},
        .symbols = keep_list(&symbols, memory),
        .size = {out.streams[SECTION_NAMES].count, out.streams[SECTION_ANNOTATIONS].count,
                 out.streams[SECTION_AUXILIARY].count, measured + out.streams[SECTION_FUNCTIONS].count,
                 out.next_id - 1, (uint16_t)out.oversized_opcode, body_entry(function) != 0},
        .header = header_of(function),
    };
    if (scratch != memory)
        arena_restore(scratch, mark);
    return summary;
}

static const void *compute(plait_analysis_state *state)
{
    return summarize(plait_analysis_anchor(state), analysis_memory(state), analysis_scratch(state));
}

const plait_analysis_info spirv_summary_analysis = {.name = "spirv-summary", .compute = compute};

const spirv_summary *spirv_summary_of(const plait_body *function, arena *memory, arena *scratch)
{
    const analysis_slot *slot = slots_find((analysis_list *)&function->analyses, &spirv_summary_analysis);
    if (slot) {
        const spirv_summary *cached = slot->result;
        function_header header = header_of(function);
        if (memcmp(&header, &cached->header, sizeof header) == 0)
            return cached;
    }
    return summarize(function, memory, scratch);
}

const spirv_summary *spirv_cached_summary(worker *self, plait_body *function, arena *memory)
{
    analysis_get(self, function, &spirv_summary_analysis);
    return spirv_summary_of(function, memory, worker_scratch(self));
}

const spirv_summary *spirv_fresh_summary(const plait_body *function, arena *memory)
{
    return summarize(function, memory, memory);
}
