/* Dominance, post-dominance and the SSA builder on random graphs, irreducible ones too, against their
 * definitions. */
#include "analysis/dominance.h"
#include "passes/ssa.h"
#include "tests/support/random.h"

#include <criterion/criterion.h>

enum {
    CODE_FUNCTION = CODE_FIRST_OP,
    CODE_JUMP,
    SEEDS = 300,
    MOST_BLOCKS = 14
};

static const plait_op_description descriptions[] = {
    COMMON_DESCRIPTIONS,
    [CODE_FUNCTION] = {.name = "function", .traits = PLAIT_TRAIT_ISOLATED},
    [CODE_JUMP] = {.name = "jump", .traits = PLAIT_TRAIT_TERMINATOR, .meaning = PLAIT_MEANING_SWITCH},
};

static void destroy_nothing(plait_module *module)
{
    (void)module;
}

static const format_interface format = {.name = "graph", .destroy = destroy_nothing};

static plait_body *random_graph(random_source *random)
{
    plait_module *module = module_create(&format, descriptions, COUNT_OF(descriptions), "graph", 0);
    plait_body *body = module_create_root(module, CODE_FUNCTION, 0, 0);
    plait_region region = body_append_region(body, 0);
    uint32_t count = 2 + random_below(random, MOST_BLOCKS - 1);
    for (uint32_t i = 0; i < count; i++)
        body_append_block(body, region);
    FOR_EACH_BLOCK(block, body, region) {
        plait_ref edges[3];
        op_state jump = {.code = CODE_JUMP, .operands = edges, .operand_count = random_below(random, 4)};
        for (uint32_t i = 0; i < jump.operand_count; i++)
            edges[i] = body_create_edge(body, 2 + random_below(random, count - 1));
        body_append_op(body, block, &jump);
    }
    return body;
}

/* The blocks that can be reached from one without entering another, as bits. Bit 0 says that an exit can. */
static uint32_t reach(const plait_body *body, plait_block from, plait_block avoided)
{
    uint32_t reached = from == avoided ? 0 : 1u << from;
    for (uint32_t round = 0; round <= MOST_BLOCKS; round++) {
        FOR_EACH_BLOCK(block, body, body->first_region) {
            uint32_t cursor = 0;
            for (plait_ref edge; reached >> block & 1 && (edge = block_next_edge(body, block, &cursor));)
                reached |= edge_target(body, edge) == avoided ? 0 : 1u << edge_target(body, edge);
            reached |= reached >> block & 1 && !cursor;
        }
    }
    return reached;
}

Test(dominance, agrees_with_reachability)
{
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        random_source random = {seed, 0};
        arena memory = {0};
        plait_body *body = random_graph(&random);
        dominance tree = dominance_compute(body, &memory, &memory);
        dominance post = post_dominance_compute(body, &memory, &memory);
        bool agrees = true;
        FOR_EACH_BLOCK(a, body, body->first_region) {
            FOR_EACH_BLOCK(b, body, body->first_region) {
                agrees &= block_dominates(&tree, a, b) == ((reach(body, 1, 0) & ~reach(body, 1, a)) >> b & 1);
                agrees &= block_dominates(&post, a, b) == (reach(body, b, 0) & ~reach(body, b, a) & 1);
            }
        }
        cr_assert(agrees, "seed %d", (int)seed);
        arena_free(&memory);
        module_destroy(body->module);
    }
}

/* Follows random edges, and returns whether each block's value on entry is the last one defined. */
static bool walk_sees_definitions(const plait_body *body, const plait_ref *defined, const plait_ref *at_start,
                                  plait_ref undefined, random_source *random)
{
    plait_ref held[2 * MOST_BLOCKS + 2] = {0}, last = undefined;
    for (plait_block block = 1, steps = 0; steps < 40; steps++) {
        if ((ref_is_local(at_start[block]) ? held[at_start[block]] : at_start[block]) != last)
            return false;
        last = defined[block] ? defined[block] : last;
        plait_ref jump = block_terminator(body, block);
        if (!op_operand_count(body, jump))
            break;
        plait_ref edge = op_operand(body, jump, random_below(random, op_operand_count(body, jump)));
        block = edge_target(body, edge);
        FOR_EACH_ARGUMENT(argument, body, block) {
            plait_ref value = edge_value(body, edge, argument);
            held[argument] = ref_is_local(value) ? held[value] : value;
        }
    }
    return true;
}

Test(dominance, ssa_values_are_the_last_definitions)
{
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        random_source random = {seed, 0};
        arena memory = {0};
        plait_body *body = random_graph(&random);
        dominance tree = dominance_compute(body, &memory, &memory);
        plait_rewriter rewriter = rewriter_for(body);
        ssa_builder *builder = ssa_create(&rewriter, &tree, &memory);
        plait_ref defined[MOST_BLOCKS + 1] = {0}, at_start[MOST_BLOCKS + 1] = {0};
        ssa_variable variable = {.undefined = ref_make(REF_IMMEDIATE, 0)};
        ssa_begin(builder, &variable);
        FOR_EACH_BLOCK(block, body, body->first_region)
            if (random_below(&random, 3) == 0)
                ssa_define(builder, block, defined[block] = ref_make(REF_IMMEDIATE, block));
        FOR_EACH_BLOCK(block, body, body->first_region)
            at_start[block] = ssa_value_at_start(builder, block);
        bool agrees = true;
        for (uint32_t walk = 0; walk < 20; walk++)
            agrees &= walk_sees_definitions(body, defined, at_start, variable.undefined, &random);
        cr_assert(agrees, "seed %d", (int)seed);
        arena_free(&memory);
        module_destroy(body->module);
    }
}
