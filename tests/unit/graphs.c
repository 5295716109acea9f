/* Loops, liveness and the call graph on random graphs, irreducible ones too, against their definitions. */
#include "analysis/call_graph.h"
#include "analysis/liveness.h"
#include "analysis/loops.h"
#include "plait/plait.h"
#include "tests/support/random.h"

#include <criterion/criterion.h>

enum {
    SEEDS = 200,
    NODES = 24
};

/* By node, the nodes that it leads to, as bits. */
typedef struct {
    uint32_t arcs[NODES];
} graph;

static const char preamble[] = "OpCapability Kernel\nOpCapability Addresses\nOpCapability Linkage\n"
                               "OpMemoryModel Physical64 OpenCL\n%void = OpTypeVoid\n%int = OpTypeInt 32 0\n"
                               "%zero = OpConstant %int 0\n%type = OpTypeFunction %void\n";

/* Mostly short steps forwards, as in real code. Nothing leads to node 0. */
static graph random_graph(uint64_t seed)
{
    random_source random = {seed, 0};
    graph result = {0};
    for (uint32_t from = 0; from < NODES; from++) {
        for (uint32_t count = 1 + random_below(&random, 2); count; count--) {
            uint32_t step = 1 + random_below(&random, 2);
            uint32_t to = random_below(&random, 6) ? from + step : from - random_below(&random, 5);
            result.arcs[from] |= to && to < NODES ? 1u << to : 0;
        }
    }
    return result;
}

/* What the nodes lead to, they included, without going on from `last`. */
static uint32_t closure(const graph *shape, uint32_t nodes, uint32_t last)
{
    for (uint32_t round = 0; round < NODES; round++)
        for (uint32_t from = 0; from < NODES; from++)
            nodes |= nodes >> from & 1 && from != last ? shape->arcs[from] : 0;
    return nodes;
}

static bool dominates(const graph *shape, uint32_t a, uint32_t b)
{
    return closure(shape, 1, NODES) >> b & 1 && (a == b || !(closure(shape, 1, a) >> b & 1));
}

static plait_module *read_text(plait_context *context, buffer *text)
{
    plait_diagnostics *diagnostics = plait_diagnostics_create();
    plait_module *module = plait_module_read(context, text->bytes, text->size, NULL, diagnostics);
    plait_diagnostics_destroy(diagnostics);
    buffer_free(text);
    cr_assert(module);
    return module;
}

/* Block i defines a value, from that of `used[i]` if that is another block, and then branches. */
static plait_module *as_blocks(plait_context *context, const graph *shape, const uint32_t *used)
{
    buffer text = {0};
    buffer_printf(&text, "%s%%f = OpFunction %%void None %%type\n", preamble);
    for (uint32_t from = 0; from < NODES; from++) {
        buffer_printf(&text, "%%b%u = OpLabel\n%%v%u = OpNot %%int ", from, from);
        buffer_printf(&text, used[from] == from ? "%%zero\n" : "%%v%u\n", used[from]);
        buffer_append_string(&text, shape->arcs[from] ? "OpSwitch %zero" : "OpReturn");
        for (uint32_t to = 0, count = 0; to < NODES; to++)
            if (shape->arcs[from] >> to & 1)
                buffer_printf(&text, count++ ? " 1 %%b%u" : " %%b%u", to);
        buffer_append_char(&text, '\n');
    }
    buffer_append_string(&text, "OpFunctionEnd\n");
    return read_text(context, &text);
}

static uint32_t count_loops_around(const graph *shape, uint32_t node)
{
    uint32_t depth = 0;
    for (uint32_t header = 0; header < NODES; header++) {
        bool is_inside = false;
        for (uint32_t latch = 0; latch < NODES; latch++)
            is_inside |=
                shape->arcs[latch] >> header & 1 && dominates(shape, header, latch) &&
                dominates(shape, header, node) &&
                (node == header || (latch != header && closure(shape, 1u << node, header) >> latch & 1));
        depth += is_inside;
    }
    return depth;
}

