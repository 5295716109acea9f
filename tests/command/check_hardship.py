"""Under signals and scarce resources plait-opt gives a right result or a clear error, and never a partial file."""
import os
import resource
import signal
import struct
import subprocess
import tempfile
import time
from pathlib import Path

import harness

COMMAND = [harness.PLAIT_OPT, "-O", "-j", "8", harness.LIBCLC, "-o"]
EXPECTED = harness.run(*COMMAND, "-")
OLD = b"the previous output"


def expect(condition, message):
    if not condition:
        raise harness.Failure(message)


def run_over_old_output(command, before=None, during=None):
    """The status and the errors, having checked that the folder holds one file, old or complete."""
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "out.spv")
        output.write_bytes(OLD)
        child = subprocess.Popen([*command, output], stderr=subprocess.PIPE, text=True, preexec_fn=before)
        if during:
            during(child)
        errors = child.communicate(timeout=60)[1]
        expect(os.listdir(folder) == ["out.spv"], f"left {os.listdir(folder)}")
        allowed = [EXPECTED] if child.returncode == 0 else [OLD] if child.returncode > 0 else [OLD, EXPECTED]
        expect(output.read_bytes() in allowed, f"a wrong output with status {child.returncode}")
        return child.returncode, errors


def stopped_by(number):
    def send_after(delay):
        return lambda child: (time.sleep(delay), child.send_signal(number))

    statuses = {run_over_old_output(COMMAND, lambda: signal.signal(signal.SIGINT, signal.SIG_DFL), send_after(delay))[0]
                for delay in (0, 0.002, 0.005, 0.01, 0.02, 0.04)}
    expect(-number in statuses and statuses <= {0, -number}, f"statuses {statuses}")


def interrupt():
    stopped_by(signal.SIGINT)


def termination():
    stopped_by(signal.SIGTERM)


def limited(kind, amount):
    return lambda: resource.setrlimit(kind, (amount, amount))


def little_memory():
    """Part of this range has room for the work but not for the threads' stacks."""
    statuses = set()
    for megabytes in (8, 12, 16, 24, 32, 48, 64, 96, 128, 256, 4096):
        status, errors = run_over_old_output(COMMAND, limited(resource.RLIMIT_AS, megabytes << 20))
        expect(status == 0 or status == 1 and "memory" in errors, f"{megabytes} MB: status {status}: {errors}")
        statuses.add(status)
    expect(statuses == {0, 1}, f"statuses {statuses}")


def full_disk():
    status, errors = run_over_old_output(COMMAND, limited(resource.RLIMIT_FSIZE, len(EXPECTED) // 2))
    expect(status == 1 and "cannot write" in errors, f"status {status}: {errors}")


def closed_pipe():
    child = subprocess.Popen([*COMMAND, "-"], stdout=subprocess.PIPE, stderr=subprocess.PIPE)
    child.stdout.close()
    errors = child.stderr.read()
    expect(child.wait() == 1 and b"Broken pipe" in errors, f"status {child.returncode}: {errors}")


def huge_claims():
    """Tiny inputs that claim a huge id bound, array or tensor get an answer in little memory."""
    shader = harness.run(harness.PLAIT_OPT, harness.PROJECT / "tests/lit/command/Inputs/shader.spvasm", "-o", "-")
    array = Path(__file__).with_name("huge-array.spvasm").read_bytes()
    tensor = (b"func.func @f() -> tensor<4000000000x4000000xi32> {\n"
              b"%0 = arith.constant dense<1> : tensor<4000000000x4000000xi32>\n"
              b"%1 = arith.addi %0, %0 : tensor<4000000000x4000000xi32>\n"
              b"return %1 : tensor<4000000000x4000000xi32>\n}")
    for source in (shader[:12] + struct.pack("I", 0xFFFFFFFF) + shader[16:], array, tensor, b"module {" * 100_000):
        done = subprocess.run([harness.PLAIT_OPT, "-O", "-o", "-"], input=source, capture_output=True, timeout=10,
                              preexec_fn=limited(resource.RLIMIT_AS, 512 << 20))
        is_clear = done.returncode == 1 and b"error" in done.stderr and b"out of memory" not in done.stderr
        expect(done.returncode == 0 or is_clear, f"{source[:30]}: status {done.returncode}: {done.stderr[:200]}")


harness.check_all(lambda case: case(), [interrupt, termination, little_memory, full_disk, closed_pipe, huge_claims],
                  threads=1)  # preexec_fn is not safe among threads
