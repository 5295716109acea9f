"""MLIR

`mem2reg,canonicalize,cse` on every function, from text to text. mlir-opt's mem2reg makes invalid IR of lua-debug, so
there both sides run `canonicalize,cse`.
"""
from frame import Bench, geometric_mean, megabytes, memory, speed_up

ORDER = 30


def run(bench: Bench) -> None:
    table = bench.table("", "input", "size", "plait", "mlir-opt", "speed-up", "plait's memory", "mlir-opt's")
    chart = bench.chart("mlir-files", "mem2reg, canonicalize and cse on MLIR text", "", "times as fast as mlir-opt")
    files = {file.stem: file for file in bench.inputs.real_mlir()}
    over_five_megabytes = []
    for name, file in (files | {"10,000 generated functions": bench.inputs.mlir("uniform", 10_000)}).items():
        pipeline = bench.on_functions(file, "canonicalize,cse" if name == "lua-debug" else "mem2reg,canonicalize,cse")
        ours, peer = bench.measure(bench.plait(file, pipeline), bench.mlir_opt(file, pipeline))
        table.add(name, megabytes(file.stat().st_size), ours, peer, speed_up(peer, ours), memory(ours), memory(peer))
        chart.add("plait", name, speed_up(peer, ours).value)
        if name in files and file.stat().st_size > 5e6:
            over_five_megabytes.append(speed_up(peer, ours))
    if over_five_megabytes:
        table.add("real files over 5 MB, geometric mean", "", "", "", geometric_mean(over_five_megabytes))
