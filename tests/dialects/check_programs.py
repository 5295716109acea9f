"""Optimized lua, bzip2 and zstd, translated and compiled with the LLVM tools, still do their jobs.

PLAIT_ORDERS=N adds N seeded random orders of passes for each program."""
import bz2
import os
import random
import re
import tempfile
from pathlib import Path

import harness
import mlir_passes

REAL = harness.corpus() / "mlir" / "real"
HERE = Path(__file__).resolve().parent
TEXT = (REAL / "blas-d-fir.mlir").read_bytes()[:400_000]
ORDERS = int(os.environ.get("PLAIT_ORDERS", 0))
BASIC = ["--mem2reg", "--canonicalize", "--cse", "--dce", "--symbol-dce"]


def check_lua(program):
    if harness.run(program, HERE / "exercise.lua") != b"all right\n":
        raise harness.Failure("the script does not finish")


def check_bzip2(program):
    packed = harness.run(program, "-c", stdin=TEXT)
    if packed != bz2.compress(TEXT) or harness.run(program, "-dc", stdin=packed) != TEXT:
        raise harness.Failure("the data is wrong")


def check_zstd(program):
    harness.run(program, stdin=TEXT)


PROGRAMS = {"lua": (check_lua, ["-lm", "-ldl"]), "bzip2": (check_bzip2, []),
            "zstd": (check_zstd, [HERE / "zstd_main.c"])}


def check(case):
    name, flags = case
    # clang -O0 forbids inlining everywhere, which would leave that pass untested.
    module = re.sub(rb"\bno_inline, ", b"", (REAL / f"{name}.mlir").read_bytes())
    optimized = harness.run(harness.PLAIT_OPT, *flags, stdin=module)
    run_program, link_flags = PROGRAMS[name]
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder, name)
        harness.run("clang-22", "-w", "-O0", *link_flags, "-o", program, "-x", "ir", "-",
                    stdin=harness.run("mlir-translate-22", "--mlir-to-llvmir", stdin=optimized))
        run_program(program)


RECIPES = [BASIC, ["-O"], ["-Os"]] if harness.FULL else [["-O"]]
harness.check_all(check, [(name, flags) for name in (PROGRAMS if harness.FULL else ["bzip2"])
                          for flags in RECIPES + [mlir_passes.random_order(random.Random(f"{name}{seed}"))
                                                  for seed in range(ORDERS)]])
