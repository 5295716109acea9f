/* Follows paths backwards from each value's uses to its definition (Brandner et al., 2011), over segments. */
#include "analysis/liveness.h"

#include "analysis/block_order.h"
#include "analysis/call_graph.h"
#include "analysis/dataflow/successors.h"
#include "plait/rematerializer.h"

bool range_has(live_range range, uint32_t point)
{
    uint32_t low = 0;
    for (uint32_t high = range.count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (range.intervals[middle].end <= point)
            low = middle + 1;
        else
            high = middle;
    }
    return low < range.count && range.intervals[low].begin <= point;
}

live_start value_start(const liveness *live, const plait_body *body, plait_ref value)
{
    plait_ref definition = value_definition(body, value);
    if (node_is_argument(body, definition)) {
        uint32_t segment = live->first_segment[node_block(body, definition)];
        return (live_start){segment, live->segments[segment].begin};
    }
    uint32_t point = live->points[definition];
    uint32_t segment = live->segment_at[point];
    uint32_t next = op_first_region(body, definition) ? live->segments[segment].next : 0;
    return next ? (live_start){next, live->segments[next].begin} : (live_start){segment, point + 1};
}

/* Ranges. */

range_finder range_finder_create(const liveness *live, arena *scratch)
{
    return (range_finder){.live = live,
                          .scratch = scratch,
                          .stamps = ARENA_ZEROED(scratch, uint32_t, live->segment_count),
                          .merged = ARENA_ARRAY(scratch, live_interval, live->segment_count),
                          .spans = ARENA_ARRAY(scratch, live_interval, live->segment_count)};
}

static void reach(range_finder *self, uint32_t segment, uint32_t end)
{
    if (self->stamps[segment] == self->stamp) {
        self->spans[segment].end = MAX(self->spans[segment].end, end);
        return;
    }
    self->stamps[segment] = self->stamp;
    self->spans[segment] = (live_interval){self->live->segments[segment].begin, end};
    VECTOR_PUSH(self->scratch, &self->reached, segment);
}

static int compare_numbers(const void *a, const void *b)
{
    return (*(const uint32_t *)a > *(const uint32_t *)b) - (*(const uint32_t *)a < *(const uint32_t *)b);
}

/* They nearly always lie close together, and then a scan is quicker than a sort. */
static void sort_reached(range_finder *self)
{
    u32_vector *reached = &self->reached;
    uint32_t low = UINT32_MAX;
    uint32_t high = 0;
    for (uint32_t i = 0; i < reached->count; i++) {
        low = MIN(low, reached->items[i]);
        high = MAX(high, reached->items[i]);
    }
    if ((high - low) / 32 > reached->count) {
        qsort(reached->items, reached->count, sizeof(uint32_t), compare_numbers);
        return;
    }
    reached->count = 0;
    for (uint32_t segment = low; segment <= high; segment++)
        if (self->stamps[segment] == self->stamp)
            reached->items[reached->count++] = segment;
}

/* Spans end in the order of their segments, and may overlap. */
static live_range merge_spans(const range_finder *self, arena *memory)
{
    live_interval *merged = self->merged + self->live->segment_count;
    uint32_t count = 0;
    for (uint32_t i = self->reached.count; i-- > 0;) {
        live_interval span = self->spans[self->reached.items[i]];
        if (span.begin >= span.end)
            continue;
        if (count && span.end >= merged->begin) {
            merged->begin = MIN(merged->begin, span.begin);
        } else {
            *--merged = span;
            count++;
        }
    }
    return (live_range){arena_copy(memory, merged, count * sizeof *merged), count};
}

/* The earliest of the segment's gates that is not before `first`; the segment itself if there is none. */
static uint32_t earliest_gate(const live_segment *segments, uint32_t segment, uint32_t first)
{
    while (segments[segment].gate != segment && segments[segment].gate >= first)
        segment = segments[segment].far_gate >= first ? segments[segment].far_gate : segments[segment].gate;
    return segment;
}

static void reach_before(range_finder *self, uint32_t segment, live_start start)
{
    const live_segment *segments = self->live->segments;
    uint32_t gate = earliest_gate(segments, segment, start.segment);
    if (segment == start.segment) {
        self->spans[segment].begin = start.point;
    } else if (gate != segment) {
        self->spans[segment].begin = segments[gate].end;
        reach(self, gate, segments[gate].end);
    } else {
        for (uint32_t k = segments[segment].first_predecessor; k < segments[segment + 1].first_predecessor;
             k++)
            reach(self, self->live->predecessors[k], segments[self->live->predecessors[k]].end);
    }
}

