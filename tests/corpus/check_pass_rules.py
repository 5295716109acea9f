"""Every built-in pass, alone and in the recipes, is clean under --check=all.

By default on generated modules and a sample of the corpus; with PLAIT_FULL, on all of it but the large modules.
"""
import os
import re
import subprocess
import tempfile
from pathlib import Path

import harness

LISTING = harness.run(harness.PLAIT_OPT, "--list-passes").decode()
FLAGS = ["-O", "-Os", *(f"--{name}" for name in re.findall(r"(?m)^  ([a-z][\w-]+)", LISTING))]
BROKEN_RULE = re.compile(r".*(?:pass '.*' on '.*' |breaks isolation|IR is invalid after).*")


def batches(scratch):
    generated = Path(scratch, "generated.mlir")
    generated.write_bytes(harness.run(harness.ORACLE / "gen-mlir", "--functions", 12, "--shape", "nested"))
    yield [generated, harness.PROJECT / "tests/lit/runtime/Inputs/three.spvasm"]
    if not os.environ.get("PLAIT_CORPUS"):
        return
    for folder in sorted(harness.corpus().glob("*/*/")):
        files = sorted(file for file in folder.iterdir() if file.suffix in (".spv", ".mlir"))
        if not harness.FULL:
            files = [file for file in files if file.stat().st_size < 50_000][:60:20]
        if files and folder.name != "large":
            yield files


def check(flag):
    """A pass may refuse a format or a file, but not all of them; it may not break a rule or crash."""
    written = 0
    for files in BATCHES:
        with tempfile.TemporaryDirectory() as folder:
            done = subprocess.run([harness.PLAIT_OPT, flag, "--check=all", "--allow-unregistered-dialect",
                                   "--out-dir", folder, *files], capture_output=True, text=True, errors="replace")
            written += len(os.listdir(folder))
        broken = BROKEN_RULE.findall(done.stderr)
        if broken or done.returncode not in (0, 1):
            raise harness.Failure(f"status {done.returncode} in {files[0].parent}\n" + "\n".join(broken[:3]))
    if not written:
        raise harness.Failure(f"it ran on no file: {done.stderr[:300]}")


with tempfile.TemporaryDirectory() as temporary:
    BATCHES = list(batches(temporary))
    harness.check_all(check, FLAGS)
