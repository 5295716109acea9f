/* Encodes each function once more, in parallel, to tell which id the writer gives to what. */
#include "spirv/analysis/analysis.h"

#include "analysis/block_order.h"
#include "spirv/decorations.h"
#include "spirv/descriptions.h"

typedef VECTOR(plait_spirv_auxiliary_record) record_vector;

typedef struct {
    owned_analysis *analysis;
    const spirv_layout *layout;
    plait_spirv_function_info *functions;
    record_vector *records; /* by function */
} function_work;

static plait_spirv_auxiliary_kind kind_named(text_span name)
{
    if (text_is(name, "amdgpu.no.fine.grained.memory"))
        return PLAIT_AMDGPU_NO_FINE_GRAINED_MEMORY;
    if (text_is(name, "amdgpu.no.remote.memory"))
        return PLAIT_AMDGPU_NO_REMOTE_MEMORY;
    if (text_is(name, "atomic.ignore.denormal.mode") || text_is(name, "amdgpu.ignore.denormal.mode"))
        return PLAIT_AMDGPU_IGNORE_DENORMAL_MODE;
    return PLAIT_AUXILIARY_OTHER;
}

static void find_records(const function_work *work, size_t index, plait_ref op, arena *memory)
{
    const plait_spirv_function_info *function = &work->functions[index];
    const plait_module *module = function->body->module;
    plait_ref decorations = node_at(function->body, op)->attributes;
    word_span all = spirv_decoration_words(module, decorations);
    FOR_EACH_INSTRUCTION(instruction, all) {
        if (!is_auxiliary_record(instruction))
            continue;
        text_span name = spirv_text_of(
            module, spirv_decoration_operand(module, decorations, instruction + AUXILIARY_KIND));
        VECTOR_PUSH(memory, &work->records[index],
                    (plait_spirv_auxiliary_record){index, op, function->value_ids[op], kind_named(name),
                                                   analysis_keep_text(memory, name)});
    }
}

static bool is_skipped(const plait_body *body, plait_ref op, const uint32_t *value_ids)
{
    if (spirv_opcode_of(node_at(body, op)->code) == SpvOpLoopControlINTEL)
        return !loop_control_is_in_place(body, op);
    return node_at(body, op)->type && !value_ids[op];
}

static void describe_blocks(const function_work *work, size_t index, const uint32_t *block_ids, arena *memory,
                            arena *scratch)
{
    plait_spirv_function_info *function = &work->functions[index];
    const plait_body *body = function->body;
    u32_vector order = body_entry(body) ? layout_order(body, body->first_region, scratch) : (u32_vector){0},
               skipped = {0};
    plait_spirv_label *labels = ARENA_ARRAY(memory, plait_spirv_label, order.count);
    for (uint32_t i = 0; i < order.count; i++) {
        plait_block block = order.items[i];
        labels[i] = (plait_spirv_label){
            block, block_ids[block],
            analysis_keep_text(memory, spirv_name_text(body->module, block_at(body, block)->name))};
        FOR_EACH_OP(op, body, block)
            if (is_skipped(body, op, function->value_ids))
                VECTOR_PUSH(memory, &skipped, op);
            else
                find_records(work, index, op, memory);
    }
    function->labels = labels;
    function->label_count = order.count;
    function->skipped_ops = skipped.items;
    function->skipped_count = skipped.count;
}

static u32_vector hoisted_ids(const spirv_layout *layout, const spirv_summary *summary, arena *memory,
                              arena *scratch)
{
    u32_vector ids = {0};
    hash_map seen = {0};
    VECTOR_RESERVE(memory, &ids, summary->uses[USE_BY_CODE].count + summary->uses[USE_BY_DEBUG].count);
    for (use_kind kind = 0; kind < USE_KIND_COUNT; kind++) {
        for (uint32_t i = 0; i < summary->uses[kind].count; i++) {
            plait_ref used = summary->uses[kind].items[i];
            if (entity_kind_of(layout->contents.module, used) != ENTITY_SYMBOL &&
                !(*hash_map_at(scratch, &seen, used))++)
                ids.items[ids.count++] = layout->ids.items[ref_index(used)];
        }
    }
    return ids;
}

static void describe_function(const function_work *work, size_t index, arena *memory, arena *scratch)
{
    const summarized_function *summarized = &work->layout->contents.functions.items[index];
    const plait_body *body = summarized->body;
    encoder out = layout_encoder(work->layout, scratch);
    out.next_id = work->layout->function_ids[index];
    function_ids ids = encode_function(&out, body);
    u32_vector hoisted = hoisted_ids(work->layout, summarized->summary, memory, scratch);
    work->functions[index] = (plait_spirv_function_info){
        .body = body,
        .name = analysis_keep_text(memory, spirv_format.symbol(body->parent, body->anchor).name),
        .id = work->layout->function_ids[index],
        .id_count = summarized->size.id_count,
        .word_count = summarized->size.function,
        .value_ids = arena_copy(memory, ids.values, body_node_limit(body) * sizeof *ids.values),
        .value_limit = body_node_limit(body),
        .hoisted_ids = hoisted.items,
        .hoisted_count = hoisted.count,
    };
    describe_blocks(work, index, ids.blocks, memory, scratch);
}

static uint64_t function_weight(void *context, size_t index)
{
    return ((const function_work *)context)->layout->contents.functions.items[index].size.function / 4;
}

static void describe_range(worker *self, void *context, size_t begin, size_t end)
{
    const function_work *work = context;
    arena *memory = per_thread_get(&work->analysis->arenas, sizeof(arena)), *scratch = worker_scratch(self);
    arena_mark mark = arena_save(scratch);
    for (size_t i = begin; i < end; i++) {
        describe_function(work, i, memory, scratch);
        arena_restore(scratch, mark);
    }
}

void analyze_functions(worker *self, owned_analysis *analysis, const spirv_layout *layout)
{
    uint32_t count = layout->contents.functions.count;
    arena *memory = &analysis->memory;
    function_work work = {analysis, layout, ARENA_ARRAY(memory, plait_spirv_function_info, count),
                          ARENA_ZEROED(memory, record_vector, count)};
    parallel_for(self, &(parallel_range){count, function_weight, describe_range, &work});

    record_vector records = {0};
    size_t offset = layout->section_offsets[SECTION_FUNCTIONS];
    for (uint32_t i = 0; i < count; i++) {
        work.functions[i].offset = offset;
        offset += work.functions[i].word_count;
        for (uint32_t j = 0; j < work.records[i].count; j++)
            VECTOR_PUSH(memory, &records, work.records[i].items[j]);
    }
    analysis->result.functions = work.functions;
    analysis->result.function_count = count;
    analysis->result.auxiliary_records = records.items;
    analysis->result.auxiliary_record_count = records.count;
}
