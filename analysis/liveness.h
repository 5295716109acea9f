/* Where each value of a body is live.
 *
 * A point is the moment before a reachable op. Points are numbered so that a block follows its dominators and
 * an op's regions follow the op. A value is live at a point if a path from there reaches a use of it and not
 * its definition. A block argument's operands are used by the terminators that pass them; debug markers use
 * nothing and have no points. The regions of an op that is not known to run them at most once may repeat. */
#pragma once

#include "analysis/dominance.h"
#include "support/vector.h"

/* The points from `begin` up to `end`. */
typedef struct {
    uint32_t begin, end;
} live_interval;

/* In order, and none touches the next. */
typedef struct {
    const live_interval *intervals;
    uint32_t count;
} live_range;

/* A run of points in one block that control enters only at the top: it ends with the block or with an op that
 * has regions. */
typedef struct {
    plait_block block;
    uint32_t begin, end;
    uint32_t next;              /* in the same block; 0 for none */
    uint32_t first_predecessor; /* its list ends where the next segment's begins */
    /* An earlier segment that is the only way here, if all segments in between lead here too: whatever is
     * live here and defined before is live in all of them. Otherwise this segment itself. `far_gate` is some
     * gate's gate, as in a skew-binary list (Myers, 1983), and `gate_depth` counts the gates. */
    uint32_t gate, far_gate, gate_depth;
} live_segment;

/* Where a value starts to be live. `point` may be the segment's end. */
typedef struct {
    uint32_t segment;
    uint32_t point;
} live_start;

#define NO_POINT UINT32_MAX

typedef struct {
    uint32_t point_count;
    plait_ref *ops;       /* by point */
    uint32_t *segment_at; /* by point */
    uint32_t *points;     /* by op; NO_POINT if it has none */

    live_segment *segments;
    uint32_t segment_count;
    const uint32_t *predecessors;
    uint32_t *first_segment; /* by block; NO_POINT if it has no points */

    live_range *ranges; /* by value */
    uint32_t node_limit;
} liveness;

/* The result goes in `memory`; `scratch` may be the same arena. A value takes time in the number of segments
 * that it is live in, but for runs of them with one way in and out, which are passed in one step. */
liveness liveness_compute(const plait_body *body, const dominance *tree, arena *memory, arena *scratch);

/* Gives a `liveness`. */
extern const plait_analysis_info liveness_analysis;

bool range_has(live_range range, uint32_t point);

/* For a value whose definition has a point, or is an argument of a block that has one. */
live_start value_start(const liveness *live, const plait_body *body, plait_ref value);

/* The op at which a use happens: its user, or the terminator that passes it to a block argument. */
static inline plait_ref using_op(const plait_body *body, plait_ref user, uint32_t index)
{
    if (!node_is_argument(body, user))
        return user;
    return edge_at(body, block_incoming(body, node_block(body, user), index))->op;
}

/* Finds ranges, for real values or for supposed ones. */
typedef struct {
    const liveness *live;
    arena *scratch;
    uint32_t *stamps; /* by segment: the search that set its span */
    live_interval *spans;
    live_interval *merged; /* room for as many */
    uint32_t stamp;
    u32_vector reached;
    uint64_t steps; /* a measure of the work done so far */
} range_finder;

range_finder range_finder_create(const liveness *live, arena *scratch);

/* The range of a value with this start and uses at these points, in `memory`. */
live_range find_range(range_finder *self, live_start start, const uint32_t *uses, uint32_t count,
                      arena *memory);
