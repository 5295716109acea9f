/* Lays a module out as the writer does, and copies what that tells into the public analysis. */
#include "spirv/analysis/analysis.h"

#include "runtime/check/checker.h"
#include "runtime/context.h"
#include "spirv/requirements/requirements.h"

_Static_assert((int)PLAIT_SPIRV_SECTION_COUNT == (int)SECTION_COUNT, "the public sections are the writer's");

typedef VECTOR(const char *) name_vector;

static const char section_names[SECTION_COUNT][20] = {
    "capabilities",    "extensions", "imports",   "memory_model", "image_addressing", "entry_points",
    "execution_modes", "sources",    "names",     "processes",    "aliasing",         "annotations",
    "globals",         "auxiliary",  "functions", "trailer"};

const char *analysis_keep_text(arena *memory, text_span text)
{
    if (!text.length)
        return "";
    char *copy = arena_allocate(memory, text.length + 1);
    memcpy(copy, text.bytes, text.length);
    copy[text.length] = '\0';
    return copy;
}

static void describe_sections(owned_analysis *analysis, const spirv_layout *layout)
{
    for (spirv_section kind = 0; kind < SECTION_COUNT; kind++) {
        plait_spirv_section *section = &analysis->result.sections[kind];
        *section = (plait_spirv_section){.name = section_names[kind],
                                         .offset = layout->section_offsets[kind],
                                         .word_count = layout->section_offsets[kind + 1] -
                                                       layout->section_offsets[kind]};
        section->words = (const uint32_t *)(const void *)analysis->binary.bytes + section->offset;
        for (size_t i = 0; i < section->word_count; i += instruction_length(section->words + i))
            section->instruction_count++;
    }
}

static plait_spirv_names name_features(arena *memory, const spirv_feature_set *set, bool are_capabilities)
{
    name_vector names = {0};
    FOR_EACH_FEATURE(index, set)
        VECTOR_PUSH(memory, &names,
                    are_capabilities ? spirv_enumerant_name(spirv_capability_at(index))
                                     : spirv_extension_name(index));
    return (plait_spirv_names){names.items, names.count};
}

static void describe_requirements(worker *self, owned_analysis *analysis, plait_module *module)
{
    spirv_requirements needed = spirv_module_requirements(self, module);
    spirv_features declared = spirv_declared_features(module);
    spirv_solution solution = spirv_solve(&needed, &declared, analysis->result.version);
    spirv_feature_set implied = capability_closure(solution.features.capabilities);
    FOR_EACH_FEATURE(index, &solution.features.capabilities)
        feature_remove(&implied, index);
    analysis->result.requirements =
        (plait_spirv_requirements){name_features(&analysis->memory, &solution.features.capabilities, true),
                                   name_features(&analysis->memory, &implied, true),
                                   name_features(&analysis->memory, &solution.features.extensions, false),
                                   solution.lowest_version, solution.highest_version};
}

static void describe_declarations(owned_analysis *analysis, const spirv_layout *layout)
{
    const spirv_contents *contents = &layout->contents;
    const plait_module *module = contents->module;
    plait_spirv_analysis *result = &analysis->result;
    arena *memory = &analysis->memory;
    name_vector source_extensions = {0};
    VECTOR(plait_spirv_import_info) imports = {0};
    VECTOR(plait_spirv_global_variable) variables = {0};
    bool has_source = false;
    for (uint32_t i = 0; i < layout->placed.count; i++) {
        plait_ref ref = layout->placed.items[i].declaration.entity, op = contents_definition(contents, ref);
        uint32_t id = layout->placed.items[i].id;
        const entity *declared = entity_at(module, ref);
        if (op) {
            const char *name = analysis_keep_text(memory, spirv_format.symbol(contents->root, op).name);
            VECTOR_PUSH(
                memory, &variables,
                (plait_spirv_global_variable){op, id, name, entity_at(module, declared->type)->extent});
        } else if (declared->code == SpvOpExtInstImport) {
            VECTOR_PUSH(
                memory, &imports,
                (plait_spirv_import_info){analysis_keep_text(memory, spirv_text_of(module, ref)), id});
        } else if (declared->code == SpvOpSourceExtension) {
            VECTOR_PUSH(memory, &source_extensions, analysis_keep_text(memory, spirv_text_of(module, ref)));
        } else if (declared->code == SpvOpSource && !has_source) {
            has_source = true;
            result->source_language = spirv_word_of(module, declared->children[0]);
            result->source_version = spirv_word_of(module, declared->children[1]);
        }
    }
    result->source_extensions = (plait_spirv_names){source_extensions.items, source_extensions.count};
    result->imports = imports.items;
    result->import_count = imports.count;
    result->variables = variables.items;
    result->variable_count = variables.count;
}

static plait_spirv_analysis *describe(worker *self, const spirv_layout *layout)
{
    plait_module *module = layout->contents.module;
    const spirv_environment *environment = spirv_environment_of(module);
    owned_analysis *analysis = memory_zeroed(1, sizeof *analysis);
    analysis->result = (plait_spirv_analysis){.version = environment->version,
                                              .id_bound = (uint32_t)layout->bound,
                                              .addressing_model = environment->addressing_model,
                                              .memory_model = environment->memory_model};
    analysis->ids = layout->ids;
    analysis->ids.items =
        arena_copy(&analysis->memory, layout->ids.items, layout->ids.count * sizeof(uint32_t));

    output_sink sink = {0};
    spirv_layout_write(self, layout, &sink);
    analysis->binary = sink.pending;
    describe_sections(analysis, layout);
    describe_requirements(self, analysis, module);
    describe_declarations(analysis, layout);
    analyze_functions(self, analysis, layout);
    analyze_fast_math(analysis, layout);
    return &analysis->result;
}

plait_spirv_analysis *spirv_analyze(worker *self, plait_module *module, plait_diagnostics *out)
{
    if (module->format != &spirv_format) {
        diagnose(out, PLAIT_ERROR, &(source_place){.file = text_of(module->file_name)},
                 "the module analysis is for SPIR-V, and this is %s", module->format->name);
        return NULL;
    }
    spirv_layout layout;
    spirv_layout_compute(self, &layout, module, SUMMARIES_CACHED);
    plait_spirv_analysis *analysis = spirv_layout_fits_format(&layout, out) ? describe(self, &layout) : NULL;
    spirv_layout_release(&layout);
    return analysis;
}

plait_spirv_analysis *plait_spirv_analyze(plait_context *context, plait_module *module,
                                          plait_diagnostics *diagnostics)
{
    note_module_read(module);
    worker *self = scheduler_enter(context->pool);
    plait_spirv_analysis *analysis = spirv_analyze(self, module, diagnostics);
    scheduler_leave(self);
    return analysis;
}

void plait_spirv_analysis_destroy(plait_spirv_analysis *analysis)
{
    owned_analysis *owned = (owned_analysis *)analysis;
    if (!owned)
        return;
    free_thread_arenas(&owned->arenas);
    arena_free(&owned->memory);
    buffer_free(&owned->binary);
    free(owned);
}

uint32_t plait_spirv_id_of(const plait_spirv_analysis *analysis, plait_ref shared)
{
    const u32_vector *ids = &((const owned_analysis *)analysis)->ids;
    return ref_is_entity(shared) && ref_index(shared) < ids->count ? ids->items[ref_index(shared)] : 0;
}
