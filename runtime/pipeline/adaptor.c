/* Shares out an anchor's children, and joins what their lists leave behind in module order. */
#include "runtime/check/checker.h"
#include "runtime/pipeline/siblings.h"

typedef struct {
    plait_body *body;
    const pass_plan *plan;
    uint32_t ordinal; /* among all the children */
} child_task;

/* What a run of neighbouring children has to say. Most have nothing, and make none. */
typedef struct chunk_report {
    size_t first_child;
    plait_diagnostics diagnostics;
    sibling_list siblings;
    struct chunk_report *next;
} chunk_report;

enum {
    SOME_CHANGED = 1 << PLAIT_CHANGED,
    SOME_FAILED = 1 << PLAIT_FAILED,
    SOME_SET_ATTRIBUTES = 1 << 3,
    /* What it costs to visit a body at all, in ops. */
    VISIT_WEIGHT = 2,
    BODIES_TO_SAMPLE = 64
};

typedef struct {
    anchor_run *parent;
    VECTOR(child_task) tasks;
    transcript_section **sections; /* by task; NULL without a transcript */
    const plait_pass_info *changer;
    const plan_adaptor *adaptor; /* NULL if the children are only verified */

    /* Both are published by the join. */
    _Atomic(chunk_report *) reports;
    _Atomic(unsigned) outcomes;
} fan_out;

/* An estimate from the first few nested bodies, since each level of nesting would walk them all again. */
static uint64_t weight_with_nested(const plait_body *body)
{
    if (body->child_size.count <= 1)
        return body_weight(body) + VISIT_WEIGHT;
    uint64_t weight = 0, sampled = 0, known = body->child_size.count - 1;
    for (const plait_body *inner = body;
         sampled < BODIES_TO_SAMPLE && (inner = body_next_nested(body, inner));) {
        weight += body_weight(inner) + VISIT_WEIGHT;
        known += inner->child_size.count - 1;
        sampled++;
    }
    return body_weight(body) + VISIT_WEIGHT + weight * known / MAX(sampled, 1);
}

static uint64_t weigh_child(void *context, size_t index)
{
    const child_task *task = &((const fan_out *)context)->tasks.items[index];
    return weight_with_nested(task->body) * (task->plan ? task->plan->steps.count : 1);
}

static void file_report(fan_out *fan, const chunk_report *report)
{
    chunk_report *copy = memory_allocate(sizeof *copy);
    *copy = *report;
    copy->next = atomic_exchange_explicit(&fan->reports, copy, memory_order_relaxed);
}

static void run_children(worker *self, void *context, size_t begin, size_t end)
{
    fan_out *fan = context;
    chunk_report report = {.first_child = begin};
    unsigned outcomes = 0;
    for (size_t i = begin; i < end; i++) {
        const child_task *task = &fan->tasks.items[i];
        event_outlet outlet = {&report.diagnostics, fan->sections ? fan->sections[i] : NULL};
        anchor_run child = nested_run(fan->parent, self, task->body, outlet);
        child.position = (uint32_t)i;
        child.ordinal = task->ordinal;
        child.siblings = &report.siblings;
        child.last_changer = fan->changer;
        outcomes |= 1u << run_list(&child, task->plan, true);
        if (task->body->has_pending_attributes)
            outcomes |= SOME_SET_ATTRIBUTES;
        if (outlet.section)
            transcript_close(outlet.section);
    }
    if (report.diagnostics.list.count || report.siblings.added.count)
        file_report(fan, &report);
    atomic_fetch_or_explicit(&fan->outcomes, outcomes, memory_order_relaxed);
}

static int compare_reports(const void *left, const void *right)
{
    size_t a = (*(chunk_report *const *)left)->first_child, b = (*(chunk_report *const *)right)->first_child;
    return (a > b) - (a < b);
}

