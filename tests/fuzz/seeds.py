"""seeds.py PLAIT-OPT TARGET FOLDER: fills the folder with a fuzz target's first inputs, from the text tests."""
import re
import subprocess
import sys
from pathlib import Path

TESTS = Path(__file__).resolve().parent.parent / "lit"


def cases(suffix, comment):
    for file in sorted(TESTS.rglob(f"*{suffix}")):
        for part in re.split(r"(?m)^(?://|;) ?---.*", file.read_text(errors="replace")):
            yield re.sub(rf"(?m)^\s*{comment}.*\n", "", part).encode()


def binaries(command):
    for text in cases(".spvasm", ";"):
        yield subprocess.run([command, "-o", "-"], input=text, capture_output=True).stdout


def pipelines(command):
    listing = subprocess.run([command, "--list-passes"], capture_output=True, check=True).stdout
    yield from (b"any(%s,any(%s))" % (name, name) for name in re.findall(rb"(?m)^ {0,2}-*([a-z][-a-z0-9]+)", listing))
    for file in TESTS.rglob("*.*"):
        yield from re.findall(rb"""(?:-p |pipeline=)['"](\w[^']*\))['"]""", file.read_bytes())


command, target, folder = sys.argv[1:]
seeds = {"binary": binaries(command), "assembly": cases(".spvasm", ";"), "mlir": cases(".mlir", "//"),
         "pipeline": pipelines(command)}[target]
Path(folder).mkdir(parents=True, exist_ok=True)
for number, seed in enumerate(filter(None, seeds)):
    Path(folder, f"seed-{number}").write_bytes(seed)
