"""Generated shaders and kernels, and the corpus's runnable shaders, compute the same after -O."""
import os
import shlex

import harness

SEEDS = 300 if harness.FULL else 16
CORPUS_STRIDE = 1 if harness.FULL else 24
OPTIMIZER = f"{shlex.quote(str(harness.PLAIT_OPT))} -O"


def check(arguments):
    tools = ["--tools", harness.spirv_tools()] if os.environ.get("PLAIT_SPIRV_TOOLS") else []
    report = harness.run(harness.ORACLE / "difftest", "--optimizer", OPTIMIZER, *tools, *arguments)
    print(*arguments[:1], "difftest says", report.decode().splitlines()[-1])


cases = [["--seeds", f"1..{SEEDS}"], ["--kernel", "--seeds", f"1..{SEEDS}"]]
if os.environ.get("PLAIT_CORPUS") and os.environ.get("PLAIT_SPIRV_TOOLS"):
    root = harness.corpus() / "spirv"
    runnable = (root / "BUFFER-ONLY.txt").read_text().split()
    cases.append(["--files", *(root / name for name in runnable[::CORPUS_STRIDE])])
harness.check_all(check, cases)
