"""SPIR-V: size of the output

Instructions are those in function bodies, without line and debug information. Files on which spirv-opt fails are
left out on both sides. Ratios are plait's over spirv-opt's.
"""
from pathlib import Path

from frame import Bench, Figure, megabytes
from frame.inputs import output_of
from frame.report import NOTHING
from frame.spirv_counts import Counts, count_spirv

ORDER = 22


def compare(bench: Bench, files: list[Path], flag: str) -> dict[str, tuple[Counts, Counts]]:
    """Ours and the peer's, by file."""
    theirs = bench.spirv_opt_outputs(files, flag)
    output_of(*bench.plait_batch(files, flag))
    return {file.name: (count_spirv((bench.output / file.name).read_bytes()), count_spirv(peer.read_bytes()))
            for file, peer in theirs.items()}


def ratio(ours: int, peer: int) -> Figure:
    return Figure(ours / peer, f"{ours / peer:.3f}") if peer else NOTHING


def total(pairs: list[tuple[Counts, Counts]]) -> tuple[Counts, Counts]:
    return sum((pair[0] for pair in pairs), Counts()), sum((pair[1] for pair in pairs), Counts())


def run(bench: Bench) -> None:
    table = bench.table("", "set", "instructions after -O", "spirv-opt's", "ratio", "calls left", "spirv-opt's",
                        "bytes after -Os", "spirv-opt's", "ratio")
    rows = {name: [total(list(compare(bench, files, flag).values())) for flag in ("-O", "-Os")]
            for name, files in bench.inputs.spirv_sets().items()}
    rows["all"] = [total([row[index] for row in rows.values()]) for index in (0, 1)]
    for name, ((fast, peer_fast), (small, peer_small)) in rows.items():
        table.add(name, fast.instructions, peer_fast.instructions, ratio(fast.instructions, peer_fast.instructions),
                  fast.calls, peer_fast.calls, megabytes(small.size), megabytes(peer_small.size),
                  ratio(small.size, peer_small.size))
