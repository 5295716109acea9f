/* What the scalability report says, apart from how it is written. Times are in nanoseconds. */
#pragma once

#include "runtime/scalability/graph.h"
#include "support/buffer.h"

/* A stage, or a pass on a function, with the time that it accounts for. */
typedef struct {
    const char *activity;
    const char *subject; /* or NULL */
    uint64_t time;
} time_share;

typedef VECTOR(time_share) time_shares;

typedef struct {
    unsigned cores;
    double speedup;
} prediction;

typedef struct {
    task_graph_measures graph;
    unsigned threads;
    unsigned cores; /* those that the threads had */
    uint64_t wall;
    uint64_t serial;
    time_shares serial_by_stage; /* in the order of the stages */
    time_shares critical_path;   /* the largest first */
    scheduling_costs costs;
    VECTOR(prediction) predictions;
} scalability_findings;

/* From a stopped recording, whose `wall` and `threads` are set. All of it lives in the graph's memory. */
void findings_derive(scalability_findings *findings, const task_recording *recording);

void findings_write_text(const scalability_findings *findings, buffer *out);
void findings_write_json(const scalability_findings *findings, buffer *out);
