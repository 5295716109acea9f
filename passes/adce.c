/* Dead code elimination in which a branch is dead too unless something live depends on it (Cytron and others,
 * 1991). In structured control flow whole constructs go, loops among them, since a shader must end. Elsewhere
 * dependence comes from post-dominance and every loop stays. */
#include "ir/meaning.h"
#include "passes/cfg.h"
#include "passes/dead_code.h"
#include "passes/passes.h"
#include "passes/values.h"

typedef struct {
    plait_body *body;
    arena *scratch;
    const dominance *tree;
    live_marker marker;
    plait_block *skip_to; /* by block: where it goes if its branch is dead */
} dependences;

static live_fact branch_of(const dependences *self, plait_block block)
{
    return fact_live(&self->marker, block_terminator(self->body, block));
}

static bool has_choice(const plait_body *body, plait_block block)
{
    plait_meaning meaning = meaning_of(body, block_terminator(body, block));
    return meaning == PLAIT_MEANING_COND_BRANCH || meaning == PLAIT_MEANING_SWITCH;
}

static void depend_on_exits(dependences *self, plait_block header, plait_block exit)
{
    for (uint32_t i = 0; i < block_incoming_count(self->body, exit); i++)
        marker_imply(&self->marker, branch_of(self, header),
                     branch_of(self, block_predecessor(self->body, exit, i)));
}

static void find_structured_dependences(dependences *self)
{
    const plait_body *body = self->body;
    const construct_place *places = find_constructs(body, self->scratch).places;
    for (uint32_t place = 0; place < self->tree->count; place++) {
        plait_block block = self->tree->preorder[place], around = places[block].header;
        const ir_block *fields = block_at(body, block);
        if (around)
            marker_imply(&self->marker, fact_block(&self->marker, block), branch_of(self, around));
        if (fields->merge) {
            self->skip_to[block] = fields->merge;
            depend_on_exits(self, block, fields->merge);
        } else if (has_choice(body, block) && around) {
            marker_imply(&self->marker, branch_of(self, around), branch_of(self, block));
        } else if (has_choice(body, block)) {
            marker_assert(&self->marker, branch_of(self, block));
        }
        if (fields->continue_target) {
            marker_imply(&self->marker, fact_block(&self->marker, block), branch_of(self, block));
            depend_on_exits(self, block, fields->continue_target);
        }
        if (fields->merge && !block_is_reachable(self->tree, fields->merge))
            marker_assert(&self->marker, branch_of(self, block));
    }
}

/* Every block between a branch and its post-dominator depends on it. */
static void depend_on_branch(dependences *self, const dominance *post, plait_block block)
{
    plait_block join = self->skip_to[block] = post->nodes[block].parent;
    uint32_t cursor = 0;
    for (plait_ref edge; (edge = block_next_edge(self->body, block, &cursor));)
        for (plait_block at = edge_target(self->body, edge); at != join; at = post->nodes[at].parent)
            marker_imply(&self->marker, fact_block(&self->marker, at), branch_of(self, block));
}

static void find_free_dependences(dependences *self)
{
    const plait_body *body = self->body;
    dominance post = post_dominance_compute(body, self->scratch, self->scratch);
    for (uint32_t place = 0; place < self->tree->count; place++) {
        plait_block block = self->tree->preorder[place];
        bool must_stay =
            !post.nodes[block].parent || block_is_header(body, block) || block_parent_op(body, block);
        uint32_t cursor = 0;
        for (plait_ref edge; (edge = block_next_edge(body, block, &cursor));) {
            plait_block target = edge_target(body, edge);
            must_stay |= self->tree->nodes[target].enter <= place || !block_is_reachable(&post, target);
        }
        if (must_stay && block_terminator(body, block))
            marker_assert(&self->marker, branch_of(self, block));
        else if (has_choice(body, block))
            depend_on_branch(self, &post, block);
    }
}

static plait_pass_result run(plait_pass_state *state)
{
    plait_rewriter *rewriter = plait_pass_rewriter(state);
    plait_body *body = rewriter->body;
    arena *scratch = pass_scratch(state);
    if (!body_has_code(body))
        return PLAIT_UNCHANGED;
    if (body->edge_size.count <= 1) {
        eliminate_dead_code(rewriter, scratch);
        return pass_outcome_with_dominance(state);
    }
    const dominance *tree = plait_get_analysis(state, &dominance_analysis);
    cfg_remove_unreachable(rewriter, tree, scratch);
    dependences self = {body, scratch, tree, marker_create(body, true, scratch),
                        ARENA_ZEROED(scratch, plait_block, body_block_limit(body))};
    (body->module->format->is_structured(body->module) ? find_structured_dependences
                                                       : find_free_dependences)(&self);
    marker_run(&self.marker);
    u32_vector dead = {0};
    for (uint32_t place = 0; place < tree->count; place++)
        if (self.skip_to[tree->preorder[place]] &&
            !self.marker.holds[branch_of(&self, tree->preorder[place])])
            VECTOR_PUSH(scratch, &dead, tree->preorder[place]);
    marker_sweep(&self.marker, rewriter);
    for (uint32_t i = 0; i < dead.count; i++) {
        plait_block block = dead.items[i];
        cfg_set_branch(rewriter, block, block_terminator(body, block),
                       rewriter_create_edge(rewriter, self.skip_to[block]));
        rewriter_set_structure(rewriter, block, 0, 0);
    }
    if (!dead.count)
        return pass_outcome_with_dominance(state);
    cfg_remove_unreachable(rewriter, pass_renew_dominance(state), scratch);
    plait_preserve(state, &dominance_analysis);
    return PLAIT_CHANGED;
}

const plait_pass_info adce_pass = {
    .name = "adce",
    .summary = "Remove dead code, and the branches and loops that nothing live depends on",
    .each_body = true,
    .only_optimizes = true,
    .run = run,
};
