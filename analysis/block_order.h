/* Orders of a region's blocks. */
#pragma once

#include "ir/body.h"
#include "support/vector.h"

/* Reverse postorder over edges and structural references, so that a block follows its dominators and each
 * construct is one run of blocks, with its continue construct last and its merge block after it. A switch's
 * cases keep their order. Blocks that cannot be reached in either way are left out. */
u32_vector structured_order(const plait_body *body, plait_region region, arena *memory);

/* Every block of the region in an order fit for writing: as they stand if control flow has not changed since
 * reading, otherwise in structured order with the unreachable ones last. */
u32_vector layout_order(const plait_body *body, plait_region region, arena *memory);