live_range find_range(range_finder *self, live_start start, const uint32_t *uses, uint32_t count,
                      arena *memory)
{
    const liveness *live = self->live;
    uint32_t end = start.point;
    uint32_t local = 0;
    for (; local < count && live->segment_at[uses[local]] == start.segment; local++)
        end = MAX(end, uses[local] + 1);
    if (local == count) {
        live_interval only = {start.point, end};
        return (live_range){arena_copy(memory, &only, sizeof only), end > start.point};
    }
    self->stamp++;
    self->reached.count = 0;
    for (uint32_t i = 0; i < count; i++)
        reach(self, live->segment_at[uses[i]], uses[i] + 1);
    for (uint32_t i = 0; i < self->reached.count; i++)
        reach_before(self, self->reached.items[i], start);
    self->steps += count + self->reached.count;
    if (self->reached.count > 1)
        sort_reached(self);
    return merge_spans(self, memory);
}

/* Points and segments. */

/* A tree whose walk takes each region's blocks in structured order, which keeps a loop's blocks together. */
static dominance in_structured_order(const plait_body *body, const dominance *tree, arena *scratch)
{
    dominance ordered = *tree;
    ordered.nodes = arena_copy(scratch, tree->nodes, body_block_limit(body) * sizeof *tree->nodes);
    for (plait_region region = 1; region < body->region_size.count; region++) {
        plait_block entry = region_at(body, region)->first_block;
        if (!entry || !tree->nodes[entry].next)
            continue;
        arena_mark mark = arena_save(scratch);
        u32_vector order = structured_order(body, region, scratch);
        for (plait_block next = 0; order.count;) {
            plait_block block = VECTOR_POP(&order);
            ordered.nodes[block].next = next;
            next = block_is_reachable(tree, block) ? block : next;
        }
        arena_restore(scratch, mark);
    }
    return ordered;
}

static void number_points(liveness *live, const plait_body *body, const dominance *tree, arena *scratch)
{
    dominance ordered = in_structured_order(body, tree, scratch);
    uint32_t *last_segments = ARENA_ARRAY(scratch, uint32_t, body_block_limit(body));
    plait_block open_block = 0;
    for (plait_ref op = 0; (op = dominance_next_op(&ordered, body, op));) {
        if (op_has(body, op, PLAIT_TRAIT_DEBUG))
            continue;
        plait_block block = node_at(body, op)->parent;
        uint32_t point = live->points[op] = live->point_count++;
        if (block != open_block) {
            if (live->first_segment[block] == NO_POINT)
                live->first_segment[block] = live->segment_count;
            else
                live->segments[last_segments[block]].next = live->segment_count;
            last_segments[block] = live->segment_count;
            live->segments[live->segment_count++] = (live_segment){.block = block, .begin = point};
        }
        live->segments[live->segment_count - 1].end = point + 1;
        live->ops[point] = op;
        live->segment_at[point] = live->segment_count - 1;
        open_block = op_first_region(body, op) ? 0 : block;
    }
}

typedef struct {
    const liveness *live;
    const plait_body *body;
    arena *scratch;
    u32_vector from, to;
} arc_list;

static void add_arc(arc_list *arcs, uint32_t from, uint32_t to)
{
    if (to == NO_POINT)
        return;
    VECTOR_PUSH(arcs->scratch, &arcs->from, from);
    VECTOR_PUSH(arcs->scratch, &arcs->to, to);
}

static void add_arcs_into_regions(arc_list *arcs, uint32_t from, plait_ref op)
{
    FOR_EACH_REGION(region, arcs->body, op_first_region(arcs->body, op))
        add_arc(arcs, from, arcs->live->first_segment[region_at(arcs->body, region)->first_block]);
}

/* Returns whether anything follows the op in its block. */
static bool add_arc_past(arc_list *arcs, uint32_t from, plait_ref op)
{
    uint32_t next = arcs->live->segments[arcs->live->segment_at[arcs->live->points[op]]].next;
    if (next)
        add_arc(arcs, from, next);
    return next != 0;
}

static void add_arcs_from(arc_list *arcs, uint32_t segment)
{
    const plait_body *body = arcs->body;
    plait_ref last = arcs->live->ops[arcs->live->segments[segment].end - 1];
    plait_block block = node_block(body, last);
    add_arcs_into_regions(arcs, segment, last);
    if (add_arc_past(arcs, segment, last))
        return;
    uint32_t cursor = 0;
    bool branches = false;
    for (plait_ref edge; (edge = block_next_edge(body, block, &cursor)); branches = true)
        add_arc(arcs, segment, arcs->live->first_segment[edge_target(body, edge)]);
    plait_ref holder = block_parent_op(body, block);
    if (branches || !holder)
        return;
    add_arc_past(arcs, segment, holder);
    if (may_repeat_regions(body, holder))
        add_arcs_into_regions(arcs, segment, holder);
}

static void link_segments(liveness *live, const plait_body *body, arena *memory, arena *scratch)
{
    arc_list arcs = {live, body, .scratch = scratch};
    for (uint32_t segment = 0; segment < live->segment_count; segment++)
        add_arcs_from(&arcs, segment);
    index_lists lists =
        index_lists_group(arcs.to.items, arcs.from.items, arcs.to.count, live->segment_count, memory);
    live->predecessors = lists.items;
    for (uint32_t segment = 0; segment <= live->segment_count; segment++)
        live->segments[segment].first_predecessor = lists.first[segment];
}

