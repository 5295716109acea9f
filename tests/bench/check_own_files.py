"""./dev bench on a user's own files gives whole tables, JSON and charts, whatever the files are called."""
import json
import subprocess
import sys
import tempfile
from pathlib import Path
from xml.etree import ElementTree

import harness

INPUTS = harness.PROJECT / "tests/lit/command/Inputs"


def bench(folder, *files):
    return subprocess.run([sys.executable, harness.PROJECT / "bench/run.py", "--bin", harness.PLAIT_OPT.parent,
                           "--runs", "1", "--out", folder / "report", "--inputs", folder / "inputs", *files],
                          capture_output=True, text=True)


def tables_of(folder):
    return json.loads((folder / "report/results.json").read_text())["benchmarks"]["files"]


def both_formats(folder):
    shader, text = folder / 'a <b> & "c".spv', folder / "functions.mlir"
    shader.write_bytes(harness.run(harness.PLAIT_OPT, INPUTS / "shader.spvasm", "-o", "-"))
    text.write_bytes(harness.run(harness.ORACLE / "gen-mlir", "--functions", 5))
    done = bench(folder, shader, text, "--flags=--cse", "--peer-flags=")
    if done.returncode:
        raise harness.Failure(done.stdout + done.stderr)
    compared, threads, predicted, sizes = (table["rows"] for table in tables_of(folder))
    if [row[0] for row in compared] != [shader.name, text.name] or not len(threads) == len(predicted) == 2:
        raise harness.Failure(f"rows are missing:\n{done.stdout}")
    if not all(row[2]["median_s"] > 0 and row[3]["median_s"] > 0 for row in compared) or sizes[1][1] <= sizes[0][1]:
        raise harness.Failure(f"figures are missing:\n{done.stdout}")
    words = "".join("".join(ElementTree.parse(chart).getroot().itertext()) for chart in folder.glob("report/charts/*"))
    if shader.name not in words:
        raise harness.Failure("no chart names the file")


def bad_file(folder):
    file = folder / "broken.mlir"
    file.write_text("func.func @f(")
    if bench(folder, file).returncode != 1 or tables_of(folder)[0]["rows"][0][2]["problem"] != "fails":
        raise harness.Failure("a file that plait refuses must fail the run, and be shown")


def in_new_folder(case):
    with tempfile.TemporaryDirectory() as folder:
        case(Path(folder))


harness.check_all(in_new_folder, [both_formats, bad_file])
