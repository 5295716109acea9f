"""Generated shaders and kernels, and the corpus's runnable shaders, compute the same after -O and -Os."""
import os
import shlex

import harness

SEEDS = 2000 if harness.FULL else 6
FRAGMENT_SEEDS = 300 if harness.FULL else 3
CORPUS_STRIDE = 1 if harness.FULL else 64


def check(case):
    flag, *arguments = case
    tools = ["--tools", harness.spirv_tools()] if os.environ.get("PLAIT_SPIRV_TOOLS") else []
    optimizer = f"{shlex.quote(str(harness.PLAIT_OPT))} {flag}"
    report = harness.run(harness.ORACLE / "difftest", "--optimizer", optimizer, *tools, *arguments)
    print(*case[:2], "difftest says", report.decode().splitlines()[-1])


def cases(flag, turn):
    """The two flags get different seeds and files, unless all are run."""
    def seeds(count):
        return ["--seeds", f"{turn * count + 1}..{(turn + 1) * count}"]

    yield from ([flag, *seeds(SEEDS)], [flag, "--kernel", *seeds(SEEDS)], [flag, "--fragment", *seeds(FRAGMENT_SEEDS)])
    if os.environ.get("PLAIT_CORPUS") and os.environ.get("PLAIT_SPIRV_TOOLS"):
        root = harness.corpus() / "spirv"
        runnable = (root / "BUFFER-ONLY.txt").read_text().split()
        yield [flag, "--files", *(root / name for name in runnable[turn * CORPUS_STRIDE // 2::CORPUS_STRIDE])]


harness.check_all(check, [*cases("-O", 0), *cases("-Os", 0 if harness.FULL else 1)])
