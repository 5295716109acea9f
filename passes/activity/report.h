/* print-activity-analysis, apart from what each format decides: which ports are active, and what has a name.
 */
#pragma once

#include "passes/activity/activity.h"

typedef struct {
    const char *const *items;
    size_t count;
} name_list;

typedef struct {
    plait_pass_state *state;
    const plait_body *table;
    const module_activity *activity;
    name_list functions, inputs, outputs;
    bool annotates, is_verbose, has_inactive_arguments, has_duplicated_results, is_relative, is_json;
    bool uses_old_attributes;
    const void *format_data; /* what the format's `prepare` gave */
} activity_request;

/* One line of the report. */
typedef struct {
    text_span name; /* empty for a source line */
    source_place place;
    plait_ref value; /* a local value or a global's symbol; none if `is_active` is the verdict */
    bool is_active;
} activity_subject;

typedef VECTOR(activity_subject) subject_vector;

/* Only `prepare` runs on the pass's own thread. */
typedef struct {
    /* Callees are reported too, in the contexts that the roots give them. */
    bool reports_callees;

    /* Checks the request and may set its `format_data`. False after an error. */
    bool (*prepare)(activity_request *request);

    /* Sets a root's active ports, and the value ports of the parameters that overlap nothing else. */
    void (*choose_ports)(const activity_request *request, const plait_body *body,
                         const activity_summary *summary, activity_context *context, port_set *restricted);

    void (*list_subjects)(const activity_request *request, const activity_view *view, arena *memory,
                          subject_vector *subjects);

    /* Marks the ops of a body, and returns the attributes for its anchor. May be NULL. */
    plait_ref (*annotate)(const activity_request *request, const activity_view *view, plait_body *body,
                          arena *scratch);
} activity_format;

plait_pass_result report_activity(activity_request *request, const activity_format *format);

/* Appends one function's part of the report. In JSON it ends in a comma, which the last must lose. */
void write_activity(const activity_request *request, const activity_view *view, text_span function,
                    const subject_vector *subjects, buffer *out);

/* For `choose_ports`. A parameter brings in its own value and all the memory behind it; a result, likewise.
 */
void add_parameter_ports(const activity_summary *summary, uint32_t index, bool with_value, port_set *set);

/* Adds the results that hold or point to floats, or all of them if the request says so. */
void add_result_ports(const activity_request *request, const plait_body *body,
                      const activity_summary *summary, port_set *outputs);
