/* The `format` option of the passes that print a report. */
#pragma once

#include "plait/pass.h"

#include <string.h>

#define REPORT_FORMAT_OPTION                                  \
    {                                                         \
        "format", PLAIT_OPTION_STRING, "text", "text or json" \
    }

static inline bool report_is_json(const plait_pass_state *state, size_t option)
{
    return strcmp(plait_option_string(state, option), "json") == 0;
}

/* For a pass's `initialize`. False after an error. */
static inline bool check_report_format(plait_pass_state *state, size_t option)
{
    const char *format = plait_option_string(state, option);
    if (report_is_json(state, option) || strcmp(format, "text") == 0)
        return true;
    plait_report(state, PLAIT_ERROR, 0, "'format' must be text or json, not '%s'", format);
    return false;
}
