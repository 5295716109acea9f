/* Activity analysis on SPIR-V, by variable and source line. */
#pragma once

#include "passes/activity/report.h"

extern const activity_format spirv_activity_format;
