/* Scalar replacement of aggregates: splits a local into one local for each part that is accessed on its own,
 * and points each access straight at its part, ready for mem2reg. It goes by offsets, as LLVM's SROA does, so
 * casts and byte-wise indexing are no obstacle. */
#include "passes/memory/slices.h"
#include "passes/passes.h"

enum {
    STATISTIC_SPLIT
};

typedef struct {
    plait_rewriter *rewriter;
    plait_body *body;
    split_plan plan;
    u32_vector operands; /* a stack */
    bool was_refused;    /* an op that it needs, when it was too late to leave the local alone */
} splitter;

static plait_ref require(splitter *self, plait_ref built)
{
    self->was_refused |= !built;
    return built;
}

/* None if the piece holds the same bits as another type. */
static plait_ref pointer_to(splitter *self, int32_t offset, plait_ref type)
{
    const piece *holder = plan_piece_at(&self->plan, offset);
    part_path path;
    if (!find_part(&self->plan.aliases.layouts, holder->type, offset - holder->offset, type, &path))
        return 0;
    return build_part(self->rewriter, holder->local, PLAIT_MEANING_ACCESS_CHAIN, holder->local, &path, type);
}

static plait_ref read_part(splitter *self, plait_ref like, int32_t offset, plait_ref type);

static plait_ref read_elements(splitter *self, plait_ref like, int32_t offset, plait_ref type)
{
    uint32_t count = type_element_count(self->body->module, type);
    for (uint32_t i = 0; i < count; i++) {
        plait_ref element = type;
        int32_t start = offset;
        layout_enter(&self->plan.aliases.layouts, &element, i, &start);
        VECTOR_PUSH(self->plan.aliases.memory, &self->operands, read_part(self, like, start, element));
    }
    self->operands.count -= count;
    return build_op(self->rewriter, like, PLAIT_MEANING_CONSTRUCT, type,
                    self->operands.items + self->operands.count, count);
}

static plait_ref read_part(splitter *self, plait_ref like, int32_t offset, plait_ref type)
{
    if (plan_cuts(&self->plan, offset, type))
        return read_elements(self, like, offset, type);
    const piece *holder = plan_piece_at(&self->plan, offset);
    plait_ref pointer = pointer_to(self, offset, type);
    if (pointer)
        return BUILD(self->rewriter, holder->local, LOAD, type, pointer);
    plait_ref bits = BUILD(self->rewriter, holder->local, LOAD, holder->type, holder->local);
    return BUILD(self->rewriter, like, BITCAST, type, bits);
}

static void write_part(splitter *self, plait_ref like, int32_t offset, plait_ref value)
{
    plait_module *module = self->body->module;
    plait_ref type = value_type(self->body, value);
    if (!plan_cuts(&self->plan, offset, type)) {
        const piece *holder = plan_piece_at(&self->plan, offset);
        plait_ref pointer = pointer_to(self, offset, type);
        if (!pointer)
            value = BUILD(self->rewriter, like, BITCAST, holder->type, value);
        require(self,
                BUILD(self->rewriter, holder->local, STORE, 0, pointer ? pointer : holder->local, value));
        return;
    }
    for (uint32_t i = 0; i < type_element_count(module, type); i++) {
        plait_ref element_type = type;
        int32_t start = offset;
        layout_enter(&self->plan.aliases.layouts, &element_type, i, &start);
        plait_ref element = ref_is_entity(value) ? constant_element(module, value, i) : 0;
        if (!element)
            element = BUILD(self->rewriter, like, EXTRACT, element_type, value, literal_make(module, i));
        write_part(self, like, start, element);
    }
}

static void rewrite_copy(splitter *self, const slice *copy)
{
    copy_end end;
    plan_other_end(&self->plan, copy, &end);
    if (end.constant) {
        write_part(self, copy->op, copy->offset,
                   self->body->module->format->materialize(self->rewriter, copy->op, end.constant));
        return;
    }
    plait_ref other =
        build_part(self->rewriter, copy->op, PLAIT_MEANING_ACCESS_CHAIN, end.root, &end.path, copy->type);
    if (copy->kind == SLICE_READ)
        require(self, BUILD(self->rewriter, copy->op, STORE, 0, other,
                            read_part(self, copy->op, copy->offset, copy->type)));
    else
        write_part(self, copy->op, copy->offset, BUILD(self->rewriter, copy->op, LOAD, copy->type, other));
}

/* The chain keeps its indices from the first variable one on. */
static void rewrite_chain(splitter *self, const slice *part)
{
    arena *memory = self->plan.aliases.memory;
    VECTOR_PUSH(memory, &self->operands, require(self, pointer_to(self, part->offset, part->type)));
    for (uint32_t i = part->operand; i < op_operand_count(self->body, part->op); i++)
        VECTOR_PUSH(memory, &self->operands, op_operand(self->body, part->op, i));
    rewriter_set_operands(self->rewriter, part->op, self->operands.items, self->operands.count);
    self->operands.count = 0;
}

