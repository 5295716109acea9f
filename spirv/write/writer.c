/* Writes the pieces of a layout, all at once, each straight to its places in the output. */
#include "spirv/spirv.h"
#include "spirv/write/layout.h"

#include <inttypes.h>

enum {
    /* The encoder asks for a little more room than an instruction takes. */
    STREAM_SLACK = 256
};

typedef struct {
    const spirv_layout *layout;
    output_sink *sink;
    uint64_t start;
} writing;

static uint64_t piece_weight(void *context, size_t index)
{
    const layout_piece *piece = &((const writing *)context)->layout->pieces.items[index];
    uint64_t words = 0;
    for (spirv_section section = 0; section < SECTION_COUNT; section++)
        words += piece->words[section];
    return words / 4;
}

static void write_section(const writing *work, const layout_piece *piece, spirv_section section,
                          const uint32_t *words)
{
    if (piece->words[section])
        output_write_at(work->sink, work->start + piece->offsets[section] * sizeof *words, words,
                        piece->words[section] * sizeof *words);
}

static void write_entities(const writing *work, const layout_piece *piece)
{
    const uint32_t *words = piece->encoded;
    for (spirv_section section = 0; section < SECTION_COUNT; words += piece->words[section++])
        write_section(work, piece, section, words);
}

static void write_functions(const writing *work, const layout_piece *piece, arena *scratch)
{
    encoder out = layout_encoder(work->layout, scratch);
    for (spirv_section section = 0; section < SECTION_COUNT; section++)
        if (piece->words[section])
            stream_reserve(&out, &out.streams[section], piece->words[section] + STREAM_SLACK);
    for (uint32_t i = piece->begin; i < piece->end; i++) {
        out.next_id = work->layout->function_ids[i];
        encode_function(&out, work->layout->contents.functions.items[i].body);
    }
    for (spirv_section section = 0; section < SECTION_COUNT; section++) {
        assert(out.streams[section].count == piece->words[section]);
        write_section(work, piece, section, out.streams[section].items);
    }
}

static void write_pieces(worker *self, void *context, size_t begin, size_t end)
{
    const writing *work = context;
    arena own = {0}, *scratch = scratch_of(self, &own);
    arena_mark mark = arena_save(scratch);
    for (size_t i = begin; i < end; i++) {
        const layout_piece *piece = &work->layout->pieces.items[i];
        if (piece->encoded)
            write_entities(work, piece);
        else
            write_functions(work, piece, scratch);
        arena_restore(scratch, mark);
    }
    arena_free(&own);
}

void spirv_layout_write(worker *self, const spirv_layout *layout, output_sink *sink)
{
    const spirv_module *spirv = spirv_module_of(layout->contents.module);
    uint32_t header[SPIRV_HEADER_WORDS] = {SPIRV_MAGIC, spirv_version_word(spirv->environment.version),
                                           spirv->generator, (uint32_t)layout->bound, 0};
    writing work = {layout, sink,
                    output_extend(sink, layout->section_offsets[SECTION_COUNT] * sizeof(uint32_t))};
    output_write_at(sink, work.start, header, sizeof header);
    run_range(self, &(parallel_range){layout->pieces.count, piece_weight, write_pieces, &work});
}

bool spirv_layout_fits_format(const spirv_layout *layout, plait_diagnostics *out)
{
    const plait_module *module = layout->contents.module;
    source_place place = {.file = text_of(module->file_name)};
    if (layout->dangling_user) {
        diagnose_node(out, PLAIT_ERROR, layout->dangling_user->parent, layout->dangling_user->anchor,
                      "uses a function or a variable that has been erased");
        return false;
    }
    uint32_t limit = spirv_module_of(module)->id_bound_limit;
    if (layout->bound > limit) {
        diagnose(out, PLAIT_ERROR, &place,
                 "the module needs an id bound of %" PRIu64 ", but the limit is %u; "
                 "--max-id-bound raises it",
                 layout->bound, limit);
        return false;
    }
    for (uint32_t i = 0; i < layout->pieces.count; i++) {
        uint32_t opcode = layout->pieces.items[i].oversized_opcode;
        if (opcode) {
            diagnose(out, PLAIT_ERROR, &place,
                     "an %s would have more than the %d words that an instruction can have",
                     spirv_instruction_name(spirv_core_instruction(opcode)), SPIRV_MAX_INSTRUCTION_WORDS);
            return false;
        }
    }
    return true;
}

bool spirv_write(worker *self, plait_module *module, output_sink *sink, plait_diagnostics *out)
{
    spirv_layout layout;
    spirv_layout_compute(self, &layout, module, SUMMARIES_TEMPORARY);
    bool fits = spirv_layout_fits_format(&layout, out);
    if (fits)
        spirv_layout_write(self, &layout, sink);
    spirv_layout_release(&layout);
    return fits;
}
