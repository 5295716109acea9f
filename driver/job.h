/* A job: what one list of flags does to any number of inputs. */
#pragma once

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
    plait_pipeline *spirv_pipeline;
    plait_pipeline *mlir_pipeline;
    const spirv_target *target;  /* NULL for none */
    const char *spirv_only_flag; /* the first that makes MLIR input an error, or NULL */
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

job_item job_item_for_file(const input_file *input, const char *input_path, const char *output_path,
                           plait_diagnostics *diagnostics);

/* process_item for a sink with a path, which it commits or abandons. */
bool process_item_to_file(worker *self, const driver_job *work, job_item *item);
