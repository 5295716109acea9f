/* print-activity-analysis, which needs to know both formats. */
#pragma once

#include "plait/pass.h"

extern const plait_pass_info print_activity_pass;
