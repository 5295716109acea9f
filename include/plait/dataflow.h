/* The data-flow solver: sparse and dense analyses, forward and backward, over branches, regions and calls.
 *
 * An analysis gives a lattice and says what single ops do; the solver carries states along control flow until
 * nothing changes. A state is `state_size` plain bytes, all zero at the bottom of the lattice. Hooks must be
 * monotone, may be called again for the same op, and must not change the IR. */
#ifndef PLAIT_DATAFLOW_H
#define PLAIT_DATAFLOW_H

#include "plait/pass.h"

/* The code to be analyzed, for any number of analyses in turn. */
typedef struct plait_solver plait_solver;

/* The states of one analysis in all of that code, and in one body of it. */
typedef struct plait_solution plait_solution;
typedef struct plait_flow plait_flow;

typedef enum {
    PLAIT_FORWARD,
    PLAIT_BACKWARD
} plait_direction;

typedef struct {
    size_t state_size;
    /* Raises `into` to the least upper bound of both, and returns whether it changed. NULL is bitwise or. */
    bool (*join)(void *into, const void *from);
} plait_lattice;

typedef enum {
    PLAIT_CHOICE_PENDING, /* the selector has no value yet, so no successor runs */
    PLAIT_CHOICE_KNOWN,
    PLAIT_CHOICE_ANY
} plait_choice;

/* A state for each value. Only `visit_op` and `set_to_boundary` are required. */
typedef struct {
    plait_direction direction;
    plait_lattice lattice;

    /* The transfer function of an op that is neither a call nor control flow that the solver understands.
     * Forward it reads operands and raises results; backward, the reverse. */
    void (*visit_op)(plait_flow *flow, plait_ref op);

    /* Forward, the entry state: the value comes from code that is not analyzed. Backward, the exit state: it
     * goes to such code. */
    void (*set_to_boundary)(plait_flow *flow, plait_ref value);

    /* A call whose callee is not being analyzed. By default its results (forward) or its arguments (backward)
     * are set to the boundary. */
    void (*visit_external_call)(plait_flow *flow, plait_ref call);

    /* A block argument that no known operand is passed to: a loop's counter, or an argument in a region or
     * after a branch of an op without a meaning. By default it is set to the boundary going forward, and left
     * alone going backward. */
    void (*visit_non_control_flow_argument)(plait_flow *flow, plait_ref op, plait_ref argument);

    /* Backward only. An operand that steers a branch or a region op (a condition, a bound), and one of a call
     * that reaches no parameter (an indirect callee, a variadic argument). By default they are set to the
     * boundary. */
    void (*visit_branch_operand)(plait_flow *flow, plait_ref op, uint32_t index);
    void (*visit_call_operand)(plait_flow *flow, plait_ref call, uint32_t index);

    /* Forward only. Fills the zeroed state of an operand that is an entity, such as a SPIR-V constant. */
    void (*describe_entity)(plait_flow *flow, plait_ref entity, void *state);

    /* Forward only. What a branch's selector holds, sign-extended; code that is then never reached is never
     * visited. */
    plait_choice (*choose)(plait_flow *flow, plait_ref selector, int64_t *value);
} plait_sparse_analysis;

/* A state before and after each op. Only `transfer` is required. */
typedef struct {
    plait_direction direction;
    plait_lattice lattice;

    /* Turns the state before an op into the state after it, or going backward the reverse. It sees every op
     * but the calls that the solver follows. For an op with regions it gives the effect of the op itself. */
    void (*transfer)(plait_flow *flow, plait_ref op, void *state);

    /* Fills the zeroed state in which unknown callers enter a function (forward) or go on after it
     * (backward). */
    void (*set_to_boundary)(plait_flow *flow, void *state);

    /* Used instead of `transfer` for a call whose callee is not being analyzed. */
    void (*transfer_external_call)(plait_flow *flow, plait_ref call, void *state);
} plait_dense_analysis;

/* A solver for the anchor. If that is a symbol table, it covers the functions defined directly in it and
 * follows the calls between them, joining all the calls of one function. Otherwise it covers the anchor's own
 * body. The solver and its solutions last as long as the pass's memory or the analysis's result. */
PLAIT_API plait_solver *plait_solver_for_pass(plait_pass_state *state);
PLAIT_API plait_solver *plait_solver_for_analysis(plait_analysis_state *state);

/* Both solve on the calling thread. If `within` is not NULL, only what that solution of the same solver
 * reached is visited. A finished solution may be read by any number of threads. */
PLAIT_API const plait_solution *plait_solve_sparse(plait_solver *solver,
                                                   const plait_sparse_analysis *analysis, void *context,
                                                   const plait_solution *within);
PLAIT_API const plait_solution *plait_solve_dense(plait_solver *solver, const plait_dense_analysis *analysis,
                                                  void *context, const plait_solution *within);

/* Sparse conditional constant propagation, to pass as `within`. plait_flow_constant gives the constant entity
 * that it found for a value, or none. */
PLAIT_API const plait_solution *plait_solve_constants(plait_solver *solver);
PLAIT_API plait_ref plait_flow_constant(plait_flow *flow, plait_ref value);

/* NULL if the body is NULL or the solver does not cover it. */
PLAIT_API plait_flow *plait_solution_flow(const plait_solution *solution, const plait_body *body);

PLAIT_API const plait_body *plait_flow_body(const plait_flow *flow);
PLAIT_API void *plait_flow_context(const plait_flow *flow);
PLAIT_API bool plait_flow_reaches(const plait_flow *flow, plait_block block);

/* Sparse: the state of any value; the bottom for what is not one. A hook that reads a state is called again
 * when it rises. */
PLAIT_API const void *plait_flow_state(plait_flow *flow, plait_ref value);

/* Sparse, in a hook: joins a state into a value's. Does nothing for what is not a value of the body. */
PLAIT_API void plait_flow_raise(plait_flow *flow, plait_ref value, const void *state);

/* Dense: the states around an op, in program order whatever the direction. */
PLAIT_API const void *plait_flow_before(plait_flow *flow, plait_ref op);
PLAIT_API const void *plait_flow_after(plait_flow *flow, plait_ref op);

#endif
