/* Removes the functions, variables and declarations that nothing needs; names and decorations go with them.
 *
 * Marks from the roots through the functions' summaries, in parallel. Debug information is marked afterwards
 * and stops at symbols, so it keeps no code and no resource alive. */
#include "spirv/passes/passes.h"
#include "spirv/roots.h"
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

/* What the sweep must know about a declaration, found out in parallel. */
typedef enum {
    KEPT_IF_LIVE,
    KEPT_IF_REPEATED_TOO, /* source text may say a thing twice */
    KEPT_WITH_POINTER,    /* OpTypeForwardPointer */
    KEPT_WITH_SUBJECT     /* a record that stands alone */
} keeping;

typedef struct {
    spirv_contents contents;
    preservation preserved;
    _Atomic bool *live; /* by entity index; publishes nothing, and is read for good only after a join */
    uint8_t *keepings;  /* by declaration */
    bool follows_symbols;
} liveness;

/* One task's search. Two that meet may both go on for a step, which does no harm. */
typedef struct {
    const liveness *shared;
    const plait_module *module;
    arena *scratch;
    u32_vector waiting;
} marker;

static inline bool is_live(const liveness *self, plait_ref ref)
{
    return ref_is_entity(ref) && atomic_load_explicit(&self->live[ref_index(ref)], memory_order_relaxed);
}

static inline void set_live(const liveness *self, plait_ref ref)
{
    atomic_store_explicit(&self->live[ref_index(ref)], true, memory_order_relaxed);
}

static inline void mark(marker *self, plait_ref ref)
{
    if (!ref_is_entity(ref) || is_live(self->shared, ref) ||
        (!self->shared->follows_symbols && entity_at(self->module, ref)->kind == ENTITY_SYMBOL))
        return;
    set_live(self->shared, ref);
    VECTOR_PUSH(self->scratch, &self->waiting, ref);
}

static void mark_all(marker *self, const plait_ref *refs, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        mark(self, refs[i]);
}

static void mark_definition(marker *self, plait_ref op)
{
    const plait_body *root = self->shared->contents.root;
    const spirv_summary *summary = contents_summary(&self->shared->contents, op);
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
        const entity *known = entity_at(self->module, ref);
        mark(self, known->type);
        if (known->kind == ENTITY_SYMBOL) {
            mark_definition(self, contents_definition(&self->shared->contents, ref));
        } else {
            mark(self, known->decorations);
            mark_all(self, known->children, known->child_count);
        }
    }
}

typedef void root_marker(marker *self, size_t index);

typedef struct {
    const liveness *shared;
    root_marker *mark_root;
} marking;

static void mark_range(worker *thread, void *context, size_t begin, size_t end)
{
    const marking *work = context;
    marker self = {work->shared, work->shared->contents.module, worker_scratch(thread), {0}};
    for (size_t i = begin; i < end; i++) {
        work->mark_root(&self, i);
        propagate(&self);
    }
}

static void mark_each(worker *thread, const liveness *self, size_t count, root_marker *mark_root)
{
    parallel_for(thread, &(parallel_range){count, .run = mark_range, .context = &(marking){self, mark_root}});
}

/* Roots. */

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

static keeping keeping_of(const entity *known)
{
    if (known->code == SpvOpTypeForwardPointer)
        return KEPT_WITH_POINTER;
    if (known->code == SpvOpSource || known->code == SpvOpSourceContinued)
        return KEPT_IF_REPEATED_TOO;
    return known->code == SpvOpExtInst && stands_alone(known) ? KEPT_WITH_SUBJECT : KEPT_IF_LIVE;
}

static bool is_needed_by_itself(const liveness *self, const entity *known, uint32_t section)
{
    if (section == SECTION_GLOBALS)
        return known->decorations && entity_kind_is_constant(known->kind) &&
               spirv_constant_is_root(self->contents.module, known, self->preserved);
    if (known->code == SpvOpExtInst)
        return !spirv_set_is_non_semantic(spirv_record_set(known));
    return section == SECTION_TRAILER || !(spirv_core_instruction(known->code)->flags & SPIRV_HAS_RESULT);
}

