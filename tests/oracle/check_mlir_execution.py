"""A generated MLIR program has the same checksum after each pass, and after all of them."""
import harness

SEEDS = 200 if harness.FULL else 8
RECIPES = [[], ["--mem2reg"], ["--canonicalize"], ["--cse"], ["--dce"], ["--symbol-dce"], ["-O"]]


def checksum(module):
    return harness.run(harness.ORACLE / "run-mlir", stdin=module)


def check(seed):
    shape = harness.MLIR_SHAPES[seed % len(harness.MLIR_SHAPES)]
    size = 4 if shape == "skewed" else 40  # its large functions are a hundred times this
    module = harness.run(harness.ORACLE / "gen-mlir", "--main", "--seed", seed, "--functions", 12, "--shape", shape,
                         "--size", size)
    expected = checksum(module)
    for recipe in RECIPES:
        if checksum(harness.run(harness.PLAIT_OPT, *recipe, stdin=module)) != expected:
            raise harness.Failure(f"the checksum changes with {recipe}")


harness.check_all(check, range(1, SEEDS + 1))
