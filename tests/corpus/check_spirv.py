"""Every SPIR-V module of the corpus comes out valid, and the same at any thread count, under each recipe.

Arguments choose sets by name. spirv-val needs minutes on the large modules, so only PLAIT_FULL validates them.
"""
import sys

import corpus
import harness

RECIPES = [[], ["-O"], ["-Os"], ["-O", "--rematerialize"]]


def check(case):
    name, flags = case
    corpus.check_outputs(flags, corpus.files_of(name), (2, 7), validates=harness.FULL or name != "large")


harness.check_all(check, [(name, flags) for name in sys.argv[1:] or corpus.SETS for flags in RECIPES])
