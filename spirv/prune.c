/* Removes the functions, variables and declarations that nothing needs; names and decorations go with them.
 *
 * Marks from the roots through the functions' summaries. Debug information is marked afterwards and stops at
 * symbols, so it keeps no code and no resource alive. */
#include "spirv/roots.h"
#include "spirv/spirv.h"
#include "spirv/write/contents.h"

enum {
    OPTION_BINDINGS,
    OPTION_INTERFACE,
    OPTION_SPEC_CONSTANTS
};

enum {
    STATISTIC_SYMBOLS,
    STATISTIC_DECLARATIONS
};

typedef struct {
    spirv_contents contents;
    preservation preserved;
    arena *memory;
    bitset live; /* by entity index */
    u32_vector waiting;
    bool follows_symbols;
} marker;

static inline void mark(marker *self, plait_ref ref)
{
    if (!ref_is_entity(ref) || bitset_has(&self->live, ref_index(ref)))
        return;
    if (!self->follows_symbols && entity_at(self->contents.module, ref)->kind == ENTITY_SYMBOL)
        return;
    bitset_add(&self->live, ref_index(ref));
    VECTOR_PUSH(self->memory, &self->waiting, ref);
}

static void mark_all(marker *self, const plait_ref *refs, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        mark(self, refs[i]);
}

static void mark_definition(marker *self, plait_ref op)
{
    const plait_body *root = self->contents.root;
    const spirv_summary *summary = contents_summary(&self->contents, op);
    if (summary) {
        mark_all(self, summary->uses[USE_BY_CODE].items, summary->uses[USE_BY_CODE].count);
        return;
    }
    mark_all(self, op_operands(root, op), op_operand_count(root, op));
    mark(self, node_at(root, op)->attributes);
    mark(self, node_at(root, op)->location);
}

static void propagate(marker *self)
{
    while (self->waiting.count) {
        plait_ref ref = VECTOR_POP(&self->waiting);
        const entity *known = entity_at(self->contents.module, ref);
        mark(self, known->type);
        if (known->kind == ENTITY_SYMBOL) {
            mark_definition(self, contents_definition(&self->contents, ref));
        } else {
            mark(self, known->decorations);
            mark_all(self, known->children, known->child_count);
        }
    }
}

static bool is_live(const marker *self, plait_ref ref)
{
    return ref_is_entity(ref) && bitset_has(&self->live, ref_index(ref));
}

static void mark_declared_root(marker *self, const spirv_declaration *declaration)
{
    const entity *known = entity_at(self->contents.module, declaration->entity);
    if (declaration->section == SECTION_ENTRY_POINTS) {
        bitset_add(&self->live, ref_index(declaration->entity));
        mark_all(self, known->children, spirv_first_interface_variable(known));
    } else if (declaration->section == SECTION_GLOBALS) {
        if (known->decorations && entity_kind_is_constant(known->kind) &&
            spirv_constant_is_root(self->contents.module, known, self->preserved))
            mark(self, declaration->entity);
    } else if (known->code == SpvOpExtInst
                   ? !spirv_set_is_non_semantic(spirv_record_set(known))
                   : declaration->section == SECTION_TRAILER ||
                         !(spirv_core_instruction(known->code)->flags & SPIRV_HAS_RESULT)) {
        mark(self, declaration->entity);
    }
}

static void mark_code(marker *self)
{
    const spirv_module *spirv = spirv_module_of(self->contents.module);
    const plait_body *root = self->contents.root;
    self->follows_symbols = true;
    for (uint32_t i = 0; i < spirv->declared.count; i++)
        mark_declared_root(self, &spirv->declared.items[i]);
    FOR_EACH_OP(op, root, spirv_root_block(root))
        if (spirv_symbol_is_root(root, op, self->preserved))
            mark(self, op_operand(root, op, 0));
    propagate(self);
}

static bool mentions_dead_symbol(const marker *self, const entity *record)
{
    for (uint32_t i = 0; i < record->child_count; i++)
        if (entity_kind_of(self->contents.module, record->children[i]) == ENTITY_SYMBOL &&
            !is_live(self, record->children[i]))
            return true;
    return false;
}

/* Whether a record says something by itself, rather than being there for others to refer to. */
static bool stands_alone(const entity *record)
{
    if (!spirv_is_debug_record(record))
        return true;
    switch (spirv_record_number(record)) {
    case SpvShaderDebugCompilationUnit:
    case SpvShaderDebugGlobalVariable:
    case SpvShaderDebugMacroDef:
    case SpvShaderDebugMacroUndef:
    case SpvShaderDebugImportedEntity:
    case SpvShaderDebugSource:
    case SpvShaderDebugSourceContinued:
    case SpvShaderDebugBuildIdentifier:
    case SpvShaderDebugStoragePath:
    case SpvShaderDebugEntryPoint:
        return true;
    case SpvShaderDebugFunction: /* where it names its function, and so is the only link to it */
        return spirv_record_set(record) != SPIRV_SET_SHADER_DEBUG_INFO;
    default:
        return false;
    }
}

