/* Joins bodies that were filled apart. */
#pragma once

#include "ir/body.h"
#include "runtime/scheduler/scheduler.h"

/* Moves the ops of each part, in order, to the end of a block, and destroys the parts. The first region and
 * the first block of a part are those that hold its ops; that block has no arguments and no edge into it. No
 * body here has use lists. */
void splice_bodies(worker *self, plait_body *body, plait_block block, plait_body *const *parts,
                   uint32_t count);
