"""After passes, mlir-opt still accepts every case of the corpus's suites, in custom syntax and in generic form."""
import subprocess

import harness

ROOT = harness.corpus() / "mlir"
FILES = sorted([*(ROOT / "suite-core").glob("*.mlir"), *(ROOT / "suite-generic").glob("*.mlir"),
                *(ROOT / "activity" / "generic").glob("*.mlir")])
FLAGS = ["--allow-unregistered-dialect", "--split-input-file"]
RECIPES = [["--mem2reg", "--canonicalize", "--cse"], ["-O", "--mlir-print-op-generic"]]
if harness.FULL:
    RECIPES += [["--canonicalize", "--mlir-print-op-generic"], ["--sroa", "--sccp", "--loop-invariant-code-motion"],
                ["--inline", "--adce", "--symbol-dce"]]


def check(flags):
    text = "\n// -----\n".join(file.read_text(errors="replace") for file in FILES).encode()
    done = subprocess.run(["mlir-opt-22", *FLAGS], input=harness.run(harness.PLAIT_OPT, *FLAGS, *flags, stdin=text),
                          capture_output=True)
    if done.returncode:
        raise harness.Failure(done.stderr.decode(errors="replace")[:3000])


harness.check_all(check, RECIPES)
