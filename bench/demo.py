"""Optimizes the 2,166 functions of Debian's libclc, beside spirv-opt."""
import os
import sys
import tempfile
from pathlib import Path

from frame import Bench, megabytes, memory, output_size, speed_up
from frame.inputs import LIBCLC, PROJECT, Inputs
from frame.measure import Stopwatch
from frame.report import Section

with tempfile.TemporaryDirectory() as scratch:
    inputs = Inputs(Path(scratch), PROJECT / "build" / "bin", None)
    bench = Bench(inputs, Stopwatch(Path(scratch)), len(os.sched_getaffinity(0)), Section("demo", ""))
    print(f"Running -O on {LIBCLC} ({megabytes(LIBCLC.stat().st_size).text}) with {bench.threads} threads\n")
    ours, peer = bench.measure(bench.plait(LIBCLC, "-O"), bench.spirv_opt(LIBCLC, "-O"))
table = bench.table("", "", "time", "peak memory", "output")
for name, sample in (("plait-opt -O", ours), ("spirv-opt -O --skip-validation", peer)):
    table.add(name, sample, memory(sample), output_size(sample))
print(f"{table.markdown()}\n\nSpeed-up: {speed_up(peer, ours).text}")
print("On a file of your own: build/bin/plait-opt -O in.spv -o out.spv")
sys.exit(bool(ours.problem))