static void rewrite_access(splitter *self, const slice *part)
{
    plait_body *body = self->body;
    if (meaning_of(body, part->op) == PLAIT_MEANING_LOAD) {
        plait_ref value = require(self, read_part(self, part->op, part->offset, part->type));
        inherit_marks(self->rewriter, value, part->op);
        rewriter_replace(self->rewriter, part->op, value);
        return;
    }
    if (meaning_of(body, part->op) == PLAIT_MEANING_STORE)
        write_part(self, part->op, part->offset, op_value(body, part->op));
    else
        rewrite_copy(self, part);
    rewriter_erase(self->rewriter, part->op);
}

static void rewrite_slice(splitter *self, const slice *part)
{
    plait_body *body = self->body;
    const piece *holder = plan_piece_at(&self->plan, part->offset);
    plait_meaning meaning = meaning_of(body, part->op);
    bool stays = holder->local == self->plan.local;
    if (part->op == self->plan.local) {
        rewriter_insert_after(self->rewriter, part->op);
        if (!stays)
            write_part(self, part->op, 0, op_value(body, part->op));
        return;
    }
    /* A pointer that a block argument receives is made where the local is, which dominates every edge. */
    if (node_is_argument(body, part->op) || meaning == PLAIT_MEANING_LOCAL)
        rewriter_insert_after(self->rewriter, holder->local);
    else
        rewriter_insert_before(self->rewriter, part->op);
    if (part->kind == SLICE_KEPT)
        rewriter_set_operand(self->rewriter, part->op, part->operand,
                             require(self, pointer_to(self, part->offset, part->type)));
    else if (part->kind == SLICE_INDEXED)
        rewrite_chain(self, part);
    else if (stays && part->type == holder->type && !meaning_copies_memory(meaning))
        rewriter_set_operand(self->rewriter, part->op, op_description(body, part->op)->address,
                             holder->local);
    else
        rewrite_access(self, part);
}

static void rewrite_marker(splitter *self, plait_ref marker)
{
    split_plan *plan = &self->plan;
    const format_interface *format = self->body->module->format;
    if (!op_has(self->body, marker, PLAIT_TRAIT_DEBUG)) {
        rewriter_erase(self->rewriter, marker);
        return;
    }
    rewriter_insert_before(self->rewriter, marker);
    for (uint32_t i = 0; format->declare_part && i < plan->pieces.count; i++) {
        const piece *part = &plan->pieces.items[i];
        part_path path;
        if (part->local != plan->local &&
            find_part(&plan->aliases.layouts, plan->type, part->offset, part->type, &path))
            format->declare_part(self->rewriter, marker, part->local, path.indices, path.depth);
    }
}

static void split(splitter *self)
{
    split_plan *plan = &self->plan;
    rewriter_insert_before(self->rewriter, plan->local);
    for (uint32_t i = 0; i < plan->pieces.count; i++) {
        piece *part = &plan->pieces.items[i];
        if (part->local)
            continue;
        part->local = build_op(self->rewriter, plan->local, PLAIT_MEANING_LOCAL, part->type, NULL, 0);
        inherit_marks(self->rewriter, require(self, part->local), plan->local);
    }
    for (uint32_t i = 0; i < plan->slices.count && !self->was_refused; i++)
        rewrite_slice(self, &plan->slices.items[i]);
    if (self->was_refused)
        return;
    for (uint32_t i = 0; i < plan->markers.count; i++)
        rewrite_marker(self, plan->markers.items[i]);
    erase_unused_pointers(self->rewriter, &plan->pointers);
}

static plait_pass_result run(plait_pass_state *state)
{
    plait_body *body = plait_pass_anchor(state);
    splitter self = {.rewriter = plait_pass_rewriter(state), .body = body};
    self.plan = (split_plan){.state = state, .aliases = alias_begin(body, pass_scratch(state))};
    /* The pieces need no second look. */
    for (plait_ref node = 1, limit = body_node_limit(body); node < limit; node++) {
        if (meaning_of(body, node) != PLAIT_MEANING_LOCAL || !plan_split(&self.plan, node))
            continue;
        split(&self);
        if (self.was_refused) {
            plait_report(state, PLAIT_ERROR, node, "sroa: an access to this variable is not valid");
            return PLAIT_FAILED;
        }
        plait_count(state, STATISTIC_SPLIT, 1);
    }
    plait_preserve(state, &dominance_analysis);
    return pass_outcome(state);
}

static const plait_statistic_info statistics[] = {
    [STATISTIC_SPLIT] = {"split-locals", "Locals that were split or retyped"},
};

const plait_pass_info sroa_pass = {
    .name = "sroa",
    .summary = "Split aggregate locals into one local for each part",
    .each_body = true,
    .only_optimizes = true,
    .statistics = statistics,
    .statistic_count = COUNT_OF(statistics),
    .run = run,
};
