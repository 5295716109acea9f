"""The SPIR-V module analysis

On one thread: `-O` as one call of the library, then the stages of the analysis on its output, best of five runs.
The merge completes the entry points' interfaces, places and numbers the declarations, and gives each function its ids.
"""
from frame import Bench, seconds

ORDER = 45


def run(bench: Bench) -> None:
    table = bench.table("", "module", "`-O`", "summaries", "merge", "merge's share of `-O`")
    for name, file in bench.inputs.large_spirv().items():
        times = bench.json_from(bench.program("bench-module_analysis"), file)
        table.add(name, seconds(times["optimize_s"]), seconds(times["summaries_s"]), seconds(times["merge_s"]),
                  f"{times['merge_s'] / times['optimize_s']:.1%}")
