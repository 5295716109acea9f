/* Parses the ops of a module in parallel.
 *
 * The outline suggests where ops start. From each such cut a worker parses a run of whole ops, headers and
 * bodies alike, into a body of its own. The region's parser then goes through the text in order: where it
 * stands exactly at the start of a run it takes the run over, and whatever no run covers it parses itself. So
 * a wrong guess costs only time, and the first error in the source is the one reported. */
#include "mlir/reader/parser.h"
#include "mlir/reader/splice.h"

enum {
    BYTES_PER_WEIGHT = 32
};

typedef struct {
    uint32_t begin;
    uint32_t limit; /* where the next begins; it ends at the first op that starts there or later */
    uint32_t end;
    plait_body *ops; /* NULL if it failed */
} op_run;

typedef struct {
    const mlir_parser *owner;
    VECTOR(op_run) runs;
} run_plan;

static void plan_runs(const mlir_parser *parser, run_plan *plan)
{
    const source_outline *outline = &parser->reader->outline;
    int32_t depth = (int32_t)parser->region_depth;
    uint32_t begin = offset_of(parser, parser->at), slice = slice_at(outline, begin);
    if (slice + 1 == outline->slice_count || outline->slices[slice + 1].lowest_depth < depth)
        return;
    /* In the first slice the depth may have been lower before the region began. */
    if (depth && outline->slices[slice].lowest_depth < depth &&
        closes_before(parser->at, parser->text + outline->slices[slice + 1].begin))
        return;
    for (slice++; slice < outline->slice_count && outline->slices[slice].lowest_depth >= depth; slice++) {
        const source_slice *next = &outline->slices[slice];
        if (next->cut > begin && next->cut_depth == depth) {
            VECTOR_PUSH(parser->scratch, &plan->runs, (op_run){.begin = begin, .limit = next->cut});
            begin = next->cut;
        }
    }
    if (plan->runs.count)
        VECTOR_PUSH(
            parser->scratch, &plan->runs,
            (op_run){.begin = begin, .limit = outline->slices[MIN(slice + 1, outline->slice_count)].begin});
}

/* A run knows none of the region's values or blocks, so it stops before an op that defines one, and fails if
 * it uses one. */
static void parse_run(mlir_parser *parser, op_run *run)
{
    parser->at = parser->text + run->begin;
    plait_body *body = body_create(parser->module);
    body_scope outer_body = enter_body(parser, body);
    region_scope outer_region = enter_region(parser, body_append_region(body, 0));
    parser->region.block = body_append_block(body, parser->region.region);
    parser->entity_depth = 0;
    bool parsed = true;
    while (parsed && parser->at < parser->text + run->limit && *parser->at != '%' && !at_block_end(parser))
        parsed = parse_block_item(parser);
    run->end = offset_of(parser, parser->at);
    if (leave_body(parser, outer_body, leave_region(parser, outer_region, parsed)))
        run->ops = body;
    else
        body_destroy(body);
}

static void parse_runs(worker *self, void *context, size_t begin, size_t end)
{
    const run_plan *plan = context;
    const mlir_parser *owner = plan->owner;
    mlir_parser parser = parser_create(self, owner->reader, NULL);
    parser.default_dialect = owner->default_dialect;
    parser.region_depth = owner->region_depth;
    parser.forks_left = owner->forks_left - 1;
    for (size_t i = begin; i < end; i++)
        parse_run(&parser, &plan->runs.items[i]);
    parser_destroy(&parser);
}

static uint64_t run_weight(void *context, size_t index)
{
    const op_run *run = &((const run_plan *)context)->runs.items[index];
    return (run->limit - run->begin) / BYTES_PER_WEIGHT;
}

typedef VECTOR(plait_body *) body_vector;

static void take_over(mlir_parser *parser, body_vector *taken)
{
    splice_bodies(parser->self, parser->scope.body, parser->region.block, taken->items, taken->count);
    taken->count = 0;
}

static bool join_runs(mlir_parser *parser, const run_plan *plan)
{
    body_vector taken = {ARENA_ARRAY(parser->scratch, plait_body *, plan->runs.count), 0, plan->runs.count};
    for (uint32_t i = 0; i < plan->runs.count; i++) {
        const op_run *run = &plan->runs.items[i];
        while (offset_of(parser, parser->at) < run->begin && !at_block_end(parser)) {
            take_over(parser, &taken);
            if (!parse_block_item(parser))
                return false;
        }
        if (run->ops && offset_of(parser, parser->at) == run->begin) {
            taken.items[taken.count++] = run->ops;
            parser->at = parser->text + run->end;
        } else if (run->ops) {
            body_destroy(run->ops);
        }
    }
    take_over(parser, &taken);
    return true;
}

bool parse_block_items_in_runs(mlir_parser *parser)
{
    run_plan plan = {.owner = parser};
    if (parser->forks_left && !at_block_end(parser))
        plan_runs(parser, &plan);
    if (!plan.runs.count)
        return parse_block_items(parser);
    parallel_for(parser->self, &(parallel_range){plan.runs.count, run_weight, parse_runs, &plan});

    /* What failed in a run would fail again at every level of nesting. */
    uint32_t forks_left = parser->forks_left;
    parser->forks_left = forks_left / 4;
    bool parsed = join_runs(parser, &plan) && parse_block_items(parser);
    parser->forks_left = forks_left;
    return parsed;
}
