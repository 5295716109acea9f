/* Attributes the serial time and the critical path, and makes the predictions. */
#include "runtime/scalability/findings.h"

enum {
    MOST_CORES = 128,
    PATH_ENTRIES_SHOWN = 12
};

static void add_share(arena *memory, time_shares *shares, time_share share)
{
    if (share.time)
        VECTOR_PUSH(memory, shares, share);
}

/* Notes are listed the latest first. */
static void split_serial_time(scalability_findings *self)
{
    time_shares notes = {0}, *stages = &self->serial_by_stage;
    arena *memory = &self->graph.memory;
    for (const strand_note *note = self->graph.root.recorded->notes; note; note = note->next)
        if (note->is_stage)
            add_share(memory, &notes, (time_share){note->activity, NULL, note->time});
    uint64_t rest = self->serial;
    while (notes.count) {
        time_share note = VECTOR_POP(&notes);
        rest -= MIN(rest, note.time);
        uint32_t at = 0;
        while (at < stages->count && strcmp(stages->items[at].activity, note.activity) != 0)
            at++;
        if (at < stages->count)
            stages->items[at].time += note.time;
        else
            add_share(memory, stages, note);
    }
    add_share(memory, stages, (time_share){"Rest", NULL, rest});
}

static void follow_critical_path(scalability_findings *self, const graph_strand *strand, const char *stage)
{
    uint64_t unnamed = strand->recorded->own_time;
    for (const strand_note *note = strand->recorded->notes; note; note = note->next) {
        if (note->is_stage)
            continue;
        add_share(&self->graph.memory, &self->critical_path,
                  (time_share){note->activity, note->subject, note->time});
        unnamed -= MIN(unnamed, note->time);
    }
    add_share(&self->graph.memory, &self->critical_path, (time_share){stage, NULL, unnamed});
    for (const graph_fork *fork = strand->first_fork; fork; fork = fork->next)
        for (const graph_strand *inner = fork->critical; inner; inner = inner->critical_predecessor)
            follow_critical_path(self, inner, fork->recorded->activity ? fork->recorded->activity : stage);
}

static int compare_names(const void *left, const void *right)
{
    const time_share *a = left, *b = right;
    int by_activity = strcmp(a->activity, b->activity);
    return by_activity ? by_activity : strcmp(a->subject ? a->subject : "", b->subject ? b->subject : "");
}

static int compare_times(const void *left, const void *right)
{
    const time_share *a = left, *b = right;
    return (a->time < b->time) - (a->time > b->time);
}

static void rank_critical_path(scalability_findings *self)
{
    time_shares *path = &self->critical_path;
    if (!path->count)
        return;
    qsort(path->items, path->count, sizeof *path->items, compare_names);
    uint32_t distinct = 1;
    for (uint32_t i = 1; i < path->count; i++) {
        if (compare_names(&path->items[distinct - 1], &path->items[i]) == 0)
            path->items[distinct - 1].time += path->items[i].time;
        else
            path->items[distinct++] = path->items[i];
    }
    qsort(path->items, distinct, sizeof *path->items, compare_times);
    uint64_t others = 0;
    for (uint32_t i = PATH_ENTRIES_SHOWN; i < distinct; i++)
        others += path->items[i].time;
    path->count = MIN(distinct, PATH_ENTRIES_SHOWN);
    add_share(&self->graph.memory, path, (time_share){"All others", NULL, others});
}

static void predict(scalability_findings *self)
{
    self->costs = measure_scheduling_costs();
    for (unsigned cores = 1; cores <= MAX(MOST_CORES, self->cores); cores++) {
        bool is_power_of_two = cores > 1 && cores <= MOST_CORES && !(cores & (cores - 1));
        if (!is_power_of_two && cores != self->cores)
            continue;
        uint64_t time = graph_replay(&self->graph, cores, self->costs);
        VECTOR_PUSH(&self->graph.memory, &self->predictions,
                    (prediction){cores, (double)self->graph.root.work / (double)MAX(time, 1)});
    }
}

void findings_derive(scalability_findings *findings, const task_recording *recording)
{
    graph_measure(&findings->graph, recording);
    unsigned usable = usable_core_count();
    findings->cores = MIN(findings->threads, usable);
    findings->serial = recording->root.own_time;
    split_serial_time(findings);
    follow_critical_path(findings, &findings->graph.root, "Rest");
    rank_critical_path(findings);
    predict(findings);
}
