"""Your files

Each file with your flags: beside the peer, at each number of threads, as predicted for more cores, and, for SPIR-V,
with its functions copied to ten times as many.
"""
from pathlib import Path

from frame.bench import Bench
from frame.report import Cell, megabytes, memory, output_size, speed_up
from frame.sweeps import predict, sweep_sizes, sweep_threads


def is_spirv(file: Path) -> bool:
    with file.open("rb") as stream:
        return stream.read(4) in (b"\x03\x02\x23\x07", b"\x07\x23\x02\x03")


def compare(bench: Bench, files: list[Path], flags: list[str], peer_flags: list[str]) -> list[Path]:
    """Returns the files on which plait succeeded."""
    table = bench.table(f"With {bench.threads} threads. The peer is spirv-opt or mlir-opt.", "input", "size", "plait",
                        "as a call", "peer", "speed-up", "plait's memory", "peer's memory", "plait's output",
                        "peer's output")
    chart = bench.chart("files", "Time by size of input", "MB", "seconds", base=10)
    worked = []
    for file in files:
        peer_command = bench.spirv_opt if is_spirv(file) else bench.mlir_opt
        ours, peer = bench.measure(bench.plait(file, *flags), peer_command(file, *peer_flags))
        call: Cell = bench.call("optimize", file, "--allow-unregistered-dialect", *flags) if ours.times else ""
        table.add(file.name, megabytes(file.stat().st_size), ours, call, peer, speed_up(peer, ours), memory(ours),
                  memory(peer), output_size(ours), output_size(peer))
        for name, side in (("plait", ours), ("peer", peer)):
            chart.add(name, max(file.stat().st_size, 1) / 1e6, side.median if side.times else None)
        worked += [file] if ours.times else []
    return worked


def run(bench: Bench, files: list[Path], flags: list[str], peer_flags: list[str]) -> None:
    jobs = {str(file): (file, flags) for file in compare(bench, files, flags, peer_flags)}
    sweep_threads(bench, jobs)
    predict(bench, jobs)
    sweep_sizes(bench, {
        name: {"as it is": (file, flags), "10 times": (bench.inputs.replicated(file, 10), flags)}
        for name, (file, _) in jobs.items() if bench.inputs.can_replicate(file)})
