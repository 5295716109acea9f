"""The manual names every flag of --help, and its table of spirv-opt's flags is what plait-opt runs."""
import re
import shutil
import subprocess

import harness

DOCS = harness.PROJECT / "docs"
SHADER = harness.PROJECT / "tests/lit/command/Inputs/shader.spvasm"
HELP = harness.run(harness.PLAIT_OPT, "--help").decode()
MIGRATING = (DOCS / "migrating.md").read_text()


def errors_of(*flags):
    return subprocess.run([harness.PLAIT_OPT, *flags, SHADER, "-o", "-"], capture_output=True).stderr.decode()


def passes_of(*flags):
    pipeline = errors_of("--dump-pass-pipeline", *flags)
    while "{" in pipeline:
        pipeline = re.sub(r"\{[^{}]*\}", "", pipeline)
    return re.findall(r"([\w-]+)[,)]", pipeline)


def every_flag_is_documented():
    manual = "".join(page.read_text() for page in DOCS.glob("*.md"))
    spelled = " ".join(re.findall(r"(?m)^  (-\S+(?: --\S+)?)", HELP))
    missing = [flag for flag in re.findall(r"(?<!\S)--?[A-Za-z][\w-]*", spelled)
               if flag != "--PASS" and not re.search(rf"(?<![\w-]){flag}(?![\w-])", manual)]
    if missing:
        raise harness.Failure(f"the manual lacks {missing}")


def the_table_is_right():
    documented, table = {}, MIGRATING.split("### Passes")[1].split("###")[0]
    for flags, passes in re.findall(r"(?m)^\| (`--.*?) \| (`[a-z].*?) \|", table):
        documented |= dict.fromkeys(re.findall(r"`(--[\w-]+)", flags), re.findall(r"`([\w-]+)`", passes))
    for flag in re.findall(r"(?m)^  (--[\w-]+)", HELP.split("spirv-opt's passes")[1]):
        documented.setdefault(flag, [])
    for flag, expected in documented.items():
        actual = passes_of(flag, *["1:1"] * flag.endswith("default-value"))
        if actual != expected:
            raise harness.Failure(f"{flag} runs {actual}, but the table says {expected}")


def the_peers_flags_are_known():
    peer_help = harness.run(shutil.which("spirv-opt", path=harness.TOOL_PATH), "--help").decode()
    for flag in re.findall(r"(?m)^  (--[\w-]+)", peer_help):
        if "unknown flag" in errors_of(flag):
            raise harness.Failure(f"{flag} is neither taken nor refused by name")


harness.check_all(lambda case: case(), [every_flag_is_documented, the_table_is_right, the_peers_flags_are_known])
