/* Runs a pass under the checks, and compares what it did with what it said. */
#include "runtime/check/checker.h"

#include "support/hash_map.h"

void plait_pass_manager_set_checks(plait_pass_manager *manager, unsigned checks)
{
    checker_destroy(manager->checker);
    manager->checker = NULL;
    if (!checks)
        return;
    manager->checker = memory_zeroed(1, sizeof(pass_checker));
    manager->checker->checks = checks;
    quarantine_init(&manager->checker->quarantine);
    manager->needs_valid_ir = true;
}

void checker_destroy(pass_checker *checker)
{
    if (!checker)
        return;
    quarantine_destroy(&checker->quarantine);
    per_thread_free(&checker->running);
    free(checker);
}

static checked_pass **running_slot(pass_checker *checker)
{
    return per_thread_get(&checker->running, sizeof(checked_pass *));
}

checked_pass *checker_current(pass_checker *checker)
{
    return *running_slot(checker);
}

void report_broken_rule(plait_pass_state *state, const char *format, ...)
{
    if (state->broke_rule)
        return;
    state->broke_rule = true;
    buffer message = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&message, format, arguments);
    va_end(arguments);
    text_span name = body_label(state->rewriter.body);
    plait_report(state, PLAIT_ERROR, 0, "pass '%s' on '%.*s' %s", state->instance->info->name,
                 TEXT_ARGUMENTS(name), buffer_string(&message));
    buffer_free(&message);
}

bool plait_pass_manager_handle_fault(plait_pass_manager *manager, const void *address)
{
    checked_pass *current = manager->checker ? checker_current(manager->checker) : NULL;
    const plait_pass_info *owner = current ? quarantine_lift(&manager->checker->quarantine, address) : NULL;
    if (owner)
        current->stale_scratch_owner = owner;
    return owner;
}

static void record_bodies(checked_pass *self)
{
    const plait_body *anchor = self->state->rewriter.body;
    for (const plait_body *body = anchor; body; body = body_next_nested(anchor, body))
        VECTOR_PUSH(NULL, &self->before,
                    (body_record){body, body_fingerprint(body, pass_scratch(self->state))});
}

/* A body that the pass changed without saying so; NULL if there is none. */
static const plait_body *find_unreported(const checked_pass *self, arena *scratch)
{
    hash_map places = {0};
    for (uint32_t i = 1; i < self->before.count; i++)
        *hash_map_at(scratch, &places, (uintptr_t)self->before.items[i].body) = i;
    const plait_body *anchor = self->state->rewriter.body;
    for (const plait_body *body = anchor; (body = body_next_nested(anchor, body));) {
        uint32_t place = hash_map_get(&places, (uintptr_t)body);
        bool is_marked = atomic_load_explicit(&body->marks, memory_order_relaxed) & MARK_CHANGED;
        if (place && !is_marked && body_fingerprint(body, scratch) != self->before.items[place].fingerprint)
            return body;
    }
    return NULL;
}

/* Once a dynamic pipeline has changed something, the pass's own share cannot be told apart. */
static void check_claim(const checked_pass *self, plait_pass_result result)
{
    plait_pass_state *state = self->state;
    if (state->pipelines_changed)
        return;
    arena *scratch = pass_scratch(state);
    bool claims_unchanged =
        result == PLAIT_UNCHANGED && !atomic_load_explicit(&state->nested_changed, memory_order_relaxed);
    if (claims_unchanged &&
        body_fingerprint(state->rewriter.body, scratch) != self->before.items[0].fingerprint)
        report_broken_rule(state, "says that it changed nothing, but it did");
    const plait_body *unreported = find_unreported(self, scratch);
    if (unreported) {
        text_span name = body_label(unreported);
        report_broken_rule(state, "changes the nested '%.*s' without saying so", TEXT_ARGUMENTS(name));
    }
}

plait_pass_result checker_call_pass(pass_checker *checker, plait_pass_state *state)
{
    checked_pass **slot = running_slot(checker);
    checked_pass self = {.state = state, .outer = *slot};
    if (is_checked(checker, PLAIT_CHECK_ANALYSES))
        record_bodies(&self);
    if (is_checked(checker, PLAIT_CHECK_ISOLATION))
        state->guarded_scratch = &self.scratch;
    *slot = &self;
    plait_pass_result result = state->instance->info->run(state);
    *slot = self.outer;
    state->guarded_scratch = NULL;
    quarantine_admit(&checker->quarantine, self.scratch, state->instance->info);

    if (self.stale_scratch_owner)
        report_broken_rule(state, "uses scratch memory that was released when a run of '%s' returned",
                           self.stale_scratch_owner->name);
    if (self.before.count && result != PLAIT_FAILED)
        check_claim(&self, result);
    free(self.before.items);
    return result;
}
