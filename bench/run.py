"""Measures plait's speed and memory beside spirv-opt's and mlir-opt's.

With files, it measures those with your flags. Without, it runs the benchmarks of bench/benchmarks/, on the corpus if
PLAIT_CORPUS names one, else on inputs that it makes. PLAIT_SPIRV_TOOLS names a folder to search first for spirv-opt.
"""
import argparse
import importlib
import os
import shlex
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from types import ModuleType
from typing import Callable, Iterator

from frame import Bench, Skip, own_files, pages
from frame.inputs import PROJECT, Inputs
from frame.measure import Stopwatch, Unmeasured
from frame.report import Section

Job = tuple[Section, Callable[[Bench], None]]


def load_benchmarks() -> dict[str, ModuleType]:
    """By name, in the order of the page: by each file's ORDER, then by name."""
    modules = {file.stem.replace("_", "-"): importlib.import_module(f"benchmarks.{file.stem}")
               for file in sorted((PROJECT / "bench" / "benchmarks").glob("*.py"))}
    return dict(sorted(modules.items(), key=lambda entry: getattr(entry[1], "ORDER", 50)))


def positive(text: str) -> float:
    if not 0 < float(text) < 1e6:
        raise ValueError
    return float(text)


def parse_arguments(names: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__, epilog="benchmarks: " + ", ".join(names))
    add = parser.add_argument
    add("files", nargs="*", type=Path, metavar="FILE")
    add("--flags", type=shlex.split, help="what to run on the files, as --flags='--cse --dce' (default: -O)")
    add("--peer-flags", type=shlex.split, help="the peer's flags, where they differ")
    add("--only", nargs="+", choices=names, metavar="NAME", help="run only these benchmarks")
    add("--skip", nargs="+", choices=names, metavar="NAME", default=[], help="leave these out")
    add("-j", "--threads", type=int, default=len(os.sched_getaffinity(0)), help="for both sides (default: every core)")
    add("--runs", type=int, default=Stopwatch.runs, help="the most runs of a command (default: %(default)s)")
    add("--budget", type=positive, default=Stopwatch.budget,
        help="seconds after which a command is not repeated (default: %(default)s)")
    add("--time-limit", type=positive, default=Stopwatch.time_limit,
        help="seconds after which a run is stopped (default: %(default)s)")
    add("--out", type=Path, default=PROJECT / "build" / "bench-report", help="where the report, JSON and charts go")
    add("--write-docs", action="store_true", help="also rewrite the benchmarks' sections of docs/performance.md")
    add("--bin", type=Path, default=PROJECT / "build" / "bin", help="the folder of the programs to measure")
    add("--inputs", type=Path, default=PROJECT / "build" / "bench-inputs", help="where generated inputs are kept")
    arguments = parser.parse_intermixed_args()
    if arguments.runs < 1 or arguments.threads < 1:
        parser.error("--runs and --threads must be at least 1")
    if arguments.files and (arguments.only or arguments.write_docs):
        parser.error("--only and --write-docs are for the built-in benchmarks, not for files")
    if not arguments.files and (arguments.flags is not None or arguments.peer_flags is not None):
        parser.error("--flags and --peer-flags need files")
    for file in arguments.files:
        if not file.is_file():
            parser.error(f"{file} is not a file")
    return arguments


def choose_jobs(arguments: argparse.Namespace, benchmarks: dict[str, ModuleType]) -> Iterator[Job]:
    if arguments.files:
        flags = ["-O"] if arguments.flags is None else arguments.flags
        peer_flags = flags if arguments.peer_flags is None else arguments.peer_flags
        yield (Section("files", own_files.__doc__ or ""),
               lambda bench: own_files.run(bench, arguments.files, flags, peer_flags))
        return
    for name, module in benchmarks.items():
        if name in (arguments.only or benchmarks) and name not in arguments.skip:
            yield Section(name, module.__doc__ or name), module.run


def has_our_failure(section: Section, programs: Path) -> bool:
    cells = (cell for table in section.tables for row in table.rows for cell in row)
    return any(getattr(cell, "problem", "") == "fails" and getattr(cell, "command")[0].startswith(str(programs))
               for cell in cells)


def main() -> bool:
    benchmarks = load_benchmarks()
    arguments = parse_arguments(list(benchmarks))
    corpus = os.environ.get("PLAIT_CORPUS")
    inputs = Inputs(arguments.inputs.resolve(), arguments.bin.resolve(), Path(corpus) if corpus else None)
    machine, sections, succeeded = pages.describe_machine(), [], True
    arguments.out.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=arguments.out) as scratch:
        stopwatch = Stopwatch(Path(scratch).resolve(), arguments.runs, arguments.budget, arguments.time_limit)
        for section, run in choose_jobs(arguments, benchmarks):
            start = time.monotonic()
            try:
                run(Bench(inputs, stopwatch, arguments.threads, section))
            except (Skip, Unmeasured, subprocess.CalledProcessError, FileNotFoundError) as reason:
                print(f"{section.name} is left out: {reason}\n", flush=True)
                succeeded &= isinstance(reason, Skip)
                continue
            succeeded &= not has_our_failure(section, inputs.programs)
            print(f"{section.markdown()}\n({section.name} took {time.monotonic() - start:.0f} s)\n", flush=True)
            sections.append(section)
            pages.write_report(sections, machine, arguments.out)
            if arguments.write_docs:
                pages.update_page([section], list(benchmarks), machine, PROJECT / "docs" / "performance.md")
    print(f"Measured on {machine}. The report, JSON and charts are in {arguments.out}")
    return succeeded


if __name__ == "__main__":
    sys.exit(not main())
