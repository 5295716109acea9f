"""Growth along one axis

Modules from `gen-stress` that grow in one way only, under each pass. A cell is the time at the larger size over the
time at the smaller, which is a quarter of it: linear is 4x, quadratic 16x. The nesting limit bounds the deep kinds.
"""
from frame import Bench, speed_up

ORDER = 44
SIZES = {"call-chain": 5000, "one-callee": 5000, "loads": 10_000, "diamonds": 5000, "allocas": 4000,
         "deep-if": 240, "deep-for": 240, "deep-module": 240}
PASSES = {"mem2reg": "--mem2reg", "canonicalize": "--canonicalize", "cse": "--cse", "sccp": "--sccp",
          "sroa": "--sroa", "forward-memory": "--forward-memory", "dead stores": "--eliminate-dead-stores",
          "inline": "--inline", "licm": "--loop-invariant-code-motion", "-O": "-O"}


def run(bench: Bench) -> None:
    table = bench.table("", "kind", "larger size", *PASSES, "time of -O")
    for kind, size in SIZES.items():
        files = [bench.inputs.stress(kind, size * scale) for scale in (1, 4)]
        pairs = [bench.measure(*(bench.plait(file, flag) for file in files), time_limit=10, runs=3)
                 for flag in PASSES.values()]
        table.add(kind, 4 * size, *(speed_up(large, small, best=True) for small, large in pairs), pairs[-1][1])