static bool is_live_on_entry(const graph *shape, const uint32_t *used, uint32_t value, uint32_t node)
{
    for (uint32_t user = 0; user < NODES; user++)
        if (user != value && used[user] == value && closure(shape, 1u << node, value) >> user & 1)
            return true;
    return false;
}

Test(graphs, loops_and_liveness_agree_with_paths)
{
    plait_context *context = plait_context_create(1);
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        graph shape = random_graph(seed);
        random_source random = {seed, 1000};
        uint32_t used[NODES];
        for (uint32_t node = 0; node < NODES; node++) {
            used[node] = random_below(&random, node + 1);
            used[node] = dominates(&shape, used[node], node) ? used[node] : node;
        }
        plait_module *module = as_blocks(context, &shape, used);
        const plait_body *body = module_root(module)->children[1];
        arena memory = {0};
        dominance tree = dominance_compute(body, &memory, &memory);
        loop_forest forest = loops_compute(body, &tree, &memory, &memory);
        liveness live = liveness_compute(body, &tree, &memory, &memory);
        plait_ref values[NODES];
        uint32_t count = 0;
        FOR_EACH_BLOCK(block, body, body->first_region)
            values[count++] = block_at(body, block)->first_op;
        bool agrees = count == NODES;
        for (uint32_t node = 0; agrees && node < NODES; node++) {
            agrees &=
                block_loop_depth(&forest, node_block(body, values[node])) == count_loops_around(&shape, node);
            for (uint32_t value = 0; value < NODES && dominates(&shape, 0, node); value++)
                agrees &= range_has(live.ranges[values[value]], live.points[values[node]]) ==
                          is_live_on_entry(&shape, used, value, node);
        }
        cr_assert(agrees, "seed %d", (int)seed);
        arena_free(&memory);
        plait_module_destroy(module);
    }
    plait_context_destroy(context);
}

static plait_module *as_functions(plait_context *context, const graph *shape)
{
    buffer text = {0};
    buffer_append_string(&text, preamble);
    for (uint32_t from = 0; from < NODES; from++) {
        buffer_printf(&text, "%%f%u = OpFunction %%void None %%type\n%%b%u = OpLabel\n", from, from);
        for (uint32_t to = 0; to < NODES; to++)
            if (shape->arcs[from] >> to & 1)
                buffer_printf(&text, "%%c%u_%u = OpFunctionCall %%void %%f%u\n", from, to, to);
        buffer_append_string(&text, "OpReturn\nOpFunctionEnd\n");
    }
    return read_text(context, &text);
}

Test(graphs, components_are_the_cycles_of_calls_with_callees_first)
{
    plait_context *context = plait_context_create(1);
    scheduler *pool = scheduler_create(1);
    worker *self = scheduler_enter(pool);
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        graph shape = random_graph(seed);
        plait_module *module = as_functions(context, &shape);
        arena memory = {0};
        const call_graph_function *functions =
            call_graph_compute(self, module_root(module), &memory).functions;
        bool agrees = true;
        for (uint32_t a = 0; a < NODES; a++) {
            uint32_t called = closure(&shape, shape.arcs[a], NODES);
            agrees &= functions[a].is_recursive == (called >> a & 1) && !functions[a].is_referenced;
            for (uint32_t b = 0; b < NODES; b++) {
                bool calls_back = closure(&shape, 1u << b, NODES) >> a & 1;
                if (called >> b & 1)
                    agrees &= calls_back ? functions[b].component == functions[a].component
                                         : functions[b].component < functions[a].component;
            }
        }
        cr_assert(agrees, "seed %d", (int)seed);
        arena_free(&memory);
        plait_module_destroy(module);
    }
    scheduler_leave(self);
    scheduler_destroy(pool);
    plait_context_destroy(context);
}
