"""What a driver makes of the output

Totals over the compute shaders that Mesa's RADV compiles, for a Radeon RX 6800 and without a GPU, in all four forms.
The driver is slow, so only every 24th of ggml's shaders is compiled unless `PLAIT_FULL=1` is set.
"""
import os
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from frame import Bench, Skip
from frame.inputs import GENERATORS, output_of

ORDER = 61


def statistics(program: Path, files: list[Path], threads: int) -> dict[str, list[int]]:
    """By file name: vector registers, scalar registers, spills and bytes of code."""
    def compile_some(first: int) -> str:
        return subprocess.run([program, *files[first::threads]], capture_output=True, text=True).stdout

    with ThreadPoolExecutor(threads) as pool:
        lines = "".join(pool.map(compile_some, range(threads))).splitlines()
    return {Path(name).name: list(map(int, figures)) for name, *figures in (line.split("\t") for line in lines)}


def run(bench: Bench) -> None:
    sets = bench.inputs.spirv_sets()
    files = (sets.get("ggml-vk") or sets["generated shaders"])[::1 if os.environ.get("PLAIT_FULL") == "1" else 24]
    program = bench.stopwatch.scratch / "radv-stats"
    output_of(os.environ.get("CC", "cc"), "-O1", GENERATORS / "radv-stats.c", "-lvulkan", "-o", program)

    results = {"no pass": statistics(program, files, bench.threads)}
    for name, command in (("spirv-opt -O", bench.spirv_opt_batch(files, "-O")), ("-O", bench.plait_batch(files, "-O")),
                          ("-O --rematerialize", bench.plait_batch(files, "-O", "--rematerialize"))):
        if command:
            bench.stopwatch.empty_output()
            output_of(*command)
            results[name] = statistics(program, sorted(bench.output.iterdir()), bench.threads)
    common = [file for file in results["no pass"] if all(file in result for result in results.values())]
    if not common:
        raise Skip("RADV compiled no shader")
    table = bench.table(f"{len(common)} shaders:", "passes", "vector registers", "scalar registers", "spills",
                        "code bytes")
    for name, result in results.items():
        table.add(name, *map(sum, zip(*(result[file] for file in common))))
