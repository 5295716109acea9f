"""Rematerialization

What `--rematerialize` adds to the time of `-O`, and what it does to the functions whose peak after `-O` is 32
registers or more.
"""
import json
import shutil
import subprocess
from pathlib import Path

from frame import Bench, Figure, percent, seconds
from frame.inputs import output_of
from frame.spirv_counts import count_spirv

ORDER = 60
HIGH_PRESSURE = 32


def peaks(bench: Bench, files: list[Path]) -> list[int]:
    """Of every function of the files, in order."""
    command = [str(word) for word in bench.plait_batch(files, "--print-register-pressure=format=json")]
    reports = subprocess.run(command, capture_output=True, check=True, text=True).stderr
    found: list[int] = []
    for report in json.loads("[" + reports.replace(']}\n{"functions"', ']},{"functions"') + "]"):
        found += [peak for _, peak in sorted((function["index"], function["peak"]) for function in report["functions"])]
    return found


def function_sizes(files: list[Path]) -> list[int]:
    sizes: list[int] = []
    for file in files:
        count_spirv(file.read_bytes(), sizes)
    return sizes


def optimized(bench: Bench, files: list[Path], name: str, flag: str) -> list[Path]:
    folder = bench.stopwatch.scratch / name
    shutil.rmtree(folder, ignore_errors=True)
    output_of(bench.program("plait-opt"), flag, "--out-dir", folder, *files)
    return [folder / file.name for file in files]


def summary(rows: list[tuple[int, int, int, int]]) -> tuple[int | Figure, ...]:
    old_peak, new_peak, old_size, new_size = map(sum, zip(*rows))
    means = [Figure(total / len(rows), f"{total / len(rows):.1f}") for total in (old_peak, new_peak)]
    return len(rows), *means, percent(1 - new_peak / old_peak), percent(new_size / old_size - 1)


def run(bench: Bench) -> None:
    table = bench.table("", "module", "-O", "added by the pass", "share")
    for size in "medium", "large":
        for kind, file in bench.inputs.large_spirv(size).items():
            alone, both = bench.measure(bench.plait(file, "-O"), bench.plait(file, "-O", "--rematerialize"), runs=2)
            table.add(f"{size} {kind}", alone, seconds(both.best - alone.best), percent(both.best / alone.best - 1))

    table = bench.table("", "set", "functions", "mean peak", "afterwards", "fall", "more instructions")
    everything: list[tuple[int, int, int, int]] = []
    for name, files in bench.inputs.spirv_sets().items():
        before = optimized(bench, files, "before", "-O")
        after = optimized(bench, before, "after", "--rematerialize")
        columns = peaks(bench, before), peaks(bench, after), function_sizes(before), function_sizes(after)
        rows = [row for row in zip(*columns, strict=True) if row[0] >= HIGH_PRESSURE]
        if rows:
            table.add(name, *summary(rows))
        everything += rows
    if everything:
        table.add("all", *summary(everything))
