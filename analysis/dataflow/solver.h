/* The solver's work list and states, and what built-in analyses have beyond the public API.
 *
 * States lie in slots. Each op is a task, run once in dominance order (or its reverse) and again, earliest
 * first, whenever a slot that it read has risen. Reading is what records that dependence, so no use lists are
 * needed and a frozen body can be solved. */
#pragma once

#include "analysis/call_graph.h"
#include "analysis/dataflow/successors.h"
#include "analysis/dominance.h"
#include "plait/dataflow.h"
#include "support/bitset.h"

typedef struct {
    const plait_body *body;
    uint32_t first_task;
    uint32_t result_count; /* the most that a RETURN gives */
    bool has_unknown_callers;
    bool has_unknown_exit; /* a terminator without a meaning may return, so its calls are not followed */
} solver_unit;

struct plait_solver {
    arena *memory;
    const call_graph *graph; /* NULL for one body. Otherwise unit i is function i. */
    solver_unit *units;
    uint32_t unit_count;
    u32_vector ops; /* by task, for going forward */
};

typedef struct {
    uint32_t task; /* or, with WATCHER_COPIES, a slot that receives the watched one's state */
    uint32_t next;
} watcher;

#define WATCHER_COPIES (UINT32_C(1) << 31)

typedef struct {
    uint32_t from, to;
} slot_pair;

/* A body's slots are its nodes, its blocks, its exits (a sparse one for each result), then its cells. */
struct plait_flow {
    plait_solution *solution;
    const solver_unit *unit;
    const plait_body *body;
    uint32_t nodes, blocks, exits, cells; /* the first slot of each kind */
};

struct plait_solution {
    const plait_solver *solver;
    const plait_sparse_analysis *sparse; /* or else `dense` */
    const plait_dense_analysis *dense;
    void *context;
    plait_lattice lattice;
    bool is_backward;
    plait_flow *flows;
    char *states;   /* slot 0 stays at the bottom */
    bitset reached; /* the slots of blocks */

    /* While solving. */
    bool is_solving;
    bool finds_reached; /* otherwise `reached` is complete from the start */
    const plait_solution *within;
    uint32_t task, started_count;
    uint32_t *first_watchers; /* by slot */
    VECTOR(watcher) watchers;
    uint32_t free_watcher;
    u32_vector heap;
    VECTOR(slot_pair) copies; /* due, and made before any task runs */
    bitset queued;
    successor_vector successors;
    hash_map entity_places;
    VECTOR(void *) entity_states;
    void *spare_state;
};

plait_solver solver_for_body(const plait_body *body, const dominance *tree, arena *memory);

/* More states for each body, which belong to no value. */
typedef struct {
    uint32_t count;
    void (*seed)(plait_flow *flow); /* raises any slots before solving begins; may be NULL */
} extra_cells;

/* As plait_solve_sparse, except that `analysis` is not copied. */
plait_solution *solve_sparse_with_cells(plait_solver *solver, const plait_sparse_analysis *analysis,
                                        void *context, const plait_solution *within, extra_cells cells);

/* Counted from the unit's first slot. */
static inline uint32_t unit_first_cell(const solver_unit *unit)
{
    return body_node_limit(unit->body) + body_block_limit(unit->body) + MAX(unit->result_count, 1);
}

/* For sparse.c and dense.c. */

/* Completes a solution whose analysis, context, lattice, direction and `within` are set. */
plait_solution *solution_create(plait_solver *solver, plait_solution begun, uint32_t cell_count);
void solution_run(plait_solution *self, void (*visit)(plait_flow *flow, plait_ref op));

void flow_reach(plait_flow *flow, plait_block block);

/* Fills `successors` with those of the op that `within` allows. */
void flow_list_successors(plait_flow *flow, plait_ref op, const int64_t *choice);

/* The callee's flow; NULL if the call is external. */
plait_flow *flow_of_callee(const plait_flow *flow, plait_ref call);

/* Slots. */

void slot_watch(plait_solution *self, uint32_t slot, uint32_t task);

static inline void *slot_state(const plait_solution *self, uint32_t slot)
{
    return self->states + slot * self->lattice.state_size;
}

static inline const void *slot_read(plait_solution *self, uint32_t slot)
{
    if (self->is_solving)
        slot_watch(self, slot, self->task);
    return slot_state(self, slot);
}

void slot_raise(plait_solution *self, uint32_t slot, const void *state);

/* Joins one slot's state into another's, now and whenever it rises. The op is not run again for that, so a
 * branch with many arguments pays only for those that change. */
static inline void slot_copy(plait_solution *self, uint32_t from, uint32_t to)
{
    slot_watch(self, from, to | WATCHER_COPIES);
    slot_raise(self, to, slot_state(self, from));
}

/* The same from a slot to one that comes after it in the program, or going backward the reverse. */
static inline void slot_link(plait_solution *self, uint32_t earlier, uint32_t later)
{
    slot_copy(self, self->is_backward ? later : earlier, self->is_backward ? earlier : later);
}
