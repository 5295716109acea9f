/* What a pass may do to a body, by where that body lies from its anchor. */
#include "runtime/check/checker.h"
#include "runtime/pipeline/siblings.h"

static const char *relation(const plait_body *anchor, const plait_body *body)
{
    if (body == anchor->parent)
        return "its parent";
    if (body_encloses(body, anchor))
        return "its ancestor";
    return body->parent == anchor->parent ? "its sibling" : "the unrelated";
}

bool check_access(plait_pass_state *state, const plait_body *body, access_kind kind)
{
    static const char *const verbs[] = {
        [ACCESS_READ] = "reads the body of",
        [ACCESS_READ_ALL] = "reads everything in",
        [ACCESS_USES] = "asks for uses in",
        [ACCESS_CHANGE] = "changes",
    };
    const plait_body *anchor = state->rewriter.body;
    if (body == anchor || body_encloses(anchor, body) || body_is_new_sibling(body) ||
        (kind == ACCESS_READ && body_encloses(body, anchor)))
        return true;
    text_span name = body_label(body);
    report_broken_rule(state, "breaks isolation: it %s %s '%.*s'", verbs[kind], relation(anchor, body),
                       TEXT_ARGUMENTS(name));
    return false;
}

bool checker_allows(const plait_body *body, access_kind kind)
{
    pass_checker *checker = body->module->checker;
    const checked_pass *current =
        is_checked(checker, PLAIT_CHECK_ISOLATION) ? checker_current(checker) : NULL;
    return !current || current->state->rewriter.body->module != body->module ||
           check_access(current->state, body, kind);
}

bool check_untouched(const anchor_run *anchor, const plait_body *body, uint64_t expected, const char *culprit)
{
    if (body_fingerprint(body, worker_scratch(anchor->self)) == expected)
        return true;
    text_span name = body_label(body);
    diagnose_node(anchor->outlet.diagnostics, PLAIT_ERROR, body->parent, body->anchor,
                  "a pass in '%s' breaks isolation: it changes '%.*s' while it runs on another op", culprit,
                  TEXT_ARGUMENTS(name));
    return false;
}
