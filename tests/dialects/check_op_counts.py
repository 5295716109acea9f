"""mem2reg, canonicalize and cse leave at most 1.02 times the ops that mlir-opt leaves, and the same bytes at any -j."""
import re

import harness

LIMIT = 1.02
FUNCTIONS = 2000 if harness.FULL else 100
REAL = sorted((harness.corpus() / "mlir" / "real").glob("*.mlir"))
SAMPLE = {"bzip2", "blas-d-fir", "tosa-resnet"}
# mlir-opt's own mem2reg breaks this one.
PEER_FAILS = {"lua-debug"}
FLAGS = ["--allow-unregistered-dialect", "--mlir-print-op-generic"]


def pipeline(module, depth):
    function = "llvm.func" if b'"llvm.func"' in module else "func.func"
    return "--pass-pipeline=" + "builtin.module(" * depth + f"{function}(mem2reg,canonicalize,cse)" + ")" * depth


def count_ops(module):
    return len(re.findall(rb'^ *(?:%[^=\n]+= )?"[\w.]+"\(', module, re.MULTILINE))


def check(case):
    if case in harness.MLIR_SHAPES:
        name, module = case, harness.run(harness.ORACLE / "gen-mlir", "--shape", case, "--functions", FUNCTIONS,
                                         "--size", 8 if case == "skewed" and not harness.FULL else 40)
    else:
        name, module = case.stem, case.read_bytes()
    flags = [*FLAGS, pipeline(module, 4 if name == "nested" else 1)]
    ours = harness.run(harness.PLAIT_OPT, *flags, "-j1", stdin=module)
    if harness.run(harness.PLAIT_OPT, *flags, "-j8", stdin=module) != ours:
        raise harness.Failure("the output differs at -j 8")
    if name in PEER_FAILS:
        harness.run("mlir-opt-22", *FLAGS, stdin=ours)
        return
    left, peer = count_ops(ours), count_ops(harness.run("mlir-opt-22", *flags, stdin=module))
    print(f"{name}: {left} ops, mlir-opt {peer}, {left / peer:.3f}x", flush=True)
    if left > LIMIT * peer:
        raise harness.Failure("too many ops are left")


harness.check_all(check, [file for file in REAL if harness.FULL or file.stem in SAMPLE] + harness.MLIR_SHAPES)
