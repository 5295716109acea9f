/* --stress: runs a job under many schedules and compares each with the serial run. */
#pragma once

#include "driver/job.h"
#include "driver/stress_journal.h"

typedef struct {
    const job_settings *settings;
    const char *const *arguments; /* as the command was given them */
    size_t argument_count;
    const char *path;
    const input_file *input;
    _Atomic(plait_pass_manager *) *running; /* where a trial shows its manager to the signal handlers */
} stress_request;

/* Each trial is a process of its own, so that it may crash, and starts with a plugin's static data fresh. The
 * caller must have started no thread and loaded no plugin. False, with an error, on a difference. */
bool stress_compare(const stress_request *request, plait_diagnostics *out);

/* stress_trial.c */

typedef struct {
    unsigned threads;
    const char *seed;        /* NULL for the plain serial run */
    unsigned patience;       /* in seconds; 0 for no limit */
    stress_journal *journal; /* or NULL */
} trial_plan;

/* All but `ending` are hashes. */
typedef struct {
    int ending; /* as from waitpid */
    bool was_set_up;
    uint64_t succeeded;
    uint64_t output;
    uint64_t diagnostics;
    uint64_t statistics;
} trial_outcome;

/* False, with an error, if no process could be started. */
bool stress_run_trial(const stress_request *request, const trial_plan *plan, trial_outcome *outcome,
                      plait_diagnostics *out);
