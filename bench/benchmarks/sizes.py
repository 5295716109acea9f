"""Growth with size

Each row has ten times the input of the row above it. SPIR-V runs `-O`, and MLIR `mem2reg,canonicalize,cse`.
"""
from pathlib import Path

from frame import Bench, megabytes, memory, speed_up, times
from frame.inputs import LIBCLC

ORDER = 42


def sweeps(bench: Bench) -> dict[str, dict[str, Path]]:
    inputs = bench.inputs
    return {"libclc": {f"{copies} times": inputs.replicated(LIBCLC, copies) for copies in (2, 20)},
            "shader": {f"{copies} times": inputs.replicated(inputs.shader(1, 30), copies) for copies in (3, 30, 300)},
            "uniform": {f"{count:,} functions": inputs.mlir("uniform", count) for count in (200, 2000, 20_000)},
            "tiny": {f"{count:,} functions": inputs.mlir("tiny", count) for count in (10_000, 100_000, 1_000_000)}}


def run(bench: Bench) -> None:
    table = bench.table("", "input", "size", "time", "growth", "memory", "growth")
    chart = bench.chart("sizes", "Time by size of input", "MB", "seconds", logarithmic=True)
    for kind, files in sweeps(bench).items():
        samples = bench.measure(*(
            bench.plait(file, "-O" if file.suffix == ".spv" else bench.on_functions(file, "mem2reg,canonicalize,cse"))
            for file in files.values()))
        for (name, file), sample, smaller in zip(files.items(), samples, [None, *samples]):
            grew = times(sample.peak_bytes / smaller.peak_bytes) if smaller and smaller.times and sample.times else None
            table.add(f"{kind}, {name}", megabytes(file.stat().st_size), sample,
                      speed_up(sample, smaller) if smaller else "", memory(sample), grew or "")
            chart.add(kind, file.stat().st_size / 1e6, sample.median if sample.times else None)