static void mark_declared_root(marker *self, size_t index)
{
    const spirv_declaration *declaration = &spirv_module_of(self->module)->declared.items[index];
    const entity *known = entity_at(self->module, declaration->entity);
    self->shared->keepings[index] = (uint8_t)keeping_of(known);
    if (declaration->section == SECTION_ENTRY_POINTS) {
        set_live(self->shared, declaration->entity);
        mark_all(self, known->children, spirv_first_interface_variable(known));
    } else if (is_needed_by_itself(self->shared, known, declaration->section)) {
        mark(self, declaration->entity);
    }
}

static void mark_root_symbol(marker *self, size_t op)
{
    const plait_body *root = self->shared->contents.root;
    if (node_is_op(root, (plait_ref)op) && spirv_symbol_is_root(root, (plait_ref)op, self->shared->preserved))
        mark(self, op_operand(root, (plait_ref)op, 0));
}

static void mark_debug_uses(marker *self, size_t index)
{
    const summarized_function *function = &self->shared->contents.functions.items[index];
    if (is_live(self->shared, function->symbol))
        mark_all(self, function->summary->uses[USE_BY_DEBUG].items,
                 function->summary->uses[USE_BY_DEBUG].count);
}

static void mark_record_with_subject(marker *self, size_t index)
{
    if (self->shared->keepings[index] != KEPT_WITH_SUBJECT)
        return;
    const entity *record =
        entity_at(self->module, spirv_module_of(self->module)->declared.items[index].entity);
    for (uint32_t i = 0; i < record->child_count; i++)
        if (entity_kind_of(self->module, record->children[i]) == ENTITY_SYMBOL &&
            !is_live(self->shared, record->children[i]))
            return;
    mark(self, entity_ref(record));
}

static void mark_location(marker *self, size_t index)
{
    const spirv_declaration *declaration = &spirv_module_of(self->module)->declared.items[index];
    if (declaration->location && is_live(self->shared, declaration->entity))
        mark(self, declaration->location);
}

static void mark_live(worker *thread, liveness *self)
{
    uint32_t declarations = spirv_module_of(self->contents.module)->declared.count;
    self->follows_symbols = true;
    mark_each(thread, self, body_node_limit(self->contents.root), mark_root_symbol);
    mark_each(thread, self, declarations, mark_declared_root);
    self->follows_symbols = false;
    mark_each(thread, self, self->contents.functions.count, mark_debug_uses);
    mark_each(thread, self, declarations, mark_record_with_subject);
    mark_each(thread, self, declarations, mark_location);
}

/* Sweeping. */

/* Keeps the first declaration of each live entity. */
static uint32_t sweep_declarations(const liveness *self, arena *scratch)
{
    const plait_module *module = self->contents.module;
    spirv_module *spirv = spirv_module_of(module);
    bitset seen = bitset_create(scratch, entity_index_limit(module));
    uint32_t kept = 0, count = spirv->declared.count;
    for (uint32_t i = 0; i < count; i++) {
        spirv_declaration declaration = spirv->declared.items[i];
        plait_ref subject = self->keepings[i] == KEPT_WITH_POINTER
                                ? entity_at(module, declaration.entity)->children[0]
                                : declaration.entity;
        if (is_live(self, subject) &&
            (bitset_add(&seen, ref_index(declaration.entity)) || self->keepings[i] == KEPT_IF_REPEATED_TOO))
            spirv->declared.items[kept++] = declaration;
    }
    spirv->declared.count = kept;
    return count - kept;
}

static uint32_t sweep_symbols(const liveness *self, plait_rewriter *rewriter)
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
    arena *scratch = pass_scratch(state);
    liveness self = {.preserved = module_preservation(module)};
    self.preserved.bindings |= plait_option_boolean(state, OPTION_BINDINGS);
    self.preserved.interface |= plait_option_boolean(state, OPTION_INTERFACE);
    self.preserved.spec_constants |= plait_option_boolean(state, OPTION_SPEC_CONSTANTS);
    spirv_contents_gather(pass_worker(state), &self.contents, module, SUMMARIES_CACHED);
    self.live = ARENA_ZEROED(scratch, _Atomic bool, entity_index_limit(module));
    self.keepings = ARENA_ARRAY(scratch, uint8_t, spirv_module_of(module)->declared.count);
    mark_live(pass_worker(state), &self);

    uint32_t declarations = sweep_declarations(&self, scratch);
    uint32_t symbols = sweep_symbols(&self, plait_pass_rewriter(state));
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
