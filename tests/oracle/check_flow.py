"""gen-flow's functions stay valid and give the same results under -O, -Os and seeded orders of the passes.

The arguments FIRST LAST choose the seeds.
"""
import os
import random
import sys
import tempfile
from pathlib import Path

import harness

PASSES = ["--mem2reg", "--mem2reg", "--canonicalize", "--canonicalize=cse=true speculate=4 test-convergence=true",
          "--cse",
          "--dce", "--adce", "--simplify-cfg", "--eliminate-dead-elements", "--sroa", "--sccp", "--forward-memory",
          "--eliminate-dead-stores", "--inline", "--inline=default-pipeline=", "--merge-return", "--unroll",
          "--loop-invariant-code-motion", "--rematerialize=target=1"]
VALIDATOR = harness.spirv_tools() / "spirv-val" if os.environ.get("PLAIT_SPIRV_TOOLS") else None


def check(seed):
    rng = random.Random(seed)
    text = harness.run(harness.ORACLE / "gen-flow", seed, *["--kernel"] * (seed % 4 == 0))
    with tempfile.TemporaryDirectory() as folder:
        original, optimized = Path(folder, "original.spv"), Path(folder, "optimized.spv")
        harness.run(harness.PLAIT_OPT, "-o", original, stdin=text)
        for flags in [rng.choice(["-O", "-O", "-Os"])], rng.choices(PASSES, k=rng.randint(2, 7)):
            try:
                harness.run(harness.PLAIT_OPT, "--verify-each", *flags, original, "-o", optimized)
                if VALIDATOR:
                    harness.run(VALIDATOR, optimized)
                harness.run("timeout", 120, harness.ORACLE / "run-library", original, optimized)
            except harness.Failure as failure:
                raise harness.Failure(f"{flags}: {failure}") from None


first, last = map(int, sys.argv[1:] or (1, 400 if harness.FULL else 4))
harness.check_all(check, range(first, last + 1))
