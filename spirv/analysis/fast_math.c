/* Gathers the execution modes that set floating-point defaults, by entry point and width. */
#include "spirv/analysis/analysis.h"

#include "ir/query.h"

/* An execution mode's children. */
enum {
    MODE_FUNCTION,
    MODE_KIND,
    MODE_SUBJECT, /* a width or a type */
    MODE_MASK
};

typedef struct {
    arena *memory;
    hash_map places; /* by function id and width, plus one */
    VECTOR(plait_spirv_fast_math_default) defaults;
} default_table;

static plait_spirv_fast_math_default *default_for(default_table *table, uint32_t function_id, uint32_t width)
{
    uint32_t *place = hash_map_at(table->memory, &table->places, (uint64_t)function_id << 32 | width);
    if (!*place) {
        VECTOR_PUSH(table->memory, &table->defaults,
                    (plait_spirv_fast_math_default){.function_id = function_id, .width = width});
        *place = table->defaults.count;
    }
    return &table->defaults.items[*place - 1];
}

static void add_mode(default_table *table, const plait_module *module, const entity *mode,
                     uint32_t function_id)
{
    uint32_t kind = spirv_word_of(module, mode->children[MODE_KIND]);
    uint64_t mask;
    if (kind == SpvExecutionModeContractionOff) {
        for (uint32_t width = 16; width <= 64; width *= 2)
            default_for(table, function_id, width)->contraction_off = true;
    } else if (kind == SpvExecutionModeSignedZeroInfNanPreserve) {
        default_for(table, function_id, spirv_word_of(module, mode->children[MODE_SUBJECT]))
            ->preserves_special_values = true;
    } else if (kind == SpvExecutionModeFPFastMathDefault &&
               entity_kind_of(module, mode->children[MODE_SUBJECT]) == TYPE_FLOAT &&
               constant_lane(module, mode->children[MODE_MASK], 0, &mask)) {
        plait_spirv_fast_math_default *entry =
            default_for(table, function_id, entity_at(module, mode->children[MODE_SUBJECT])->extent);
        entry->has_mask = true;
        entry->mask = (uint32_t)mask;
    }
}

void analyze_fast_math(owned_analysis *analysis, const spirv_layout *layout)
{
    const plait_module *module = layout->contents.module;
    default_table table = {.memory = &analysis->memory};
    for (uint32_t i = 0; i < layout->placed.count; i++) {
        const spirv_declaration *declaration = &layout->placed.items[i].declaration;
        if (declaration->section != SECTION_EXECUTION_MODES)
            continue;
        const entity *mode = entity_at(module, declaration->entity);
        uint32_t function_id = plait_spirv_id_of(&analysis->result, mode->children[MODE_FUNCTION]);
        if (function_id)
            add_mode(&table, module, mode, function_id);
    }
    analysis->result.fast_math_defaults = table.defaults.items;
    analysis->result.fast_math_default_count = table.defaults.count;
}
