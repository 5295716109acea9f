/* The one pass that is made of nothing but the executor. */
#pragma once

#include "plait/pass.h"

extern const plait_pass_info fixed_point_pass;
