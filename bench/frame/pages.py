"""Writes results out: a report folder, or the generated part of docs/performance.md."""
import json
import os
import re
import shlex
import subprocess
from pathlib import Path

from frame.bench import find_peer
from frame.report import Section

MARKER = "<!-- ./dev bench --only {} -->\n"


def describe_machine() -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    words = [f"{len(os.sched_getaffinity(0))} cores of {model[1] if model else os.uname().machine}"]
    for name, pattern in (("spirv-opt", r"(\d{4}\.\d+)"), ("mlir-opt-22", r"version (\d[\d.]*)")):
        peer = find_peer(name)
        version = peer and re.search(pattern, subprocess.getoutput(shlex.join([peer, "--version"])))
        words += [f"{name.removesuffix('-22')} {version[1]}"] if version else []
    return ", ".join(words)


def write_charts(sections: list[Section], folder: Path) -> None:
    (folder / "charts").mkdir(parents=True, exist_ok=True)
    for chart in (chart for section in sections for chart in section.charts if chart.series):
        (folder / "charts" / f"{chart.name}.svg").write_text(chart.svg(), encoding="utf-8")


def write_report(sections: list[Section], machine: str, folder: Path) -> None:
    write_charts(sections, folder)
    text = "\n".join([f"# Measured on {machine}\n", *(section.markdown() for section in sections)])
    (folder / "report.md").write_text(text, errors="replace")
    results = {section.name: [table.json() for table in section.tables] for section in sections}
    (folder / "results.json").write_text(json.dumps({"machine": machine, "benchmarks": results}, indent=1))


def update_page(sections: list[Section], order: list[str], machine: str, page: Path) -> None:
    """Keeps the text before the first marker, and the sections of the benchmarks that did not run."""
    head, *rest = re.split(re.escape(MARKER).replace(r"\{\}", r"(\S+)"), page.read_text())
    texts = dict(zip(rest[::2], rest[1::2])) | {section.name: section.markdown() for section in sections}
    head = re.sub(r"(?m)^Measured on .*", lambda _: f"Measured on {machine}.", head)
    parts = [head, *(MARKER.format(name) + texts[name] for name in order if name in texts)]
    page.write_text("\n\n".join(part.rstrip() for part in parts) + "\n")
    write_charts(sections, page.parent)
