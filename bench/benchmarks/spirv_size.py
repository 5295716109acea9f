"""SPIR-V: size of the output

Instructions are those in function bodies, without line and debug information. Files on which spirv-opt fails are
left out on both sides. Ratios are plait's over spirv-opt's.
"""
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Optional

from frame import Bench, Figure, Skip, megabytes
from frame.bench import find_peer
from frame.inputs import output_of
from frame.report import NOTHING
from frame.spirv_counts import Counts, count_spirv

ORDER = 22


def peer_output(bench: Bench, file: Path, flag: str) -> Optional[bytes]:
    """The peer's output does not depend on plait, so it is kept between runs."""
    kept = bench.inputs.folder / f"peer{flag}" / file.parent.name / file.name
    failed = kept.with_name(kept.name + ".failed")
    if not kept.exists() and not failed.exists():
        kept.parent.mkdir(parents=True, exist_ok=True)
        peer = [str(find_peer("spirv-opt")), "--skip-validation", flag, str(file), "-o", str(kept)]
        if subprocess.run(peer, capture_output=True).returncode:
            failed.touch()
    return None if failed.exists() else kept.read_bytes()


def compare(bench: Bench, files: list[Path], flag: str) -> dict[str, tuple[Counts, Counts]]:
    """Ours and the peer's, by file."""
    with ThreadPoolExecutor(bench.threads) as pool:
        theirs = list(pool.map(lambda file: peer_output(bench, file, flag), files))
    output_of(*bench.plait_batch(files, flag))
    return {file.name: (count_spirv((bench.output / file.name).read_bytes()), count_spirv(peer))
            for file, peer in zip(files, theirs) if peer}


def ratio(ours: int, peer: int) -> Figure:
    return Figure(ours / peer, f"{ours / peer:.3f}") if peer else NOTHING


def total(pairs: list[tuple[Counts, Counts]]) -> tuple[Counts, Counts]:
    return sum((pair[0] for pair in pairs), Counts()), sum((pair[1] for pair in pairs), Counts())


def run(bench: Bench) -> None:
    if not find_peer("spirv-opt"):
        raise Skip("spirv-opt is not installed")
    table = bench.table("", "set", "instructions after -O", "spirv-opt's", "ratio", "calls left", "spirv-opt's",
                        "bytes after -Os", "spirv-opt's", "ratio")
    rows = {name: [total(list(compare(bench, files, flag).values())) for flag in ("-O", "-Os")]
            for name, files in bench.inputs.spirv_sets().items()}
    rows["all"] = [total([row[index] for row in rows.values()]) for index in (0, 1)]
    for name, ((fast, peer_fast), (small, peer_small)) in rows.items():
        table.add(name, fast.instructions, peer_fast.instructions, ratio(fast.instructions, peer_fast.instructions),
                  fast.calls, peer_fast.calls, megabytes(small.size), megabytes(peer_small.size),
                  ratio(small.size, peer_small.size))
