/* A running estimate of a body's pressure while values are rematerialized, exact at first.
 *
 * Each point has two slots, before and after the copies that are put there, and ranges here count slots. */
#pragma once

#include "analysis/pressure.h"

enum {
    HIGHEST_MODELLED_PEAK = 1 << 28
};

typedef struct {
    const plait_body *body;
    arena *memory;
    const liveness *live;
    range_finder finder;
    u32_vector points;         /* by op, copies included */
    VECTOR(live_range) ranges; /* by value; one without intervals is still as `live` has it */

    int64_t goal;
    uint64_t *heat; /* by point: the pressure above the goal at first, summed over the points before it */

    /* A segment tree over slots: a node holds what was added to all its slots, and their maximum. */
    int32_t *added, *maxima;
    uint32_t leaf_count;
} pressure_model;

pressure_model model_create(const plait_body *body, const liveness *live, const register_pressure *pressure,
                            int64_t goal, arena *memory);

static inline uint32_t slot_before_copies(uint32_t point)
{
    return 2 * point;
}

live_range model_range(pressure_model *self, plait_ref value);
void model_set_range(pressure_model *self, plait_ref value, live_range range);

bool is_live_before_copies(const pressure_model *self, plait_ref value, uint32_t point);

/* Takes note of a new op before the one at `point`. */
void model_place_copy(pressure_model *self, plait_ref op, uint32_t point);

/* The range that a value would have if ops at these points were its users. */
live_range range_for_uses(pressure_model *self, plait_ref value, const uint32_t *uses, uint32_t count);

/* The same, for a copy at the first of the points. */
live_range range_of_copy(pressure_model *self, const uint32_t *uses, uint32_t count);

/* What a value's range gains if copies at these points use it. */
live_range range_extension(pressure_model *self, plait_ref value, const uint32_t *copies, uint32_t count);

live_range range_without(live_range range, live_range removed, arena *memory);

/* Of two ranges that do not overlap. */
live_range range_union(live_range a, live_range b, arena *memory);

/* Of the points from `begin` up to `end`. */
static inline uint64_t heat_between(const pressure_model *self, uint32_t begin, uint32_t end)
{
    return begin < end ? self->heat[end] - self->heat[begin] : 0;
}

uint64_t range_heat(const pressure_model *self, live_range range);

/* A quick first test: false if the value is live at no hot point but that of its last use. */
bool is_kept_while_hot(const pressure_model *self, plait_ref value);

void model_add(pressure_model *self, live_range range, int64_t registers);

/* 0 for an empty range. */
int64_t model_peak(const pressure_model *self, live_range range);
