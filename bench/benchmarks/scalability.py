"""Predicted scalability

What `--scalability-report` says of a run on one thread (the median of three), beside the speed-up that whole processes
show. The columns for more cores than the machine has are predictions only.
"""
from frame import Bench
from frame.sweeps import predict

ORDER = 45


def run(bench: Bench) -> None:
    inputs = bench.inputs
    mlir = {"uniform": inputs.mlir("uniform", 20_000), "nested": inputs.mlir("nested", 20_000),
            "tiny": inputs.mlir("tiny", 100_000)}
    mlir |= {file.stem: file for file in inputs.real_mlir() if file.stat().st_size > 10e6}
    predict(bench, {f"large {name}": (file, ["-O"]) for name, file in inputs.large_spirv().items()} | {
        name: (file, [bench.on_functions(file, "mem2reg,canonicalize,cse")]) for name, file in mlir.items()})
