"""What the check_*.py scripts share. Their settings come from the environment:

  PLAIT_BIN           the folder of our commands; ctest sets it
  PLAIT_CORPUS        the folder that holds the corpus's spirv/ and mlir/
  PLAIT_SPIRV_TOOLS   the folder of a current spirv-val, spirv-as and spirv-dis
  PLAIT_FULL=1        use the full counts, not those sized for CI
"""
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

SKIPPED = 77
PROJECT = Path(__file__).resolve().parent.parent.parent
ORACLE = PROJECT / "tests" / "oracle"
TOOL_PATH = os.pathsep.join(filter(None, [os.environ.get("PLAIT_SPIRV_TOOLS"), os.environ["PATH"]]))
PLAIT_OPT = Path(os.environ["PLAIT_BIN"]).resolve() / "plait-opt"
FULL = os.environ.get("PLAIT_FULL") == "1"
LIBCLC = Path("/usr/lib/clc/spirv64-mesa3d-.spv")
MLIR_SHAPES = ["uniform", "skewed", "nested", "tiny"]


class Failure(Exception):
    """One case went wrong."""


def folder_or_skip(variable):
    if not os.environ.get(variable):
        print(f"skipped: {variable} is not set")
        sys.exit(SKIPPED)
    return Path(os.environ[variable])


def corpus():
    return folder_or_skip("PLAIT_CORPUS")


def spirv_tools():
    return folder_or_skip("PLAIT_SPIRV_TOOLS")


def run(*command, stdin=b""):
    """The command's standard output. Any status but 0 is a Failure."""
    words = [str(word) for word in command]
    done = subprocess.run(words, input=stdin, capture_output=True)
    if done.returncode:
        output = (done.stderr or done.stdout).decode(errors="replace")
        raise Failure(f"{' '.join(words)[:300]}: status {done.returncode}\n{output[-2000:]}")
    return done.stdout


def run_batch(flags, files):
    """What plait-opt's batch form makes of each file."""
    with tempfile.TemporaryDirectory() as folder:
        run(PLAIT_OPT, *flags, "--out-dir", folder, *files)
        return [Path(folder, file.name).read_bytes() for file in files]


def check_all(check, cases, threads=None):
    """Calls check(case) for every case, on every core, and exits with the verdict."""
    def attempt(case):
        try:
            check(case)
            return True
        except Failure as failure:
            print(f"FAIL {getattr(case, '__name__', case)}: {failure}", flush=True)
            return False

    with ThreadPoolExecutor(threads or len(os.sched_getaffinity(0))) as pool:
        verdicts = list(pool.map(attempt, cases))
    print(f"{sum(verdicts)} of {len(verdicts)} cases are right")
    sys.exit(0 if verdicts and all(verdicts) else 1)
