"""Tables and charts of how jobs scale, with threads and with size."""
import json
import os
from pathlib import Path

from frame.bench import Bench
from frame.inputs import output_of
from frame.report import NOTHING, megabytes, memory, percent, seconds, speed_up, times

Jobs = dict[str, tuple[Path, list[str]]]  # by name: a file and its flags
PREDICTED_CORES = (16, 64)


def thread_counts() -> list[int]:
    cores = len(os.sched_getaffinity(0))
    return sorted({*(2 ** power for power in range(cores.bit_length())), cores})


def sweep_threads(bench: Bench, jobs: Jobs) -> None:
    counts = thread_counts()
    table = bench.table("Speed-ups are between the best runs.", "input", *(f"-j {count}" for count in counts),
                        f"speed-up at {counts[-1]}")
    chart = bench.chart(f"{bench.section.name}-threads", "Speed-up over one thread", "",
                        "speed-up" + (" on 2 threads" if len(counts) == 2 else ""))
    for name, (file, flags) in jobs.items():
        samples = bench.measure(*(bench.plait(file, *flags, threads=count) for count in counts))
        table.add(name, *samples, speed_up(samples[0], samples[-1], best=True))
        for count, sample in zip(counts[1:], samples[1:]):
            chart.add(f"-j {count}", name, speed_up(samples[0], sample, best=True).value)


def sweep_sizes(bench: Bench, series: dict[str, Jobs]) -> None:
    """Each series is in the order of size."""
    table = bench.table("", "input", "size", "time", "growth", "memory", "growth")
    chart = bench.chart(f"{bench.section.name}-growth", "Time by size of input", "MB", "seconds", base=10)
    for kind, jobs in series.items():
        samples = bench.measure(*(bench.plait(file, *flags) for file, flags in jobs.values()))
        for (name, (file, _)), sample, smaller in zip(jobs.items(), samples, [None, *samples]):
            grew = times(sample.peak_bytes / smaller.peak_bytes) if smaller and smaller.times and sample.times else None
            table.add(f"{kind}, {name}", megabytes(file.stat().st_size), sample,
                      speed_up(sample, smaller) if smaller else "", memory(sample), grew or "")
            chart.add(kind, file.stat().st_size / 1e6, sample.median if sample.times else None)


def predict(bench: Bench, jobs: Jobs) -> None:
    """Of three reports, the one with the median serial share is shown."""
    shown = (bench.threads, *PREDICTED_CORES)
    table = bench.table("", "input", "work", "span", "serial share", f"measured on {bench.threads}",
                        *(f"predicted on {cores}" for cores in shown))
    chart = bench.chart(f"{bench.section.name}-predicted", "Predicted speed-up", "cores", "speed-up", base=2)
    path = bench.stopwatch.scratch / "scalability.json"
    for name, (file, flags) in jobs.items():
        serial, parallel = bench.measure(bench.plait(file, *flags, threads=1), bench.plait(file, *flags))
        reports = []
        for _ in range(3):
            bench.stopwatch.empty_output()
            output_of(*bench.plait(file, *flags, f"--scalability-report={path}", threads=1))
            reports.append(json.loads(path.read_text()))
        report = sorted(reports, key=lambda each: float(each["serial_share"]))[1]
        predicted = {int(cores): value for cores, value in report["predicted_speedup"].items()}
        table.add(name, seconds(report["work_s"]), seconds(report["span_s"]), percent(report["serial_share"]),
                  speed_up(serial, parallel, best=True),
                  *(times(predicted[cores]) if cores in predicted else NOTHING for cores in shown))
        for cores, value in predicted.items():
            chart.add(name, cores, value)
