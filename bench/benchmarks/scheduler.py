"""The scheduler

Wall time for each task, beside oneTBB and GCC's OpenMP. "Spawn and join" computes Fibonacci numbers with one task at
each level; "loop" increments a million integers. Each scheduler cuts the work as it sees fit: plait puts a task where
others can steal it only while they have nothing else to take from that thread, and on one thread never.
"""
import subprocess
from pathlib import Path
from typing import Optional

from frame import Bench
from frame.inputs import PROJECT
from frame.report import NOTHING, seconds, times

ORDER = 70
PEERS = {"oneTBB": ("tasks_tbb", "-ltbb"), "OpenMP": ("tasks_openmp", "-fopenmp")}


def build_peer(bench: Bench, name: str, library: str) -> Optional[Path]:
    """None where the compiler or the library is not installed."""
    program = bench.stopwatch.scratch / name
    source = PROJECT / "bench" / "peers" / f"{name}.cpp"
    compiler = bench.peer("g++", "-O2", "-I", PROJECT, source, library, "-o", program)
    built = compiler and subprocess.run(list(map(str, compiler)), capture_output=True).returncode == 0
    return program if built else None


def run(bench: Bench) -> None:
    programs = [bench.program("bench-tasks_plait"), *(build_peer(bench, *peer) for peer in PEERS.values())]
    table = bench.table("", "benchmark", "threads", "plait", *PEERS, "oneTBB / plait")
    for threads in sorted({1, bench.threads}):
        results = [program and bench.json_from(program, threads) for program in programs]
        ours, tbb = results[:2]
        for key, name in {"fork": "spawn and join", "loop": "loop"}.items():
            table.add(name, threads, *(seconds(result[key]) if result else NOTHING for result in results),
                      times(tbb[key] / ours[key]) if ours and tbb else NOTHING)
