"""Runs the `sh` blocks of the README and the manual, each page in an empty folder of its own.

A block after <!-- file: NAME --> is written to that file, and one after <!-- not run: REASON --> is passed over, as are
lines that build or install. A .spv or .mlir file that a block reads and nothing has made is a sample module.
"""
import os
import re
import tempfile
from pathlib import Path

import harness

BLOCK = re.compile(r"(?ms)(?:^<!-- (file|not run): ([^\n]*) -->\s*)?^```(\w*)\n(.*?)^```")
BUILDS = re.compile(r"(?m)^(\w+=\S+ )*(\./dev|git|sudo|cmake|cpack|cd plait)\b(.*\\\n)*.*\n")
SOURCE = harness.run(harness.ORACLE / "gen-shader", "--seed", 1)
MLIR = harness.run(harness.ORACLE / "gen-mlir", "--functions", 4)


def make_sample(path):
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.suffix == ".mlir":
        path.write_bytes(MLIR)
    else:
        entry = re.sub(r"\W", "_", path.stem)
        harness.run("glslangValidator", "-V", "--stdin", "-S", "comp", "-e", entry, "--sep", "main", "-o", path,
                    stdin=SOURCE)


def run_block(script, folder):
    written = re.findall(r"(?:-o|>|=) ?([\w./-]+)", script)
    for name in re.findall(r"(?<![\w./$-])[\w*][\w./*-]*\.(?:spv|mlir)\b", script):
        if name not in written and not list(folder.glob(name)):
            make_sample(folder / name.replace("*", "sample"))
    harness.run("env", "-C", folder, "bash", "-e", "-c", script)


def anchors_of(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text())
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def check(page):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for link in ("examples", "include", "tests", "dialects", "mlir"):
            (folder / link).symlink_to(harness.PROJECT / link)
        (folder / "build").mkdir()
        (folder / "build/bin").symlink_to(harness.PLAIT_OPT.parent)
        for marker, argument, language, text in BLOCK.findall(page.read_text()):
            if marker == "file":
                (folder / argument).write_text(text)
            elif language == "sh" and not marker:
                run_block(BUILDS.sub("", text), folder)
    for target, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)", BLOCK.sub("", page.read_text())):
        path = page.parent / target if target else page
        if not path.exists() or (anchor and anchor not in anchors_of(path)):
            raise harness.Failure(f"the link to {target}#{anchor} is dead")


os.environ["PATH"] = f"{harness.PLAIT_OPT.parent}{os.pathsep}{os.environ['PATH']}"
harness.check_all(check, [*harness.PROJECT.glob("README.md"), *sorted(harness.PROJECT.glob("docs/*.md"))])
