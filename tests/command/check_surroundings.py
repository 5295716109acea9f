"""Under a jobserver plait starts a thread for each token, and gives them back. On a terminal it shows progress."""
import os
import pty
import re
import select
import shutil
import signal
import subprocess
import tempfile
import time
from pathlib import Path

import harness

CORES = len(os.sched_getaffinity(0))
PROBES = f"--load-pass-plugin={harness.PLAIT_OPT.parent / 'plugin-probes.so'}"
FOLDER = tempfile.TemporaryDirectory()
INPUT = Path(FOLDER.name, "in.mlir")
INPUT.write_bytes(harness.run(harness.ORACLE / "gen-mlir", "--functions", 1000))
COMMAND = [harness.PLAIT_OPT, PROBES, INPUT, "-o", os.devnull]


def expect(condition, message):
    if not condition:
        raise harness.Failure(message)


def tokens_in(descriptor):
    os.set_blocking(descriptor, False)
    try:
        return os.read(descriptor, 100)
    except BlockingIOError:
        return b""


def traced_threads(address, descriptors=()):
    """How many threads worked."""
    with tempfile.NamedTemporaryFile("r") as trace:
        subprocess.run([*COMMAND, "-O", f"--trace={trace.name}"], check=True,
                       pass_fds=descriptors, env=os.environ | {"MAKEFLAGS": f" -j9 --jobserver-auth={address}"})
        return Path(trace.name).read_text().count('"thread_name"')


def start_sleeping(address, descriptors=()):
    return subprocess.Popen([*COMMAND, "--test-sleep=ms=1000"], pass_fds=descriptors, stderr=subprocess.DEVNULL,
                            env=os.environ | {"MAKEFLAGS": f" -j9 --jobserver-auth={address}"})


def pipe_without_tokens():
    ends = os.pipe()
    expect(traced_threads("%d,%d" % ends, ends) == 1, "a thread was started without a token")
    expect(os.get_blocking(ends[0]), "make's pipe was left non-blocking")


def withheld_pipe():
    expect(traced_threads("90,91") == 1, "a thread was started without a token")


def tokens_come_back():
    path = Path(FOLDER.name, "fifo")
    os.mkfifo(path)
    ends = os.pipe()
    for address, reading, writing in ((f"fifo:{path}", *[os.open(path, os.O_RDWR)] * 2), ("%d,%d" % ends, *ends)):
        os.write(writing, b"xy")
        traced_threads(address, ends)
        expect(sorted(tokens_in(reading)) == sorted(b"xy"), f"tokens were lost at {address}")


def token_is_held_until_a_signal():
    if CORES == 1:
        return
    ends = os.pipe()
    os.write(ends[1], b"x")
    child = start_sleeping("%d,%d" % ends, ends)
    deadline = time.monotonic() + 60
    while select.select([ends[0]], [], [], 0)[0] and time.monotonic() < deadline:
        time.sleep(0.01)
    was_taken = not select.select([ends[0]], [], [], 0)[0]
    child.terminate()
    expect(child.wait() == -signal.SIGTERM and was_taken, "the token was not taken")
    expect(tokens_in(ends[0]) == b"x", "the token was lost")


def real_make():
    if shutil.which("make"):
        rule = f"all: a b c\na b c:\n\t+{' '.join(map(str, COMMAND))} -O\n"
        done = subprocess.run(["make", "-s", "-j4", "-f", "-"], input=rule, capture_output=True, text=True)
        expect(done.returncode == 0 and not done.stderr, done.stderr)


def progress_line():
    ours, theirs = pty.openpty()
    child = subprocess.Popen([*COMMAND, "--test-sleep=ms=1000"], stderr=theirs)
    shown = b""
    while b"function runs" not in shown and select.select([ours], [], [], 60)[0]:
        shown += os.read(ours, 1000)
    child.terminate()
    child.wait()
    expect(re.search(rb"\[\d+\.\d s\] Pipeline: \d+ of 100\d function runs", shown), f"the terminal shows {shown}")


harness.check_all(lambda case: case(), [progress_line, pipe_without_tokens, withheld_pipe, tokens_come_back,
                                        token_is_held_until_a_signal, real_make])
