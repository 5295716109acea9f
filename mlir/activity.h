/* Activity analysis on MLIR, with Enzyme's attributes. */
#pragma once

#include "passes/activity/report.h"

extern const activity_format mlir_activity_format;
