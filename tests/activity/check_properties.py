"""On generated programs, activity analysis misses no dependence, and calls known-inactive code constant.

One check traces every value in Python. Another runs the compiled programs, changes an input and compares the results.
"""
import json
import shutil
import subprocess

import harness
from programs import BUFFER, NOTHING, SIGNATURE, Program

BATCH = 25
SEEDS = 500 if harness.FULL else 100
PATHS = [(condition, depth) for condition in (False, True) for depth in (0, 1)]
INPUTS = frozenset(["%a", "%p", "%q"])


def analyze(text):
    """By function, the report's entries."""
    done = subprocess.run([harness.PLAIT_OPT, "--print-activity-analysis=format=json", "-", "-o", "/dev/null"],
                          input=text.encode(), capture_output=True)
    if done.returncode:
        raise harness.Failure(done.stderr.decode())
    return {function["name"]: function["values"] for function in json.loads(done.stderr)["functions"]}


def check_trace(program, entries):
    """Returns how many values were seen to be active."""
    verdicts = {entry["name"]: entry["active"] for entry in entries}
    seen = set()
    for condition, depth in PATHS:
        program.memory[:] = [NOTHING, NOTHING]
        p, q = [frozenset(["%p"])] * 2, [frozenset(["%q"])] * 2
        first, second, returned = program.root.run(frozenset(["%a"]), NOTHING, p, q, condition, depth)
        useful = NOTHING.union(first, second, *returned, *p, *q)
        seen |= {tag for tag in program.root.tags if tag in useful and program.root.last_run[tag] & INPUTS}
    missed = sorted(tag for tag in seen if not verdicts[tag])
    needless = [tag for tag in program.root.inactive_tags if verdicts[tag]]
    if missed or needless:
        raise harness.Failure(f"{program.name}: active but called constant: {missed}; the reverse: {needless}")
    return len(seen)


def comparisons(program, entries):
    """Calls with two values of each scalar input, and a comparison for each result called independent of it."""
    for changed in range(2):
        independent = [index for index in range(2) if not any(
            entry["name"] == f"result{index}" and f"arg{changed}" in entry["sources"] for entry in entries)]
        for condition, depth in PATHS if independent else []:
            prefix = f"%{program.name}_{changed}_{condition:d}{depth}"
            lines = [f"{prefix}_global = memref.get_global @{program.name}_global : {BUFFER}"]
            for run, scalars in enumerate([["%x", "%x"], ["%y", "%x"] if changed == 0 else ["%x", "%y"]]):
                lines += [f"memref.copy %zeros, {buffer} : {BUFFER} to {BUFFER}"
                          for buffer in ("%p", "%q", f"{prefix}_global")]
                lines.append(f"{prefix}_{run}:3 = func.call @{program.name}({', '.join(scalars)}, %p, %q, "
                             f"%{str(condition).lower()}, %depth{depth}) : {SIGNATURE}")
            for index in independent:
                yield lines, f"arith.cmpf une, {prefix}_0#{index}, {prefix}_1#{index} : f64"
                lines = []


def check_execution(text, compared):
    lines = ['memref.global "private" constant @zeros : memref<2xf64> = dense<0.0>', "func.func @main() -> i64 {",
             f"%zeros = memref.get_global @zeros : {BUFFER}", f"%p = memref.alloc() : {BUFFER}",
             f"%q = memref.alloc() : {BUFFER}", "%x = arith.constant 3.0 : f64", "%y = arith.constant 7.0 : f64",
             "%false = arith.constant false", "%true = arith.constant true", "%depth0 = arith.constant 0 : index",
             "%depth1 = arith.constant 1 : index", "%differs0 = arith.constant false"]
    for number, (calls, comparison) in enumerate(compared):
        lines += [*calls, f"%this{number} = {comparison}",
                  f"%differs{number + 1} = arith.ori %differs{number}, %this{number} : i1"]
    lines += [f"%answer = arith.extui %differs{len(compared)} : i1 to i64", "return %answer : i64", "}"]
    if harness.run(harness.ORACLE / "run-mlir", stdin=(text + "\n".join(lines)).encode()).strip() != b"0":
        raise harness.Failure("a result changed with an input that it was called independent of")


def check(first_seed):
    programs = [Program(seed) for seed in range(first_seed, first_seed + BATCH)]
    text = "".join(program.text() for program in programs)
    report = analyze(text)
    active = sum(check_trace(program, report[program.name]) for program in programs)
    compared = [each for program in programs for each in comparisons(program, report[program.name])]
    if not active or not compared:
        raise harness.Failure("the programs test nothing")
    if shutil.which("mlir-runner-22") and (harness.FULL or first_seed == 0):
        check_execution(text, compared)


harness.check_all(check, range(0, SEEDS, BATCH))
