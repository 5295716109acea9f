"""Enzyme's activity tests pass, and the analysis ends on real modules with one report at any thread count."""
import re
import subprocess
import tempfile

import harness

FILECHECK = "/usr/lib/llvm-22/bin/FileCheck"

# CHECK lines that are left out, as (the text that starts them, how many lines).
DIFFERENCES = {
    # Enzyme's older analysis keeps a slot that only ever holds a constant active. Its data-flow analysis does not.
    "memref_load_alloca.mlir": [("// CHECK-LABEL: func.func @independent_stack_slots", 7)],
    # A dump of Enzyme's internal alias classes.
    "summaries-basic.mlir": [("// CHECK: forward value origins", 2)],
}


def report_and_output(*arguments):
    done = subprocess.run([harness.PLAIT_OPT, *arguments], stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    if done.returncode:
        raise harness.Failure(done.stdout.decode(errors="replace")[-2000:])
    return done.stdout


def check_enzyme_test(file):
    text = file.read_text()
    expected = text
    for start, count in DIFFERENCES.get(file.name, []):
        expected = re.sub(rf"(?={re.escape(start)})(.*\n){{{count}}}", "", expected)
    for run in re.findall(r"RUN:.*", text):
        options = re.search(r"""print-activity-analysis(?:=['"]|\{)?([a-z][^'"}]*)?""", run)[1] or ""
        output = report_and_output("--split-input-file", "--allow-unregistered-dialect",
                                   f"--print-activity-analysis={options}", file.parent / "generic" / file.name)
        with tempfile.NamedTemporaryFile("w") as checks:
            checks.write(expected)
            checks.flush()
            harness.run(FILECHECK, checks.name, *re.findall(r"--check-prefix=\w+", run), stdin=output)


def check_module(file):
    flags = (["--allow-unregistered-dialect", "--print-activity-analysis=annotate verbose"] if file.suffix == ".mlir"
             else ["--print-activity-analysis=format=json"])
    if len({report_and_output(*flags, f"-j{threads}", file, "-o", "-") for threads in (1, 5)}) > 1:
        raise harness.Failure("the report depends on the thread count")


def check(file):
    (check_enzyme_test if file.parent.name == "activity" else check_module)(file)


root = harness.corpus()
modules = sorted(root.glob("spirv/*/*.spv"))[::1 if harness.FULL else 40]
programs = sorted(root.glob("mlir/real/*.mlir")) if harness.FULL else [root / "mlir/real/bzip2.mlir"]
harness.check_all(check, [*sorted(root.glob("mlir/activity/*.mlir")), *programs, *modules])
