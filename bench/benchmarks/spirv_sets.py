"""SPIR-V: sets of files

`-O` on every file of a set, into an empty folder: plait's batch form, and spirv-opt under `xargs -P`. Files on
which spirv-opt fails are left out on both sides.
"""
from frame import Bench, geometric_mean, megabytes, speed_up

ORDER = 20


def run(bench: Bench) -> None:
    table = bench.table("", "set", "files", "size", "plait", "spirv-opt", "speed-up")
    chart = bench.chart("spirv-sets", "-O on sets of SPIR-V files", "", "times as fast as spirv-opt")
    ratios = []
    for name, whole_set in bench.inputs.spirv_sets().items():
        files = list(bench.spirv_opt_outputs(whole_set, "-O"))
        ours, peer = bench.measure(bench.plait_batch(files, "-O"), bench.spirv_opt_batch(files, "-O"))
        ratios.append(speed_up(peer, ours))
        table.add(name, len(files), megabytes(sum(file.stat().st_size for file in files)), ours, peer, ratios[-1])
        chart.add("plait", name, ratios[-1].value)
    table.add("geometric mean", "", "", "", "", geometric_mean(ratios))
