/* Runs the stages of the module analysis, cuts the module into pieces and gives each its offsets. */
#include "spirv/write/layout.h"

enum {
    FUNCTION_WORDS_IN_PIECE = 1 << 15
};

encoder layout_encoder(const spirv_layout *layout, arena *scratch)
{
    return (encoder){.module = layout->contents.module,
                     .scratch = scratch,
                     .ids = layout->ids.items,
                     .id_count = layout->ids.count,
                     .definitions = layout->contents.definitions};
}

static void cut_functions(spirv_layout *layout)
{
    layout_piece *piece = NULL;
    for (uint32_t i = 0; i < layout->contents.functions.count; i++) {
        const function_size *size = &layout->contents.functions.items[i].size;
        if (!piece || piece->words[SECTION_FUNCTIONS] + size->function > FUNCTION_WORDS_IN_PIECE) {
            VECTOR_PUSH(&layout->contents.memory, &layout->pieces, (layout_piece){.begin = i});
            piece = &VECTOR_LAST(&layout->pieces);
        }
        piece->end = i + 1;
        piece->words[SECTION_NAMES] += size->names;
        piece->words[SECTION_ANNOTATIONS] += size->annotations;
        piece->words[SECTION_AUXILIARY] += size->auxiliary;
        piece->words[SECTION_FUNCTIONS] += size->function;
        piece->oversized_opcode = piece->oversized_opcode ? piece->oversized_opcode : size->oversized_opcode;
    }
}

static void lay_out_pieces(worker *self, spirv_layout *layout)
{
    encode_entity_pieces(self, layout);
    cut_functions(layout);

    uint64_t offset = SPIRV_HEADER_WORDS;
    for (spirv_section section = 0; section < SECTION_COUNT; section++) {
        layout->section_offsets[section] = offset;
        for (uint32_t i = 0; i < layout->pieces.count; i++) {
            layout->pieces.items[i].offsets[section] = offset;
            offset += layout->pieces.items[i].words[section];
        }
    }
    layout->section_offsets[SECTION_COUNT] = offset;
}

void spirv_layout_compute(worker *self, spirv_layout *layout, plait_module *module, summary_policy policy)
{
    *layout = (spirv_layout){0};
    spirv_contents_gather(self, &layout->contents, module, policy);
    place_entities(self, layout, complete_entry_points(self, &layout->contents));
    lay_out_pieces(self, layout);
}

void spirv_layout_of_function(spirv_layout *layout, const plait_body *function)
{
    *layout = (spirv_layout){.contents = {.module = function->module, .root = function->parent}};
    arena *memory = &layout->contents.memory;
    const spirv_summary *summary = spirv_fresh_summary(function, memory);
    VECTOR_PUSH(memory, &layout->contents.functions,
                (summarized_function){(plait_body *)function, summary,
                                      op_operand(function->parent, function->anchor, 0), summary->size,
                                      false});
    place_entities(NULL, layout, NULL);
    lay_out_pieces(NULL, layout);
}

void spirv_layout_release(spirv_layout *layout)
{
    spirv_contents_release(&layout->contents);
}
