"""The builder example's module is valid, the same from any number of threads, and right on lavapipe."""
import runpy
import tempfile
from pathlib import Path

import harness

EXAMPLE = harness.PLAIT_OPT.with_name("example-builder")
VALIDATOR = harness.spirv_tools() / "spirv-val"
RUNNER = runpy.run_path(str(harness.ORACLE / "difftest"))["runner"]("run-compute")


def expected(x):
    for step in range(16):
        for _ in range(step + 1):
            x = ((x * (2 * step + 3) >> 1) + step) % 2**32
    return x


def check(flags):
    with tempfile.TemporaryDirectory() as folder:
        module = Path(folder, "built.spv")
        if len({harness.run(EXAMPLE, "-", threads) for threads in (1, 3, 16)}) > 1:
            raise harness.Failure("the module depends on the number of threads")
        harness.run(EXAMPLE, module)
        if flags:
            harness.run(harness.PLAIT_OPT, *flags, module, "-o", module)
        harness.run(VALIDATOR, "--target-env", "vulkan1.0", module)
        rows = [line.split() for line in harness.run(RUNNER, module).decode().splitlines()]
    after = {place: int(value, 0) for place, _, _, value in rows}
    for index in range(16):
        given, result = (after[f"0:0.{binding}.0+{4 * index}"] for binding in (0, 1))
        if result != expected(given):
            raise harness.Failure(f"{given} became {result}, not {expected(given)}")


harness.check_all(check, [[], ["-O"]])
