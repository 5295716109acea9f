"""The one object that a benchmark is handed."""
import json
import math
import os
import re
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Optional, Sequence

from frame.chart import Chart
from frame.inputs import Inputs, output_of
from frame.measure import Command, Sample, Stopwatch
from frame.report import Section, Table


class Skip(Exception):
    """The benchmark needs something that is not here."""


def find_peer(name: str) -> Optional[str]:
    folders = [os.environ.get("PLAIT_SPIRV_TOOLS", ""), os.environ["PATH"]]
    return shutil.which(name, path=os.pathsep.join(filter(None, folders)))


@dataclass
class Bench:
    inputs: Inputs
    stopwatch: Stopwatch
    threads: int
    section: Section

    @property
    def output(self) -> Path:
        """The folder for commands to write in. Each run finds it empty."""
        return self.stopwatch.output

    # Commands. A peer's is None where the peer is not installed.

    def program(self, name: str) -> Path:
        """One of our commands, or bench-NAME for bench/NAME.c."""
        return self.inputs.programs / name

    def peer(self, name: str, *arguments: object) -> Optional[Command]:
        path = find_peer(name)
        return [path, *arguments] if path else None

    def plait(self, file: Path, *flags: object, threads: Optional[int] = None) -> Command:
        return [self.program("plait-opt"), "-j", threads or self.threads, "--allow-unregistered-dialect", *flags, file,
                "-o", self.output / "out"]

    def plait_batch(self, files: Sequence[Path], *flags: object, threads: Optional[int] = None) -> Command:
        return [self.program("plait-opt"), "-j", threads or self.threads, "--allow-unregistered-dialect", *flags,
                "--out-dir", self.output, *files]

    def spirv_opt(self, file: Path, *flags: object) -> Optional[Command]:
        return self.peer("spirv-opt", "--skip-validation", *flags, file, "-o", self.output / "out")

    def spirv_opt_batch(self, files: Sequence[Path], *flags: object) -> Optional[Command]:
        """One process for each file, under xargs."""
        peer = self.peer("spirv-opt", "--skip-validation", *flags)
        listing = self.stopwatch.scratch / f"arguments-{hash(tuple(files))}"
        listing.write_bytes(b"".join(b"%s\0-o\0%s\0" % (bytes(file), bytes(self.output / file.name)) for file in files))
        return peer and ["xargs", "-0", "-a", listing, "-n", 3, "-P", self.threads, *peer]

    def spirv_opt_outputs(self, files: Sequence[Path], flag: str) -> dict[Path, Path]:
        """For each file on which spirv-opt succeeds, its output. These are kept between runs."""
        def output_for(file: Path) -> Optional[Path]:
            kept = self.inputs.folder / f"peer{flag}" / file.parent.name / file.name
            failed = kept.with_name(kept.name + ".failed")
            if not kept.exists() and not failed.exists():
                kept.parent.mkdir(parents=True, exist_ok=True)
                peer = [str(find_peer("spirv-opt")), "--skip-validation", flag, str(file), "-o", str(kept)]
                if subprocess.run(peer, capture_output=True).returncode:
                    failed.touch()
            return None if failed.exists() else kept

        if not find_peer("spirv-opt"):
            raise Skip("spirv-opt is not installed")
        with ThreadPoolExecutor(self.threads) as pool:
            return {file: kept for file, kept in zip(files, pool.map(output_for, files)) if kept}

    def mlir_opt(self, file: Path, *flags: object) -> Optional[Command]:
        """mlir-opt starts a thread for each core that it may use."""
        peer = self.peer("mlir-opt-22", "--allow-unregistered-dialect", *flags, file, "-o", self.output / "out")
        cores = sorted(os.sched_getaffinity(0))[:self.threads]
        return peer and ["taskset", "-c", ",".join(map(str, cores)), *peer]

    def on_functions(self, file: Path, passes: str) -> str:
        """The flag that runs the passes on each function of an MLIR input, for plait and mlir-opt alike."""
        with file.open("rb") as stream:
            is_llvm = re.search(rb"\bllvm\.func\b", stream.read(4 << 20))
        modules = 3 if file.name.startswith("nested-") else 1
        anchors = ["builtin.module"] * modules + ["llvm.func" if is_llvm else "func.func"]
        return f"--pass-pipeline={'('.join(anchors)}({passes}{')' * len(anchors)}"

    # Measuring.

    def measure(self, *commands: Optional[Command], time_limit: float = math.inf,
                runs: int = sys.maxsize) -> list[Sample]:
        """One sample for each command. The limits can only tighten those that the user set."""
        watch = self.stopwatch
        tighter = replace(watch, time_limit=min(watch.time_limit, time_limit), runs=min(watch.runs, runs))
        return tighter.measure(commands)

    def call(self, job: str, *arguments: object) -> Sample:
        """The times of a job of bench/api.c, without the process's start and end."""
        words = [str(word) for word in (self.program("bench-api"), self.threads, self.stopwatch.runs, job, *arguments)]
        done = subprocess.run(words, capture_output=True)
        return Sample(words, problem="refused") if done.returncode else Sample(words, json.loads(done.stdout))

    def json_from(self, *command: object) -> Any:
        """Runs once a program that measures itself and prints JSON."""
        return json.loads(output_of(*command))

    # Results.

    def table(self, caption: str, *columns: str) -> Table:
        self.section.tables.append(Table(caption, list(columns)))
        return self.section.tables[-1]

    def chart(self, name: str, title: str, x_label: str, y_label: str, base: int = 0) -> Chart:
        self.section.charts.append(Chart(name, title, x_label, y_label, base))
        return self.section.charts[-1]
