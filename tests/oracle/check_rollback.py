"""Random rematerializations keep a program's results, listeners can follow them, and rollback restores every byte.

The arguments FIRST LAST choose the seeds.
"""
import os
import sys
import tempfile
from pathlib import Path

import harness

PLUGIN = f"--load-pass-plugin={harness.PLAIT_OPT.with_name('plugin-random-rematerializer.so')}"
DEBUG_FILES = sorted(Path(os.environ.get("PLAIT_CORPUS", "/nonexistent")).glob("spirv/ggml-vk-debug/*.spv"))


def scramble(module, seed, *flags):
    """The module after random steps, once the same steps have been shown to roll back."""
    def run(*passes):
        return harness.run(harness.PLAIT_OPT, PLUGIN, "--verify-each", *flags, *passes, "-o", "-", stdin=module)

    untouched = run()
    if run(f"--random-rematerializer=seed={seed}") != untouched:
        raise harness.Failure("the output differs after rollback")
    scrambled = run(f"--random-rematerializer=seed={seed} rollback=false")
    if scrambled == untouched:
        raise harness.Failure("nothing was rematerialized")
    return scrambled


def check_spirv(seed):
    text = harness.run(harness.ORACLE / "gen-flow", seed, *["--kernel"] * (seed % 4 == 0))
    module = harness.run(harness.PLAIT_OPT, *["--mem2reg"] * (seed % 2), "-o", "-", stdin=text)
    with tempfile.TemporaryDirectory() as folder:
        before, after = Path(folder, "before.spv"), Path(folder, "after.spv")
        before.write_bytes(module)
        after.write_bytes(scramble(module, seed))
        harness.run(harness.ORACLE / "run-library", before, after)


def check_mlir(seed):
    module = harness.run(harness.ORACLE / "gen-mlir", "--main", "--seed", seed, "--functions", 8)
    modules = module, scramble(module, seed, "--mlir-print-debuginfo")
    if len({harness.run(harness.ORACLE / "run-mlir", stdin=text) for text in modules}) != 1:
        raise harness.Failure("the checksum changes")


def check_debug_information(seed):
    scramble(harness.run(harness.PLAIT_OPT, "-O", DEBUG_FILES[seed % len(DEBUG_FILES)], "-o", "-"), seed)


first, last = map(int, sys.argv[1:] or (1, 200 if harness.FULL else 4))
checks = [check_spirv, check_mlir] + [check_debug_information] * bool(DEBUG_FILES)
harness.check_all(lambda case: case[0](case[1]), [(check, seed) for seed in range(first, last + 1) for check in checks])
