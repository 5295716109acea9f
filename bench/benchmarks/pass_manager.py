"""The pass manager and its instrumentation

A pass that changes nothing, on 100,000 tiny functions, timed through the API; the first pass of a list also pays for
finding the functions and sharing them out. Then `-O` on the large SPIR-V modules with each report or check turned on,
as the best of interleaved runs.
"""
from frame import Bench, speed_up
from frame.measure import Sample
from frame.report import NOTHING, Figure, percent, seconds

ORDER = 60


def added(plain: Sample, watched: Sample) -> Figure:
    return percent(watched.best / plain.best - 1) if plain.times and watched.times else NOTHING


def time_empty_pass(bench: Bench) -> None:
    table = bench.table("For each function:", "threads", "first pass", "each further pass", "first, timed",
                        "further, timed")
    for threads in sorted({1, bench.threads}):
        costs = bench.json_from(bench.program("bench-pass_manager"), bench.inputs.mlir("tiny", 100_000), threads)
        table.add(threads, *(seconds(cost[key]) for cost in costs for key in ("first", "further")))


def time_reports(bench: Bench) -> None:
    timing, trace = "--mlir-timing", f"--trace={bench.output / 'trace.json'}"
    flags = {"timing": timing, "trace": trace, "statistics": "--mlir-pass-statistics",
             "reproducer": f"--mlir-pass-pipeline-crash-reproducer={bench.output / 'reproducer'}",
             "all checks": "--check=all"}
    table = bench.table("Time added:", "module", "-O alone", *flags, "speed-up with timing and trace")
    for name, file in bench.inputs.large_spirv().items():
        plain, serial, both, *watched = bench.measure(
            bench.plait(file, "-O"), bench.plait(file, "-O", timing, trace, threads=1),
            bench.plait(file, "-O", timing, trace), *(bench.plait(file, "-O", flag) for flag in flags.values()))
        table.add(name, plain, *(added(plain, sample) for sample in watched), speed_up(serial, both, best=True))


def run(bench: Bench) -> None:
    time_empty_pass(bench)
    time_reports(bench)
