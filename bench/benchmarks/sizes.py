"""Growth with size

Each row has ten times the input of the row above it. SPIR-V runs `-O`, and MLIR `mem2reg,canonicalize,cse`.
"""
from pathlib import Path

from frame import Bench
from frame.inputs import LIBCLC
from frame.sweeps import sweep_sizes

ORDER = 42


def series(bench: Bench) -> dict[str, dict[str, Path]]:
    inputs = bench.inputs
    return {"libclc": {f"{copies} times": inputs.replicated(LIBCLC, copies) for copies in (2, 20)},
            "shader": {f"{copies} times": inputs.replicated(inputs.shader(1, 30), copies) for copies in (3, 30, 300)},
            "uniform": {f"{count:,} functions": inputs.mlir("uniform", count) for count in (200, 2000, 20_000)},
            "tiny": {f"{count:,} functions": inputs.mlir("tiny", count) for count in (10_000, 100_000, 1_000_000)}}


def run(bench: Bench) -> None:
    def job(file: Path) -> tuple[Path, list[str]]:
        return file, ["-O" if file.suffix == ".spv" else bench.on_functions(file, "mem2reg,canonicalize,cse")]

    sweep_sizes(bench, {kind: {name: job(file) for name, file in files.items()}
                        for kind, files in series(bench).items()})
