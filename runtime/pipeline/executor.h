/* What the files of the executor share: one run, one list on one body, and one pass on it. */
#pragma once

#include "runtime/instrument/events.h"
#include "runtime/pipeline/analysis_cache.h"
#include "runtime/pipeline/plan.h"

typedef struct pass_run pass_run;

/* In a body's `marks`, from when an enclosing pass says so until that pass is over. */
enum {
    MARK_CHANGED = 1 << 0,
    MARK_HOLDS_CHANGED = 1 << 1,
    MARK_HOLDER = 1 << 2 /* see runtime/pipeline/siblings.h */
};

typedef struct sibling_list sibling_list;
typedef struct checked_pass checked_pass;

/* One list of passes on one body. It belongs to the thread that runs the list. */
typedef struct {
    pass_run *run;
    worker *self;
    plait_body *body;
    event_outlet outlet;
    sibling_list *siblings; /* NULL where none can be added */
    uint32_t position;      /* among the children that were shared out */
    uint32_t ordinal;       /* among all its parent's children */
    uint32_t sibling_count; /* with any, it can be verified only after the join */
    unsigned dynamic_depth;

    uint64_t last_hook_time; /* when the step before ended, if its hooks read the clock; otherwise 0 */

    bool unverified;
    bool untidy;                         /* changed since it was last trimmed */
    const plait_pass_info *last_changer; /* NULL if not known */
} anchor_run;

typedef struct pass_worker_state pass_worker_state;

enum {
    /* Further analyses that a pass preserves are dropped all the same. */
    PRESERVED_LIMIT = 32
};

struct plait_pass_state {
    plait_rewriter rewriter;
    anchor_run *anchor; /* NULL for `initialize` */
    const pass_instance *instance;
    plait_diagnostics *diagnostics;
    uint64_t *statistics; /* NULL unless someone is watching */
    pass_worker_state *worker_state;
    const plait_analysis_info **preserved;
    struct guarded_block **guarded_scratch; /* NULL unless isolation is checked */
    struct scattered_scratch *scattered;    /* NULL until a perturbed pass allocates */
    uint32_t preserved_count;
    bool broke_rule;        /* it fails whatever it returns */
    bool pipelines_changed; /* it has changed something by way of the executor */
    bool children_changed;  /* some of that was in nested bodies, and the anchor's analyses predate it */
    _Atomic(bool) nested_changed; /* some body has marks; read after the pass's own joins */
};

/* One pipeline on one module. Every thread of the run reads it. */
struct pass_run {
    plait_pass_manager *manager;
    plait_verification verification;
    pass_checker *checker;
    bool is_perturbed;
    bool separated;           /* as plait_instrumentation's `separates_passes` */
    per_thread worker_states; /* each a list of pass_worker_state */
    /* Copying this takes a third of the time of the instruction with which compilers clear so much. */
    plait_pass_state blank_state;
};

/* executor.c */

/* Runs a plan's steps on a body whose list is under way. */
plait_pass_result run_steps(anchor_run *anchor, const pass_plan *plan);

/* The same, as a pipeline that hooks hear of. A whole list, if `finishes`: it then first takes account of the
 * body's marks, and leaves the body verified and tidy. `plan` may be NULL for just that. */
plait_pass_result run_list(anchor_run *anchor, const pass_plan *plan, bool finishes);

/* Verifies the body if it has changed, and gives back the memory that it no longer needs. */
bool finish_body(anchor_run *anchor);

/* Takes account of what the pass has changed so far: in its anchor if `changed`, and in the bodies that it
 * has marked. False if one of those does not verify. */
bool absorb_changes(plait_pass_state *state, bool changed, bool may_preserve);

/* NULL, with an error, if the pipeline is for another op. */
const pass_plan *plan_on(const anchor_run *anchor, const plait_pipeline *pipeline);

/* The list for a body nested in another list's. */
static inline anchor_run nested_run(const anchor_run *outer, worker *self, plait_body *body,
                                    event_outlet outlet)
{
    return (anchor_run){outer->run, self, body, outlet, .dynamic_depth = outer->dynamic_depth};
}

/* adaptor.c */

/* Runs the adaptor's lists on the anchor's children, in parallel. `position` is the step's. */
plait_pass_result run_adaptor(anchor_run *anchor, const plan_adaptor *adaptor, uint32_t position);

/* Verifies and tidies the marked bodies in the anchor, in parallel. `changer` is the pass that marked them.
 */
bool settle_marked_children(anchor_run *anchor, const plait_pass_info *changer);

/* pass_state.c */

bool pass_initialize(pass_instance *instance, plait_diagnostics *out);
void pass_return_worker_state(plait_pass_state *state);
void pass_run_destroy_worker_states(pass_run *run);