static void mark_debug_information(marker *self)
{
    const spirv_module *spirv = spirv_module_of(self->contents.module);
    self->follows_symbols = false;
    for (uint32_t i = 0; i < self->contents.functions.count; i++) {
        const spirv_summary *summary = self->contents.functions.items[i].summary;
        if (is_live(self, summary->made_from[0]))
            mark_all(self, summary->uses[USE_BY_DEBUG].items, summary->uses[USE_BY_DEBUG].count);
    }
    for (uint32_t i = 0; i < spirv->declared.count; i++) {
        const entity *known = entity_at(self->contents.module, spirv->declared.items[i].entity);
        if (known->code == SpvOpExtInst && stands_alone(known) && !mentions_dead_symbol(self, known))
            mark(self, spirv->declared.items[i].entity);
    }
    propagate(self);
    for (uint32_t i = 0; i < spirv->declared.count; i++)
        if (spirv->declared.items[i].location && is_live(self, spirv->declared.items[i].entity))
            mark(self, spirv->declared.items[i].location);
    propagate(self);
}

/* Keeps the first declaration of each live entity. An instruction without a result may say a thing twice. */
static uint32_t sweep_declarations(marker *self)
{
    spirv_module *spirv = spirv_module_of(self->contents.module);
    bitset seen = bitset_create(self->memory, self->live.size);
    uint32_t kept = 0, count = spirv->declared.count;
    for (uint32_t i = 0; i < count; i++) {
        spirv_declaration declaration = spirv->declared.items[i];
        bool is_needed = is_live(self, declaration.entity);
        if (!is_needed || !bitset_add(&seen, ref_index(declaration.entity))) {
            const entity *known = entity_at(self->contents.module, declaration.entity);
            is_needed =
                known->code == SpvOpTypeForwardPointer
                    ? is_live(self, known->children[0])
                    : is_needed && (known->code == SpvOpSource || known->code == SpvOpSourceContinued);
        }
        if (is_needed)
            spirv->declared.items[kept++] = declaration;
    }
    spirv->declared.count = kept;
    return count - kept;
}

static uint32_t sweep_symbols(const marker *self, plait_rewriter *rewriter)
{
    const plait_body *root = rewriter->body;
    uint32_t erased = 0;
    FOR_EACH_OP_SAFELY(op, root, spirv_root_block(root)) {
        if (is_live(self, op_operand(root, op, 0)))
            continue;
        rewriter_erase(rewriter, op);
        erased++;
    }
    return erased;
}

static plait_pass_result run(plait_pass_state *state)
{
    plait_module *module = plait_pass_anchor(state)->module;
    marker self = {.preserved = module_preservation(module), .memory = pass_scratch(state)};
    self.preserved.bindings |= plait_option_boolean(state, OPTION_BINDINGS);
    self.preserved.interface |= plait_option_boolean(state, OPTION_INTERFACE);
    self.preserved.spec_constants |= plait_option_boolean(state, OPTION_SPEC_CONSTANTS);
    spirv_contents_gather(pass_worker(state), &self.contents, module, SUMMARIES_CACHED);
    self.live = bitset_create(self.memory, entity_index_limit(module));
    mark_code(&self);
    mark_debug_information(&self);

    uint32_t declarations = sweep_declarations(&self),
             symbols = sweep_symbols(&self, plait_pass_rewriter(state));
    spirv_contents_release(&self.contents);
    plait_count(state, STATISTIC_SYMBOLS, symbols);
    plait_count(state, STATISTIC_DECLARATIONS, declarations);
    if (!declarations && !symbols)
        return PLAIT_UNCHANGED;
    spirv_refresh(module);
    return PLAIT_CHANGED;
}

static const plait_option_info options[] = {
    [OPTION_BINDINGS] = {"preserve-bindings", PLAIT_OPTION_BOOLEAN, "false",
                         "Keep variables that have a binding"},
    [OPTION_INTERFACE] = {"preserve-interface", PLAIT_OPTION_BOOLEAN, "false",
                          "Keep the variables that entry points list"},
    [OPTION_SPEC_CONSTANTS] = {"preserve-spec-constants", PLAIT_OPTION_BOOLEAN, "false",
                               "Keep constants that have a SpecId"},
};

static const plait_statistic_info statistics[] = {
    [STATISTIC_SYMBOLS] = {"symbols", "Functions and variables removed"},
    [STATISTIC_DECLARATIONS] = {"declarations", "Declarations removed"},
};

const plait_pass_info spirv_prune_pass = {
    .name = "spirv-prune",
    .summary = "Remove unused functions, variables, types, constants, strings and debug records",
    .anchor = "spirv.module",
    .only_optimizes = true,
    .options = options,
    .option_count = COUNT_OF(options),
    .statistics = statistics,
    .statistic_count = COUNT_OF(statistics),
    .run = run,
};
