"""Each flag alone, and seeded random orders of them, give valid SPIR-V that is the same at any thread count.

By default each case takes its own small sample of the corpus. PLAIT_FULL takes all but the medium and large files.
The arguments FIRST LAST [FILES] run only those seeds of the random orders, on that many files each.
"""
import random
import re
import sys

import corpus
import harness

SAMPLE, SAMPLED_SIZE = int(sys.argv[3]) if sys.argv[3:] else 24, 100_000
HELP = harness.run(harness.PLAIT_OPT, "--help").decode()
PASSES = re.findall(r"(?m)^  ([a-z][\w-]+)", harness.run(harness.PLAIT_OPT, "--list-passes").decode())
OWN_FLAGS = [f"--{name}" for name in PASSES if not name.startswith(("print-", "composite-"))]
PEER_FLAGS = [flag + "=0:1 1:1 2:1" * flag.endswith("default-value")
              for flag in re.findall(r"(?m)^  (--[\w-]+)", HELP.split("spirv-opt's passes")[1])]
SETTINGS = ["--preserve-bindings", "--preserve-interface", "--preserve-spec-constants"]


def random_order(seed):
    rng = random.Random(seed)
    choices = OWN_FLAGS * 3 + [flag for flag in PEER_FLAGS if "=" not in flag] + SETTINGS + ["-O", "-Os"]
    return rng.choices(choices, k=rng.randint(2, 12))


def check(flags):
    sets = [corpus.files_of(name) for name in corpus.SETS if name not in ("medium", "large")]
    if not harness.FULL:
        rng = random.Random(" ".join(flags))
        small = [[file for file in files if file.stat().st_size < SAMPLED_SIZE] for files in sets]
        sets = [list({file.name: file for files in rng.choices([*filter(None, small)], k=SAMPLE)
                      for file in [rng.choice(files)]}.values())]
    for files in sets:
        corpus.check_outputs(flags, files, (7,))


if sys.argv[1:]:
    cases = [random_order(seed) for seed in range(int(sys.argv[1]), int(sys.argv[2]) + 1)]
else:
    cases = [[flag] for flag in OWN_FLAGS + PEER_FLAGS] + [[flag, "-O"] for flag in SETTINGS]
    cases += [random_order(seed) for seed in range(1, 31)]
harness.check_all(check, cases)
