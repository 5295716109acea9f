"""Predicted scalability

What `--scalability-report` says of one run on one thread, beside the speed-up that whole processes then show. The
columns for more cores than the machine has are predictions only.
"""
import json

from frame import Bench, speed_up
from frame.inputs import output_of
from frame.report import NOTHING, percent, seconds, times

ORDER = 45
CORES = (16, 64)


def run(bench: Bench) -> None:
    jobs = {f"large {name}": (file, "-O") for name, file in bench.inputs.large_spirv().items()}
    files = [bench.inputs.mlir("uniform", 20_000), *(f for f in bench.inputs.real_mlir() if f.stat().st_size > 10e6)]
    jobs |= {file.stem: (file, bench.on_functions(file, "mem2reg,canonicalize,cse")) for file in files}
    table = bench.table("", "input", "work", "span", "serial share", f"measured on {bench.threads}",
                        *(f"predicted on {cores}" for cores in (bench.threads, *CORES)))
    chart = bench.chart("predicted", "Predicted speed-up", "cores", "speed-up", logarithmic=True)
    path = bench.stopwatch.scratch / "scalability.json"
    for name, (file, flag) in jobs.items():
        serial, parallel = bench.measure(bench.plait(file, flag, threads=1), bench.plait(file, flag))
        output_of(*bench.plait(file, flag, f"--scalability-report={path}", threads=1))
        report = json.loads(path.read_text())
        predicted = {int(cores): value for cores, value in report["predicted_speedup"].items()}
        table.add(name, seconds(report["work_s"]), seconds(report["span_s"]), percent(report["serial_share"]),
                  speed_up(serial, parallel, best=True),
                  *(times(predicted[cores]) if cores in predicted else NOTHING for cores in (bench.threads, *CORES)))
        for cores, value in predicted.items():
            chart.add(name, cores, value)
