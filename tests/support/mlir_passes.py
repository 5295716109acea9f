"""The passes that work on MLIR, as flags, for the checks that execute what they make."""
FLAGS = ["--mem2reg", "--canonicalize", "--cse", "--dce", "--symbol-dce", "--adce", "--inline", "--sccp", "--sroa",
         "--loop-invariant-code-motion", "--forward-memory", "--eliminate-dead-stores", "--simplify-cfg",
         "--merge-return", "--unroll", "--rematerialize",
         "--remove-dead-values",
         "--canonicalize=cse=true speculate=4"]


def random_order(rng):
    # Inlining every call would make a real program sixteen times as large.
    return [flag + "=policy=cost cost-threshold=20" * (flag == "--inline")
            for flag in rng.choices(FLAGS, k=rng.randint(4, 12))]
