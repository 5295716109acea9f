/* A pipeline as it was written: a tree of lists and passes. runtime/pipeline/plan.h says how it is run. */
#pragma once

#include "plait/pipeline.h"
#include "support/buffer.h"
#include "support/vector.h"

#include <stdatomic.h>

/* How deep lists, named pipelines and pipelines in options may nest, and so may dynamic pipelines. */
enum {
    PIPELINE_DEPTH_LIMIT = 256
};

typedef struct {
    const char *text; /* without its quotes or braces */
    union {
        bool boolean;
        int64_t integer;
        double number;
        struct {
            const char **items;
            size_t count;
        } list;
        plait_pipeline *pipeline;
    };
} option_value;

typedef VECTOR(const plait_analysis_info *) analysis_vector;

/* One mention of a pass. Constant once the pipeline is built. */
typedef struct {
    const plait_pass_info *info;
    plait_context *context;
    option_value *options;
    void *shared;
    bool initialized;

    /* What it asks of the adaptor around it, for itself and for the pipelines in its options. */
    analysis_vector parent_analyses;
    bool adds_siblings;
} pass_instance;

typedef struct pass_list pass_list;

/* A pass, or else a nested list. */
typedef struct {
    const pass_instance *pass;
    const pass_list *list;
    bool nests; /* the pass moves on to the children of an anchor that it cannot run on */
} pipeline_element;

struct pass_list {
    const char *anchor; /* NULL for any */
    VECTOR(pipeline_element) elements;
};

typedef struct pass_plan pass_plan;

/* An insert-only list of the plans made so far. A release on the head publishes a plan. */
typedef _Atomic(pass_plan *) plan_cache;

struct plait_pipeline {
    plait_context *context;
    arena memory;
    pass_list root;
    VECTOR(pass_instance *) instances;
    plan_cache *plans;
};

/* Whether every pass in it has `only_optimizes`. True for an empty pipeline. */
bool pipeline_only_optimizes(const plait_pipeline *pipeline);

bool pass_accepts(const plait_pass_info *pass, const plait_op_description *anchor);

/* parse.c */

/* plait_pipeline_add_list, for a list that stands `depth` levels deep in another. */
bool pipeline_add_list(plait_pipeline *pipeline, text_span list, unsigned depth, plait_diagnostics *out);

/* print.c */

/* `anchor`, if it is known, decides whether a pass that nests is shown nested. */
void pipeline_print_element(buffer *out, const pipeline_element *element, const plait_op_description *anchor);
