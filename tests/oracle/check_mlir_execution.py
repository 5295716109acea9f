"""A generated MLIR program has the same checksum after each pass, after -O and -Os, and after random orders of passes.

The arguments FIRST LAST [GENERATOR] run only those seeds.
"""
import random
import re
import sys

import harness
import mlir_passes

SEEDS = range(int(sys.argv[1]), int(sys.argv[2]) + 1) if sys.argv[1:] else range(1, 501 if harness.FULL else 4)
SEEDS_FOR_EACH_PASS = 200
GENERATORS = sys.argv[3:] or ["gen-mlir", "gen-mlir-corners"]


def checksum(module):
    return int(harness.run(harness.ORACLE / "run-mlir", stdin=module))


def all_agree(modules):
    """Runs the modules as one program, since starting the tools takes longer than anything they then do."""
    lines = [b"func.func @main() -> i64 {", b"%sum0 = arith.constant 0 : i64"]
    functions = []
    for index, module in enumerate(modules):
        inside = module[module.index(b"module {") + len(b"module {"):module.rindex(b"}")]
        functions.append(re.sub(rb"@(?=\w)", b"@v%d_" % index, inside))
        lines += [b"%%r%d = func.call @v%d_main() : () -> i64" % (index, index),
                  b"%%d%d = arith.xori %%r%d, %%r0 : i64" % (index, index),
                  b"%%sum%d = arith.ori %%sum%d, %%d%d : i64" % (index + 1, index, index)]
    return checksum(b"\n".join([*functions, *lines, b"return %%sum%d : i64 }" % len(modules)])) == 0


def generate(generator, seed):
    if generator != "gen-mlir":
        return harness.run(harness.ORACLE / generator, seed)
    shape = harness.MLIR_SHAPES[seed % len(harness.MLIR_SHAPES)]
    size = 3 if shape == "skewed" else 40  # its large functions are a hundred times this
    return harness.run(harness.ORACLE / generator, "--main", "--seed", seed, "--functions", 8, "--shape", shape,
                       "--size", size)


def check(case):
    module, seed = generate(*case), case[1]
    rng = random.Random(seed)
    recipes = [["-O"], ["-Os"], mlir_passes.random_order(rng)]
    if seed <= SEEDS_FOR_EACH_PASS:
        recipes += [[], *([flag] for flag in mlir_passes.FLAGS), ["--mem2reg", "--canonicalize", "--cse"],
                    ["--symbol-privatize=exclude=main", "--remove-dead-values", "-O"]]
    outputs = {harness.run(harness.PLAIT_OPT, *recipe, stdin=module): recipe for recipe in recipes}
    if not all_agree([module, *outputs]):
        wrong = [recipe for output, recipe in outputs.items() if checksum(output) != checksum(module)]
        raise harness.Failure(f"the checksum changes with {wrong}")


harness.check_all(check, [(generator, seed) for seed in SEEDS for generator in GENERATORS])