/* Searches backwards, over at most 64 segments, until all that it has met follow one of them without a gap.
 */
static uint32_t find_gate(const liveness *live, uint32_t segment)
{
    uint64_t met = 0; /* bit i stands for the segment i + 1 before this one */
    uint64_t searched = 0;
    for (uint32_t at = segment;;) {
        for (uint32_t k = live->segments[at].first_predecessor; k < live->segments[at + 1].first_predecessor;
             k++) {
            uint32_t distance = segment - 1 - live->predecessors[k];
            if (distance >= 64)
                return segment;
            met |= UINT64_C(1) << distance;
        }
        uint64_t open = met & ~searched;
        if (!open)
            return segment;
        uint32_t nearest = (uint32_t)__builtin_ctzll(open);
        if (met == UINT64_MAX >> (63 - nearest))
            return segment - 1 - nearest;
        searched |= UINT64_C(1) << nearest;
        at = segment - 1 - nearest;
    }
}

static void find_gates(liveness *live)
{
    live_segment *segments = live->segments;
    for (uint32_t i = 0; i < live->segment_count; i++) {
        segments[i].gate = segments[i].far_gate = find_gate(live, i);
        if (segments[i].gate == i)
            continue;
        const live_segment *gate = &segments[segments[i].gate];
        const live_segment *far = &segments[gate->far_gate];
        segments[i].gate_depth = gate->gate_depth + 1;
        if (gate->gate_depth - far->gate_depth == far->gate_depth - segments[far->far_gate].gate_depth)
            segments[i].far_gate = far->far_gate;
    }
}

static void find_ranges(liveness *live, const plait_body *body, arena *memory, arena *scratch)
{
    uint32_t *values = ARENA_ARRAY(scratch, uint32_t, body->operand_size.count);
    uint32_t *points = ARENA_ARRAY(scratch, uint32_t, body->operand_size.count);
    uint32_t count = 0;
    FOR_EACH_NODE(user, body) {
        for (uint32_t i = 0; i < op_operand_count(body, user); i++) {
            values[count] = op_operand(body, user, i);
            if (!ref_is_local(values[count]))
                continue;
            points[count] = live->points[using_op(body, user, i)];
            count += points[count] != NO_POINT;
        }
    }
    index_lists uses = index_lists_group(values, points, count, live->node_limit, scratch);
    range_finder finder = range_finder_create(live, scratch);
    for (plait_ref value = 1; value < live->node_limit; value++) {
        uint32_t use_count = uses.first[value + 1] - uses.first[value];
        if (use_count && !op_has(body, value, PLAIT_TRAIT_DEBUG))
            live->ranges[value] = find_range(&finder, value_start(live, body, value),
                                             uses.items + uses.first[value], use_count, memory);
    }
}

static uint32_t *no_points(arena *memory, uint32_t count)
{
    return memset(ARENA_ARRAY(memory, uint32_t, count), 0xff, count * sizeof(uint32_t));
}

liveness liveness_compute(const plait_body *body, const dominance *tree, arena *memory, arena *scratch)
{
    uint32_t limit = body_node_limit(body);
    liveness live = {
        .ops = ARENA_ARRAY(memory, plait_ref, body_weight(body)),
        .segment_at = ARENA_ARRAY(memory, uint32_t, body_weight(body)),
        .points = no_points(memory, limit),
        .segments = ARENA_ARRAY(memory, live_segment, body_block_limit(body) + body->region_size.count),
        .first_segment = no_points(memory, body_block_limit(body)),
        .ranges = ARENA_ZEROED(memory, live_range, limit),
        .node_limit = limit,
    };
    arena_mark mark = arena_save(scratch);
    number_points(&live, body, tree, scratch);
    link_segments(&live, body, memory, scratch);
    find_gates(&live);
    find_ranges(&live, body, memory, scratch);
    if (memory != scratch)
        arena_restore(scratch, mark);
    return live;
}

static const void *compute(plait_analysis_state *state)
{
    const dominance *tree = plait_analysis_require(state, &dominance_analysis);
    liveness *live = plait_analysis_allocate(state, sizeof *live);
    *live =
        liveness_compute(plait_analysis_anchor(state), tree, analysis_memory(state), analysis_scratch(state));
    return live;
}

const plait_analysis_info liveness_analysis = {.name = "liveness", .compute = compute};

bool plait_is_live_before(plait_pass_state *state, plait_ref value, plait_ref op)
{
    const liveness *live = plait_get_analysis(state, &liveness_analysis);
    return value < live->node_limit && op < live->node_limit &&
           range_has(live->ranges[value], live->points[op]);
}
