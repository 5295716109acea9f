/* Checks that passes keep to the rules. While a run is checked, its module points to the manager's checker.
 */
#pragma once

#include "runtime/check/guarded_scratch.h"
#include "runtime/pipeline/executor.h"
#include "runtime/pipeline/symbols.h"

struct pass_checker {
    unsigned checks;    /* plait_check */
    per_thread running; /* each thread's innermost checked_pass, by pointer */
    scratch_quarantine quarantine;
};

typedef struct {
    const plait_body *body;
    uint64_t fingerprint;
} body_record;

/* One run of a pass under the checks. */
struct checked_pass {
    plait_pass_state *state;
    checked_pass *outer;
    guarded_block *scratch;
    VECTOR(body_record) before; /* the anchor, then the bodies in it; on malloc */
    const plait_pass_info *stale_scratch_owner;
};

static inline bool is_checked(const pass_checker *checker, plait_check check)
{
    return checker && (checker->checks & check);
}

/* isolation.c */

typedef enum {
    ACCESS_READ,
    ACCESS_READ_ALL, /* the bodies nested in it too */
    ACCESS_USES,
    ACCESS_CHANGE
} access_kind;

/* Whether the pass may do this to the body. If not, it gets an error and will fail. */
bool check_access(plait_pass_state *state, const plait_body *body, access_kind kind);

/* The same for whichever pass this thread is running, in a module that has a checker. */
bool checker_allows(const plait_body *body, access_kind kind);

static inline bool may_access(const plait_body *body, access_kind kind)
{
    return LIKELY(!body->module->checker) || checker_allows(body, kind);
}

/* Checked siblings run one at a time, so a read that is reported may go ahead. */
static inline const plait_body *readable(const plait_body *body)
{
    may_access(body, ACCESS_READ);
    return body;
}

/* For the functions that read a whole module, which a pass may reach from its anchor. */
static inline void note_module_read(const plait_module *module)
{
    may_access(module_root(module), ACCESS_READ_ALL);
}

/* Catches changes that go around the public API. `expected` is the fingerprint from when the body was last
 * changed by right; if that no longer holds, says that `culprit` did it. */
bool check_untouched(const anchor_run *anchor, const plait_body *body, uint64_t expected,
                     const char *culprit);

/* checker.c */

/* Calls the pass, and fails it if it broke a rule. */
plait_pass_result checker_call_pass(pass_checker *checker, plait_pass_state *state);

/* NULL outside a pass. */
checked_pass *checker_current(pass_checker *checker);

/* An error, "pass 'P' on 'F' ...". Only the first of a run is kept. */
PRINTF_LIKE(2, 3) void report_broken_rule(plait_pass_state *state, const char *format, ...);

void checker_destroy(pass_checker *checker);

/* preservation.c */

/* Recomputes every analysis that is still cached after a pass that changed its anchor. */
bool check_preserved_analyses(plait_pass_state *state);

/* fingerprint.c */

/* A hash of a body's own ops and of the attributes that it has set, whatever their numbers. Only hashes of
 * one module can be compared. */
uint64_t body_fingerprint(const plait_body *body, arena *scratch);
