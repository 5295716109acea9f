"""Your files

Each file with your flags: beside the peer, then at each number of threads.
"""
import os
from pathlib import Path

from frame.bench import Bench
from frame.report import megabytes, memory, output_size, speed_up


def is_spirv(file: Path) -> bool:
    with file.open("rb") as stream:
        return stream.read(4) in (b"\x03\x02\x23\x07", b"\x07\x23\x02\x03")


def thread_counts() -> list[int]:
    cores = len(os.sched_getaffinity(0))
    return sorted({*(2 ** power for power in range(cores.bit_length())), cores})


def sweep_threads(bench: Bench, files: dict[str, tuple[Path, list[str]]]) -> None:
    """Adds a table and a chart of each named file's time, with its flags, by number of threads."""
    counts = thread_counts()
    table = bench.table("Speed-ups are between the best runs.", "input", *(f"-j {count}" for count in counts),
                        f"speed-up at {counts[-1]}")
    chart = bench.chart(f"{bench.section.name}-threads", "Speed-up over one thread", "threads", "speed-up")
    for name, (file, flags) in files.items():
        samples = bench.measure(*(bench.plait(file, *flags, threads=count) for count in counts))
        table.add(name, *samples, speed_up(samples[0], samples[-1], best=True))
        for count, sample in zip(counts, samples):
            chart.add(f"-j {count}", name, speed_up(samples[0], sample, best=True).value)


def run(bench: Bench, files: list[Path], flags: list[str], peer_flags: list[str]) -> None:
    table = bench.table(f"With {bench.threads} threads. The peer is spirv-opt or mlir-opt.", "input", "size", "plait",
                        "peer", "speed-up", "plait's memory", "peer's memory", "plait's output", "peer's output")
    chart = bench.chart("files-sizes", "Time by size of input", "MB", "seconds", logarithmic=True)
    for file in files:
        peer_command = bench.spirv_opt if is_spirv(file) else bench.mlir_opt
        ours, peer = bench.measure(bench.plait(file, *flags), peer_command(file, *peer_flags))
        table.add(file.name, megabytes(file.stat().st_size), ours, peer, speed_up(peer, ours), memory(ours),
                  memory(peer), output_size(ours), output_size(peer))
        for name, side in (("plait", ours), ("peer", peer)):
            chart.add(name, max(file.stat().st_size, 1) / 1e6, side.median if side.times else None)
    sweep_threads(bench, {str(file): (file, flags) for file in files})