/* Returns whether there were new siblings. */
static bool join_reports(fan_out *fan)
{
    bool has_siblings = false;
    arena *scratch = worker_scratch(fan->parent->self);
    VECTOR(chunk_report *) reports = {0};
    chunk_report *report = atomic_load_explicit(&fan->reports, memory_order_relaxed);
    for (; report; report = report->next)
        VECTOR_PUSH(scratch, &reports, report);
    if (reports.count > 1)
        qsort(reports.items, reports.count, sizeof(chunk_report *), compare_reports);
    for (uint32_t i = 0; i < reports.count; i++) {
        diagnostics_move(fan->parent->outlet.diagnostics, &reports.items[i]->diagnostics);
        has_siblings |= reports.items[i]->siblings.added.count > 0;
        siblings_join(&reports.items[i]->siblings);
        free(reports.items[i]);
    }
    return has_siblings;
}

/* One child at a time, each of which must be as it was when its turn comes, and stay as its turn left it. */
static void run_children_checked(fan_out *fan)
{
    const anchor_run *parent = fan->parent;
    const child_task *tasks = fan->tasks.items;
    arena *scratch = worker_scratch(parent->self);
    buffer text = {0};
    plan_print_adaptor(&text, fan->adaptor, NULL);
    const char *culprit = buffer_string(&text);
    uint64_t own = body_fingerprint(parent->body, scratch);
    uint64_t *expected = ARENA_ARRAY(scratch, uint64_t, fan->tasks.count);
    for (uint32_t i = 0; i < fan->tasks.count; i++)
        expected[i] = body_fingerprint(tasks[i].body, scratch);
    bool untouched = true;
    for (uint32_t i = 0; i < fan->tasks.count; i++) {
        untouched &= check_untouched(parent, tasks[i].body, expected[i], culprit);
        run_children(parent->self, fan, i, i + 1);
        expected[i] = body_fingerprint(tasks[i].body, scratch);
    }
    for (uint32_t i = 0; i < fan->tasks.count; i++)
        untouched &= check_untouched(parent, tasks[i].body, expected[i], culprit);
    if (!check_untouched(parent, parent->body, own, culprit) || !untouched)
        atomic_fetch_or_explicit(&fan->outcomes, SOME_FAILED, memory_order_relaxed);
    buffer_free(&text);
}

static plait_pass_result settle_siblings(anchor_run *parent)
{
    parent->unverified = parent->untidy = true;
    return settle_marked_children(parent, NULL) ? PLAIT_CHANGED : PLAIT_FAILED;
}

static plait_pass_result share_out(fan_out *fan)
{
    anchor_run *parent = fan->parent;
    uint32_t count = fan->tasks.count;
    if (fan->adaptor && is_checked(parent->run->checker, PLAIT_CHECK_ISOLATION))
        run_children_checked(fan);
    else
        parallel_for(parent->self, &(parallel_range){count, weigh_child, run_children, fan});
    bool has_siblings = join_reports(fan);
    unsigned outcomes = atomic_load_explicit(&fan->outcomes, memory_order_relaxed);
    if (outcomes & SOME_SET_ATTRIBUTES) {
        for (uint32_t i = 0; i < count; i++)
            body_commit_attributes(fan->tasks.items[i].body);
        parent->unverified = parent->untidy = true;
    }
    if (outcomes & SOME_FAILED)
        return PLAIT_FAILED;
    if (has_siblings)
        return settle_siblings(parent);
    return outcomes & SOME_CHANGED ? PLAIT_CHANGED : PLAIT_UNCHANGED;
}

/* An op that has no body of its own is an error only if a list names it. */
static bool check_not_named(const anchor_run *anchor, const plan_adaptor *adaptor, plait_ref op)
{
    const plait_body *body = anchor->body;
    bool is_opaque = op_has(body, op, PLAIT_TRAIT_OPAQUE);
    text_span name = body->module->format->op_name(body, op);
    for (uint32_t i = 0; i < adaptor->items.count; i++) {
        const pass_list *list = adaptor->items.items[i].element->list;
        if (list && list->anchor && text_is(name, list->anchor))
            return op_error(anchor->outlet.diagnostics, body, op, "trying to schedule a pass on %s",
                            is_opaque ? "an unregistered operation"
                                      : "an operation not marked as 'IsolatedFromAbove'");
    }
    return true;
}

