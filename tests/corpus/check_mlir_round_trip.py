"""With no pass, an MLIR module stays the same for mlir-opt.

In generic form that includes locations. Custom form may lose what mlir-opt's own custom form loses. Nothing in
suite-invalid crashes, and what breaks the rules of the dialects that plait knows is refused. Arguments choose sets.
"""
import re
import subprocess
import sys

import harness

ROOT = harness.corpus() / "mlir"
GENERIC, LOCATIONS, UNREGISTERED = "--mlir-print-op-generic", "--mlir-print-debuginfo", "--allow-unregistered-dialect"
SAMPLE = 12
# The faults of these lie inside the types and attributes of other dialects, which plait keeps as text.
FOREIGN_TEXT = re.compile(rb"[#!](acc|complex|dlti|emitc|llvm|test)\.")


def peer(text, *flags):
    return harness.run("mlir-opt-22", UNREGISTERED, "--mlir-disable-threading", *flags, stdin=text)


def ours(text, *flags):
    return harness.run(harness.PLAIT_OPT, UNREGISTERED, *flags, "-", stdin=text)


def check_valid(file):
    text = file.read_bytes()
    generic = ours(text, GENERIC, LOCATIONS, "-j1")
    if generic != ours(text, GENERIC, LOCATIONS, "-j4"):
        raise harness.Failure("differs at -j 4")
    if peer(generic, GENERIC, LOCATIONS) != peer(text, GENERIC, LOCATIONS):
        raise harness.Failure("the generic form changed")
    custom = peer(ours(text), GENERIC)
    if custom != peer(text, GENERIC) and custom != peer(peer(text), GENERIC):
        raise harness.Failure("the custom form changed")


def check_invalid(file):
    done = subprocess.run([harness.PLAIT_OPT, UNREGISTERED, file], capture_output=True)
    is_refused = done.returncode == 1 and not done.stdout and re.search(rb":\d+:\d+: error: ", done.stderr)
    if not is_refused and not (done.returncode == 0 and FOREIGN_TEXT.search(file.read_bytes())):
        raise harness.Failure(f"status {done.returncode}\n{done.stderr.decode(errors='replace')[:500]}")


def files_of(name):
    files = sorted((ROOT / name).glob("*.mlir"))
    if harness.FULL or name == "suite-invalid":
        return files
    return [min(files, key=lambda file: file.stat().st_size)] if name == "real" else files[::len(files) // SAMPLE]


def check(file):
    (check_invalid if file.parent.name == "suite-invalid" else check_valid)(file)


SETS = sys.argv[1:] or ["real", "suite-core", "suite-generic", "suite-invalid"]
harness.check_all(check, [file for name in SETS for file in files_of(name)])
