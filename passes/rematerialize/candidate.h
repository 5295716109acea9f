/* One way to shorten a register's life: which of its uses get copies, and what each copy takes with it. */
#pragma once

#include "analysis/loops.h"
#include "passes/rematerialize/model.h"
#include "passes/rematerialize/rematerializer.h"

enum {
    MOST_COPIES = 12,
    MOST_PARTS = 24 /* the root, and all the operands that are looked at under it */
};

/* What is added to a body, or may be. */
typedef struct {
    int64_t operations;
    int64_t executions; /* operations weighted by their cost and by how often they are guessed to run */
} code_growth;

typedef struct {
    plait_ref user;
    uint32_t index;
    plait_ref op; /* at which the use happens */
    uint32_t point;
    uint32_t server; /* 0 for the register itself, or one more than the number of a copy */
} planned_use;

typedef struct {
    plait_ref value;
    enum {
        PART_LIVE,     /* at every copy, as things are */
        PART_EXTENDED, /* it will have to be */
        PART_COPIED
    } fate;
    bool dies; /* a copied one is then only moved */
} planned_part;

typedef struct {
    plait_rematerializer *mechanism;
    const loop_forest *loops;
    register_sizes *sizes;
    pressure_model model;
    live_interval *loop_extents; /* by loop, in points */
    plait_reuse_map reuse;

    /* The candidate last planned. */
    plait_register reg;
    bool only_moves;
    VECTOR(planned_use) uses;
    u32_vector served; /* room for the points of some of them */
    uint32_t copy_count;
    plait_ref positions[MOST_COPIES];
    uint32_t copy_points[MOST_COPIES];
    live_range new_ranges[MOST_COPIES + 1]; /* by server */
    live_range freed;
    planned_part parts[MOST_PARTS]; /* the root first */
    uint32_t part_count;
    code_growth growth;

    double benefit; /* registers saved, times the heat of its range */
} candidate_planner;

/* For the model as it is now. */
void planner_find_loop_extents(candidate_planner *self);

int64_t op_executions(const plait_body *body, const loop_forest *loops, plait_ref op, plait_block block);

/* False if it would save nothing. With `only_moves`, also if it would add anything. */
bool plan_candidate(candidate_planner *self, plait_register reg, bool only_moves);

/* Carries out what was just planned, unless the model says that it is no longer needed or would do harm. */
bool apply_candidate(candidate_planner *self);