/* Lists the children that have something to run, in program order. Neighbours are mostly alike. */
static bool collect_children(fan_out *fan, const plan_adaptor *adaptor)
{
    const anchor_run *anchor = fan->parent;
    const plait_body *body = anchor->body;
    VECTOR_RESERVE(worker_scratch(anchor->self), &fan->tasks, body->child_size.count);
    plan_key key = {.separated = anchor->run->separated};
    const plait_op_description *harmless = NULL;
    const pass_plan *plan = NULL;
    bool valid = true;
    uint32_t ordinal = 0;
    for (plait_ref op = body_next_op(body, 0); op;) {
        const ir_node *node = node_at(body, op);
        const plait_op_description *description = op_description(body, op);
        plait_body *child = op_body(body, op);
        bool is_direct = !block_parent_op(body, node->parent);
        if (child) {
            if (!plan || description != key.anchor || is_direct != key.is_direct) {
                key.anchor = description;
                key.is_direct = is_direct;
                plan = plan_for_child(adaptor, key);
            }
            if (plan->steps.count)
                fan->tasks.items[fan->tasks.count++] = (child_task){child, plan, ordinal};
            ordinal++;
        } else if (adaptor->names_anchors && is_direct && description != harmless) {
            if (!check_not_named(anchor, adaptor, op))
                valid = false;
            else if (!(description->traits & PLAIT_TRAIT_OPAQUE))
                harmless = description;
        }
        op = node->next && (child || !node->regions) ? node->next : body_next_op(body, op);
    }
    return valid;
}

static plait_pass_result run_collected(fan_out *fan, const plan_adaptor *adaptor)
{
    anchor_run *anchor = fan->parent;
    for (uint32_t i = 0; fan->tasks.count && i < adaptor->parent_analyses.count; i++)
        analyses_get(anchor->self, anchor->run->manager, anchor->body, adaptor->parent_analyses.items[i]);
    if (anchor->outlet.section) {
        fan->sections = ARENA_ARRAY(worker_scratch(anchor->self), transcript_section *, fan->tasks.count);
        for (uint32_t i = 0; i < fan->tasks.count; i++)
            fan->sections[i] = transcript_fork(anchor->outlet.section);
    }
    plait_pass_result result = share_out(fan);
    if (result != PLAIT_UNCHANGED)
        analyses_drop_all(anchor->body);
    return result;
}

plait_pass_result run_adaptor(anchor_run *anchor, const plan_adaptor *adaptor, uint32_t position)
{
    arena *scratch = worker_scratch(anchor->self);
    arena_mark mark = arena_save(scratch);
    fan_out fan = {.parent = anchor, .adaptor = adaptor};
    bool may_run = collect_children(&fan, adaptor);

    event_frame frame;
    bool is_watched = manager_hooks(anchor->run->manager);
    if (is_watched) {
        frame.event = (plait_event){PLAIT_EVENT_ADAPTOR,
                                    adaptor->name,
                                    anchor->body,
                                    .position = position,
                                    .count = fan.tasks.count,
                                    .inherited = adaptor->only_inherited};
        frame.adaptor = adaptor;
        may_run &= event_begin(&frame, anchor->self, anchor->run->manager, &anchor->outlet);
    }
    plait_pass_result result = may_run ? run_collected(&fan, adaptor) : PLAIT_FAILED;
    if (is_watched)
        result = event_end_with(&frame, result);
    arena_restore(scratch, mark);
    return result;
}

bool settle_marked_children(anchor_run *anchor, const plait_pass_info *changer)
{
    const plait_body *body = anchor->body;
    arena *scratch = worker_scratch(anchor->self);
    arena_mark mark = arena_save(scratch);
    fan_out fan = {.parent = anchor, .changer = changer};
    for (plait_ref op = 0; (op = body_next_op(body, op));) {
        plait_body *child = op_body(body, op);
        if (!child || !atomic_load_explicit(&child->marks, memory_order_relaxed))
            continue;
        body_commit_attributes(child);
        VECTOR_PUSH(scratch, &fan.tasks, (child_task){.body = child});
    }
    bool valid = share_out(&fan) != PLAIT_FAILED;
    arena_restore(scratch, mark);
    return valid;
}
