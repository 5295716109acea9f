"""Times whole processes."""
import os
import select
import shutil
import signal
import statistics
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Optional, Sequence

Command = Sequence[object]


class Unmeasured(Exception):
    """A figure was asked of a command that failed or ran out of time."""


@dataclass
class Sample:
    """The runs of one command. If it has a `problem`, it has no times."""
    command: list[str]
    times: list[float] = field(default_factory=list)
    peak_bytes: int = 0
    output_bytes: int = 0
    problem: str = ""
    stopped_after: float = 0

    def _measured(self) -> list[float]:
        if not self.times:
            raise Unmeasured(f"{' '.join(self.command)[:200]}: {self.problem}")
        return self.times

    @property
    def median(self) -> float:
        return statistics.median(self._measured())

    @property
    def best(self) -> float:
        return min(self._measured())

    @property
    def spread(self) -> float:
        """The median distance from the median, as a share of it."""
        return statistics.median(abs(run - self.median) for run in self.times) / self.median


@dataclass
class Stopwatch:
    scratch: Path
    runs: int = 9
    budget: float = 2  # no command starts another run once it has taken this many seconds
    time_limit: float = 90

    @property
    def output(self) -> Path:
        """Where commands write. It is emptied before each run."""
        return self.scratch / "output"

    def empty_output(self) -> None:
        shutil.rmtree(self.output, ignore_errors=True)
        self.output.mkdir()

    def measure(self, commands: Sequence[Optional[Command]]) -> list[Sample]:
        """Runs the commands in turns, so that a change in the machine's load falls on all alike."""
        samples = [self._warm_up(command) for command in commands]
        for _ in range(self.runs):
            for sample in samples:
                if not sample.problem and sum(sample.times) < self.budget:
                    self._run(sample, [])
        return samples

    def _warm_up(self, command: Optional[Command]) -> Sample:
        """A child of Python inherits Python's peak memory, so this one run goes through time(1)."""
        if command is None:
            return Sample([], problem="not installed")
        sample, peak = Sample([str(word) for word in command]), self.scratch / "peak"
        self._run(sample, ["time", "-f", "%M", "-o", str(peak)])
        if not sample.problem:
            sample.peak_bytes = int(peak.read_text().split()[-1]) * 1024
            sample.output_bytes = sum(file.stat().st_size for file in self.output.rglob("*") if file.is_file())
            if sample.times[0] < self.budget:
                sample.times.clear()
        return sample

    def _run(self, sample: Sample, wrapper: list[str]) -> None:
        self.empty_output()
        words, log = wrapper + sample.command, self.scratch / "log"
        streams = [(os.POSIX_SPAWN_OPEN, 0, os.devnull, os.O_RDONLY, 0),
                   (os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0),
                   (os.POSIX_SPAWN_OPEN, 2, str(log), os.O_WRONLY | os.O_CREAT, 0o600)]
        log.unlink(missing_ok=True)
        environment = dict(os.environ)
        start = time.perf_counter()
        child = os.posix_spawnp(words[0], words, environment, file_actions=streams, setpgroup=0)
        handle, finished = os.pidfd_open(child), False
        try:
            finished = bool(select.select([handle], [], [], self.time_limit)[0])
            elapsed = time.perf_counter() - start
        finally:
            if not finished:
                os.killpg(child, signal.SIGKILL)
            status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
            os.close(handle)
        sample.times.append(elapsed)
        if status:
            sample.times.clear()
            sample.stopped_after = 0 if finished else self.time_limit
            sample.problem = "fails" if finished else f"over {self.time_limit:g} s"
            if finished:
                print(f"status {status} from {' '.join(sample.command)[:200]}\n{log.read_text(errors='replace')[:300]}")
