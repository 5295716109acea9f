"""Every SPIR-V module of the corpus comes out valid, and the same at any thread count.

Arguments choose sets by name. spirv-val needs minutes on the large modules, so only PLAIT_FULL validates them.
"""
import sys

import harness

RECIPES = [[], ["-O"]]
ROOT = harness.corpus() / "spirv"
VALIDATOR = harness.spirv_tools() / "spirv-val"


def faults_of(file, recipe, batch_output):
    if file.stat().st_size > 100_000:  # large enough that its own functions are shared out
        for threads in (2, 7):
            if harness.run(harness.PLAIT_OPT, *recipe, "-j", threads, file, "-o", "-") != batch_output:
                yield f"{file.name} alone differs at -j {threads}"
    if harness.FULL or file.parent.name != "large":
        try:
            harness.run(VALIDATOR, *(file.parent / "FLAGS").read_text().split(), "-", stdin=batch_output)
        except harness.Failure as failure:
            yield f"{file.name}: {failure}"


def check(case):
    name, recipe = case
    files = sorted((ROOT / name).glob("*.spv"))
    serial = harness.run_batch([*recipe, "-j", 1], files)
    faults = [fault for file, output in zip(files, serial) for fault in faults_of(file, recipe, output)]
    for threads in (2, 7):
        parallel = harness.run_batch([*recipe, "-j", threads], files)
        faults += [f"{file.name} differs at -j {threads}" for file, a, b in zip(files, serial, parallel) if a != b]
    if faults:
        raise harness.Failure(f"{len(faults)} faults\n" + "\n".join(faults[:10]))


sets = sys.argv[1:] or sorted(str(flags.parent.relative_to(ROOT)) for flags in ROOT.glob("**/FLAGS"))
harness.check_all(check, [(name, recipe) for name in sets for recipe in RECIPES])
