"""The library

A variant is `plait_specialize` with `-O` on a shader that was optimized and read beforehand, on one thread, as the
median of 101 calls. spirv-opt freezes, folds and optimizes the same file, as a process. The shaders are evenly spaced
by size among those with specialization constants.
"""
from pathlib import Path

from frame import Bench, geometric_mean, megabytes, seconds, times
from frame.inputs import PROJECT, output_of
from frame.report import NOTHING

ORDER = 60
SHADERS = 7
SPEC_ID = b"\x47\x00\x04\x00"  # OpDecorate with one parameter


def has_spec_constants(file: Path) -> bool:
    return any(rest[4:8] == b"\1\0\0\0" for rest in file.read_bytes().split(SPEC_ID)[1:])


def run(bench: Bench) -> None:
    sets = bench.inputs.spirv_sets()
    files = sorted(filter(has_spec_constants, sets.get("ggml-vk") or sets["generated shaders"]),
                   key=lambda file: (file.stat().st_size, file.name))
    table = bench.table("", "shader", "optimized size", "one variant", "spirv-opt", "speed-up", "`plait_optimize -O`")
    optimized, ratios = bench.stopwatch.scratch / "optimized.spv", []
    for file in (files[(2 * index + 1) * len(files) // (2 * SHADERS)] for index in range(SHADERS)):
        output_of(bench.program("plait-opt"), "-O", file, "-o", optimized)
        ours = bench.json_from(bench.program("bench-embedding"), optimized, 40)
        peer, = bench.measure(bench.spirv_opt(optimized, "--freeze-spec-const", "--fold-spec-const-op-composite", "-O"),
                              runs=5)
        ratios.append(times(peer.median / ours["variant_s"]) if peer.times else NOTHING)
        table.add(file.stem, megabytes(optimized.stat().st_size), seconds(ours["variant_s"]), peer, ratios[-1],
                  seconds(ours["optimize_s"]))
    table.add("geometric mean", "", "", "", geometric_mean(ratios))

    tiny = PROJECT / "tests/lit/command/Inputs/shader.spvasm"
    many = bench.json_from(bench.program("bench-embedding"), tiny, 100_000)
    table = bench.table("One context optimizes a tiny shader 100,000 times in a row.", "each call",
                        "peak memory after 1,000", "after 100,000")
    table.add(seconds(many["optimize_s"]), megabytes(many["early_peak"]), megabytes(many["last_peak"]))
