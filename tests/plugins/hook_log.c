/* An instrumentation that prints every hook but the stages', in module order, to standard output. */
#include "plugin_support.h"

static void log_hook(const plait_hook_call *call, const char *hook)
{
    const plait_event *event = call->event;
    int depth = 0;
    for (const plait_event *outer = event->parent; outer && outer->kind != PLAIT_EVENT_STAGE;
         outer = outer->parent)
        depth++;
    plait_text anchor = plait_body_name(event->anchor);
    char line[256];
    int length = snprintf(line, sizeof line, "%*s%s %s @%.*s%s\n", depth, "", hook, event->name,
                          (int)anchor.length, anchor.bytes,
                          event->failed    ? " failed"
                          : event->changed ? " changed"
                                           : "");
    plait_hook_write(call, line, (size_t)length < sizeof line ? (size_t)length : sizeof line - 1);
}

static void before_pipeline(const plait_hook_call *call)
{
    log_hook(call, "before-pipeline");
}

static void after_pipeline(const plait_hook_call *call)
{
    log_hook(call, "after-pipeline");
}

static void before_pass(const plait_hook_call *call)
{
    log_hook(call, "before-pass");
    if (call->event->pass && is_named(call->event->anchor, "vetoed"))
        plait_hook_fail(call, "vetoed by a hook");
}

static void after_pass(const plait_hook_call *call)
{
    log_hook(call, "after-pass");
}

static void after_pass_failed(const plait_hook_call *call)
{
    log_hook(call, "after-pass-failed");
}

static void before_analysis(const plait_hook_call *call)
{
    log_hook(call, "before-analysis");
}

static void after_analysis(const plait_hook_call *call)
{
    log_hook(call, "after-analysis");
}

static void install(plait_pass_manager *manager)
{
    plait_instrumentation hooks = {.before_pipeline = before_pipeline,
                                   .after_pipeline = after_pipeline,
                                   .before_pass = before_pass,
                                   .after_pass = after_pass,
                                   .after_pass_failed = after_pass_failed,
                                   .before_analysis = before_analysis,
                                   .after_analysis = after_analysis};
    plait_pass_manager_set_transcript(manager, stdout);
    plait_add_instrumentation(manager, &hooks, NULL);
}

bool plait_plugin_register(plait_context *context)
{
    plait_register_instrumentation(context, install);
    return true;
}
