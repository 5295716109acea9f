"""Threads and shapes

`-O` on the large SPIR-V modules, and `mem2reg,canonicalize,cse` on MLIR of each shape: functions of one size (uniform),
a few that are a hundred times the rest (skewed), modules within modules (nested), five ops each (tiny), and one giant
function, which one thread must work on.
"""
from frame import Bench
from frame.sweeps import sweep_threads

ORDER = 40


def run(bench: Bench) -> None:
    inputs = bench.inputs
    shapes = {"uniform": inputs.mlir("uniform", 20_000), "skewed": inputs.mlir("skewed", 10_000),
              "nested": inputs.mlir("nested", 20_000), "tiny": inputs.mlir("tiny", 100_000),
              "giant": inputs.stress("diamonds", 50_000)}
    shapes |= {file.stem: file for file in inputs.real_mlir() if file.stat().st_size > 10e6}
    sweep_threads(bench, {f"large {name}": (file, ["-O"]) for name, file in inputs.large_spirv().items()} | {
        name: (file, [bench.on_functions(file, "mem2reg,canonicalize,cse")]) for name, file in shapes.items()})
