"""Activity analysis

`--print-activity-analysis` on generated MLIR with more and more functions, and on real modules. Times are for the whole
command, reading and writing included, beside `-O` on the same module.
"""
from frame import Bench, speed_up

ORDER = 55
FLAG = "--print-activity-analysis"


def run(bench: Bench) -> None:
    inputs = bench.inputs
    modules = {f"{functions:,} functions": inputs.mlir("uniform", functions, 6) for functions in (25_000, 100_000)}
    modules["a chain of 20,000 calls"] = inputs.stress("call-chain", 20_000)
    modules |= {f"large {name}": file for name, file in inputs.large_spirv().items()}
    modules |= {file.stem: file for file in inputs.real_mlir() if file.stat().st_size > 10e6}
    table = bench.table("", "module", "1 thread", "2 threads", "gain", "-O, 2 threads")
    for name, file in modules.items():
        one, two, optimized = bench.measure(bench.plait(file, FLAG, threads=1), bench.plait(file, FLAG, threads=2),
                                            bench.plait(file, "-O", threads=2), runs=2)
        table.add(name, one, two, speed_up(one, two, best=True), optimized)
