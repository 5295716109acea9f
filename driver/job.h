/* A job: what one list of flags does to any number of inputs. */
#pragma once

#include "driver/flag_pipelines.h"
#include "driver/formats.h"
#include "driver/input.h"
#include "driver/settings.h"
#include "runtime/pass_manager.h"
#include "spirv/requirements/target.h"

/* Once set up, any number of threads may run it at once. */
typedef struct {
    plait_context *context;
    const job_settings *settings;
    FILE *reports;
    plait_pass_manager *manager;
    flag_pipelines pipelines;
    const spirv_target *target; /* NULL for none */
} driver_job;

/* The settings and the stream must outlive the job. Destroy it whatever the result. */
bool job_set_up(driver_job *self, plait_context *context, const job_settings *settings, FILE *reports,
                plait_diagnostics *out);

void job_tear_down(driver_job *self);

/* One input's way through a job. */
typedef struct {
    input_source source;
    input_form form;
    output_sink sink;
    transcript_section *place; /* for its IR dumps; NULL takes the next */
    plait_diagnostics *diagnostics;
    plait_module *module; /* left for the caller to destroy, before the source goes */
} job_item;

/* Reads, runs the pipeline and writes. The caller commits or abandons the sink. */
bool process_item(worker *self, const driver_job *work, job_item *item);

/* The part of that which follows reading, for a caller that has made `item->module` itself. */
bool finish_item(worker *self, const driver_job *work, job_item *item, plait_diagnostics *out);

bool item_writes_binary(const driver_job *work, const job_item *item);

/* Whether --split-input-file applies to it. */
bool item_is_split(const driver_job *work, const job_item *item);

/* Gives an error that names the item's file, and returns false. */
bool refuse_item(const job_item *item, const char *message);
