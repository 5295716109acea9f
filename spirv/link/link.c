/* The order of linking's steps, and the joining of the inputs' lists. */
#include "spirv/link/linker.h"

#include "passes/remap_module.h"
#include "spirv/requirements/requirements.h"

void link_report(spirv_linker *linker, plait_severity severity, const link_unit *unit, const char *format,
                 ...)
{
    va_list arguments;
    va_start(arguments, format);
    diagnose_with(linker->out, severity, unit ? &(source_place){.file = text_of(unit->file_name)} : NULL,
                  format, arguments);
    va_end(arguments);
}

spirv_linker *spirv_linker_create(plait_module *target, uint32_t input_count)
{
    spirv_linker *linker = memory_allocate(sizeof *linker);
    *linker =
        (spirv_linker){target, memory_zeroed(input_count, sizeof(link_unit)), .unit_count = input_count};
    return linker;
}

void spirv_linker_destroy(spirv_linker *linker)
{
    FOR_EACH_UNIT(unit, linker) {
        free(unit->file_name);
        free(unit->declared.items);
        free(unit->symbols.items);
    }
    free(linker->units);
    arena_free(&linker->memory);
    free(linker);
}

static void append_symbols(spirv_linker *linker, bool definitions)
{
    plait_body *root = module_root(linker->module);
    FOR_EACH_UNIT(unit, linker) {
        FOR_EACH_ITEM(symbol, &unit->symbols) {
            if (symbol->is_replaced || (symbol->body && body_entry(symbol->body)) != definitions)
                continue;
            symbol->state.operands = symbol->operands;
            plait_ref op = body_append_op(root, spirv_root_block(root), &symbol->state);
            if (symbol->body)
                body_adopt(root, op, symbol->body);
        }
    }
}

/* Forward declarations go first, since the pointer that one now names may come from an earlier input. */
static void append_declarations(spirv_linker *linker, bool forward)
{
    spirv_module *spirv = spirv_module_of(linker->module);
    FOR_EACH_UNIT(unit, linker)
        FOR_EACH_ITEM(declaration, &unit->declared)
            if (declaration->entity && (spirv_entity_code(linker->module, declaration->entity) ==
                                        SpvOpTypeForwardPointer) == forward)
                VECTOR_PUSH(NULL, &spirv->declared, *declaration);
}

/* Whether the declaration means something only together with those around it. */
static bool is_positional(const plait_module *module, const spirv_declaration *declaration, bool is_last)
{
    return declaration->section == SECTION_TRAILER ||
           spirv_entity_code(module, declaration->entity) == SpvOpSourceContinued ||
           (!is_last && spirv_entity_code(module, declaration[1].entity) == SpvOpSourceContinued);
}

/* The first of each stays, with the first name that any has. */
static void drop_repeated_declarations(spirv_linker *linker)
{
    plait_module *module = linker->module;
    spirv_module *spirv = spirv_module_of(module);
    spirv_declaration **firsts =
        ARENA_ZEROED(&linker->memory, spirv_declaration *, entity_index_limit(module));
    FOR_EACH_ITEM(declaration, &spirv->declared) {
        if (is_positional(module, declaration, declaration == &VECTOR_LAST(&spirv->declared)))
            continue;
        spirv_declaration **first = &firsts[ref_index(declaration->entity)];
        if (!*first)
            *first = declaration;
        else
            declaration->entity = 0;
        if (!(*first)->name)
            (*first)->name = declaration->name;
    }
    spirv_remove_blank_declarations(module);
}

static void join_inputs(worker *self, spirv_linker *linker)
{
    append_symbols(linker, false);
    append_symbols(linker, true);
    append_declarations(linker, true);
    append_declarations(linker, false);
    remap_module(self, NULL, &linker->remap);
    drop_repeated_declarations(linker);
    spirv_refresh(linker->module);
}

static bool needs_linkage(const plait_module *module)
{
    const plait_body *root = module_root(module);
    uint32_t linkage;
    FOR_EACH_OP(op, root, spirv_root_block(root))
        if (spirv_linkage(module, node_at(root, op)->attributes, &linkage, NULL))
            return true;
    FOR_EACH_ITEM(declaration, &spirv_module_of(module)->declared)
        if (declaration->section == SECTION_ENTRY_POINTS)
            return false;
    return true;
}

static void make_executable(spirv_linker *linker)
{
    link_drop_exports(linker);
    if (linker->options->allow_partial_linkage || needs_linkage(linker->module))
        return;
    spirv_features features = spirv_declared_features(linker->module);
    feature_remove(&features.capabilities, spirv_capability_index(SpvCapabilityLinkage));
    spirv_declare_features(linker->module, &features);
}

/* What an older input uses may be gone from the version that it has been given. */
static void check_raised_version(worker *self, spirv_linker *linker)
{
    uint32_t version = spirv_environment_of(linker->module)->version, lowest = version;
    FOR_EACH_UNIT(unit, linker)
        lowest = MIN(lowest, unit->version);
    if (lowest < version)
        spirv_check_removed_features(self, linker->module, linker->out);
}

bool spirv_linker_finish(worker *self, spirv_linker *linker, const plait_link_options *options,
                         plait_diagnostics *out)
{
    uint32_t errors = out->error_count;
    linker->options = options;
    linker->out = out;
    link_headers(linker);
    link_workgroup_sizes(linker);
    linker->remap = remap_begin(linker->module, linker->module, &linker->memory);
    link_types(linker);
    link_symbols(linker);
    if (out->error_count > errors)
        return false;

    free(linker->module->file_name);
    linker->module->file_name = memory_copy_text("<linked>", strlen("<linked>"));
    join_inputs(self, linker);
    link_mend_bodies(self, linker);
    if (!options->create_library)
        make_executable(linker);
    check_raised_version(self, linker);
    return out->error_count == errors;
}
