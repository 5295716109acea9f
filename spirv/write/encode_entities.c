/* Cuts the placed entities into pieces and encodes those in parallel. The words are kept, so that what is
 * measured need not be encoded again. */
#include "spirv/write/layout.h"

enum {
    ENTITIES_IN_PIECE = 2048
};

/* A record that mentions something after it has an opcode of its own. */
static uint32_t record_opcode(const spirv_layout *layout, const placed_entity *placed, const entity *record)
{
    const plait_module *module = layout->contents.module;
    if (!spirv_environment_of(module)->has_forward_references ||
        !spirv_set_is_non_semantic(spirv_record_set(record)))
        return SpvOpExtInst;
    for (uint32_t i = 0; i < record->child_count; i++) {
        plait_ref child = record->children[i];
        if (ref_is_entity(child) && layout->ids.items[ref_index(child)] >= placed->id &&
            (placed->declaration.section != SECTION_TRAILER ||
             entity_at(module, child)->code != SpvOpFunction))
            return SpvOpExtInstWithForwardRefsKHR;
    }
    return SpvOpExtInst;
}

static spirv_form variable_form(const spirv_contents *contents, const entity *symbol,
                                spirv_declaration *declaration)
{
    plait_ref op = contents_definition(contents, entity_ref(symbol));
    const ir_node *node = node_at(contents->root, op);
    declaration->name = node->name;
    declaration->location = node->location;
    return (spirv_form){symbol->code,
                        symbol->type,
                        node->attributes,
                        op_operands(contents->root, op) + 1,
                        node->operand_count - 1,
                        true};
}

static void encode_placed(encoder *out, const spirv_layout *layout, const placed_entity *placed)
{
    spirv_declaration declaration = placed->declaration;
    if (UNLIKELY(declaration.section == SECTION_NAMES)) {
        put_names(out, declaration.name, placed->id);
        return;
    }
    const entity *known = entity_at(out->module, declaration.entity);
    spirv_form form = known->kind == ENTITY_SYMBOL ? variable_form(&layout->contents, known, &declaration)
                                                   : spirv_form_of(out->module, known, out->scratch);
    if (form.opcode == SpvOpExtInst)
        form.opcode = record_opcode(layout, placed, known);
    if (declaration.section == SECTION_GLOBALS &&
        (ref_is_entity(declaration.location) || out->location.parts[LOCATION_LINE]))
        put_location(out, &out->streams[SECTION_GLOBALS],
                     spirv_location_parts(out->module, declaration.location), 1U << LOCATION_LINE);
    put_form(out, &out->streams[declaration.section], &form, placed->id);
    if (declaration.name)
        put_names(out, declaration.name, placed->id);
    if (form.decorations)
        put_decorations(out, form.decorations, placed->id);
}

static void encode_entities(encoder *out, const spirv_layout *layout, const layout_piece *piece)
{
    for (uint32_t i = piece->begin; i < piece->end; i++)
        encode_placed(out, layout, &layout->placed.items[i]);
    put_location(out, &out->streams[SECTION_GLOBALS], (spirv_location){{0}}, 1U << LOCATION_LINE);
}

static uint64_t piece_weight(void *context, size_t index)
{
    const layout_piece *piece = &((const spirv_layout *)context)->pieces.items[index];
    return 2 * (uint64_t)(piece->end - piece->begin);
}

static void keep_encoding(layout_piece *piece, const encoder *out, arena *memory)
{
    size_t total = 0;
    for (spirv_section section = 0; section < SECTION_COUNT; section++)
        total += piece->words[section] = out->streams[section].count;
    uint32_t *words = ARENA_ARRAY(memory, uint32_t, total);
    piece->encoded = words;
    for (spirv_section section = 0; section < SECTION_COUNT; words += piece->words[section++])
        copy_bytes(words, out->streams[section].items, piece->words[section] * sizeof *words);
}

static void encode_pieces(worker *self, void *context, size_t begin, size_t end)
{
    spirv_layout *layout = context;
    arena own = {0}, *scratch = scratch_of(self, &own);
    arena_mark mark = arena_save(scratch);
    for (size_t i = begin; i < end; i++) {
        layout_piece *piece = &layout->pieces.items[i];
        encoder out = layout_encoder(layout, scratch);
        encode_entities(&out, layout, piece);
        keep_encoding(piece, &out, per_thread_get(&layout->contents.arenas, sizeof(arena)));
        piece->oversized_opcode = out.oversized_opcode;
        arena_restore(scratch, mark);
    }
    arena_free(&own);
}

void encode_entity_pieces(worker *self, spirv_layout *layout)
{
    for (uint32_t i = 0; i < layout->placed.count; i += ENTITIES_IN_PIECE)
        VECTOR_PUSH(&layout->contents.memory, &layout->pieces,
                    (layout_piece){.begin = i, .end = MIN(i + ENTITIES_IN_PIECE, layout->placed.count)});
    run_range(self, &(parallel_range){layout->pieces.count, piece_weight, encode_pieces, layout});
}
