"""The layer lint refuses an include that goes up or across, however it is spelled, and takes the others."""
from pathlib import Path

import harness
import layers

REFUSED = [
    ("support/new.c", '"ir/body.h"'),
    ("include/plait/new.h", '"support/arena.h"'),
    ("runtime/scheduler/new.c", '"runtime/context.h"'),
    ("analysis/new.c", '"passes/passes.h"'),
    ("passes/new.c", '"spirv/module.h"'),
    ("passes/new.c", "<spirv/module.h>"),
    ("passes/new.c", '"../spirv/module.h"'),
    ("passes/new.c", '"support/../spirv/module.h"'),
    ("mlir/new.c", '"spirv/module.h"'),
    ("tools/new.c", '"driver/job.h"'),
    ("examples/new.c", "<ir/body.h>"),
]
TAKEN = [
    ("passes/new.c", '"ir/body.h"'),
    ("driver/new.c", '"spirv/module.h"'),
    ("support/new.c", "<sys/mman.h>"),
    ("examples/new.c", "<plait/plait.h>"),
    ("examples/new.c", "<spirv/unified1/spirv.h>"),
]


def check(case):
    file, header = case
    if any(layers.violations(Path(file), f"#include {header}")) != (case in REFUSED):
        raise harness.Failure("the verdict is wrong")


harness.check_all(check, REFUSED + TAKEN)
