/* A plan: the steps that a list of passes comes to on one kind of op, with neighbouring traversals of the
 * children fused into one. Plans are made on first use and never change; any thread may ask for one. */
#pragma once

#include "runtime/pipeline/pipeline.h"

typedef struct {
    const pipeline_element *element;
    bool inherited; /* an `each_body` pass that was given to an enclosing op */
} plan_item;

typedef VECTOR(plan_item) plan_items;

/* One traversal of an anchor's children. Each child runs, as one list, the items that accept it. */
typedef struct {
    plan_items items;
    const char *name;
    analysis_vector parent_analyses;
    bool adds_siblings;
    bool only_inherited;
    bool names_anchors; /* some item is a list on a named op */
    plan_cache *plans;
} plan_adaptor;

/* A pass on the anchor, an adaptor, or both: an `each_body` pass that encloses its run on the children. */
typedef struct {
    const pass_instance *pass;
    const plan_adaptor *adaptor;
    plan_item item;   /* where the pass comes from */
    bool unsupported; /* the pass does not accept the anchor */
} plan_step;

typedef struct {
    const plait_op_description *anchor;
    bool is_direct; /* it lies in its parent's own regions, not in those of some op there */
    bool separated; /* as plait_instrumentation's `separates_passes` */
} plan_key;

struct pass_plan {
    VECTOR(plan_step) steps;
    const char *anchor_name;
    bool only_inherited;

    uint32_t anchor_traits;
    bool is_direct;
    bool separated;
    pass_plan *next;
    arena memory;
};

const pass_plan *plan_for_pipeline(const plait_pipeline *pipeline, plan_key key);

/* It has no steps if the adaptor passes over such a child. */
const pass_plan *plan_for_child(const plan_adaptor *adaptor, plan_key key);

/* Appends a list that comes to this adaptor on `anchor`, which may be NULL. */
void plan_print_adaptor(buffer *out, const plan_adaptor *adaptor, const plait_op_description *anchor);

/* Frees the plans. Nothing may be running them. */
void plan_cache_clear(plan_cache *cache);
