"""Random modules mean the same to mlir-opt after a round trip, however they are laid out and shared out.

Arguments choose seeds.
"""
import random
import sys

import harness
from random_text import Generator

FLAGS = ["--allow-unregistered-dialect", "--mlir-print-op-generic", "--mlir-print-debuginfo"]
OP_COUNT = 200  # enough text for several runs of ops


def ours(text, *flags):
    return harness.run(harness.PLAIT_OPT, *FLAGS, *flags, "-", stdin=text)


def peer(text):
    return harness.run("mlir-opt-22", *FLAGS, stdin=text)


def require_same(first, second, what):
    for line, other in zip(first.splitlines() + [b""], second.splitlines() + [b""]):
        if line != other:
            raise harness.Failure(f"{what}:\n{line[:600]!r}\n{other[:600]!r}")


def check(seed):
    tokens, layout = Generator(seed).module(OP_COUNT), random.Random(seed)
    text = " ".join(tokens).encode()
    printed = ours(text, "-j1")
    require_same(peer(text), peer(printed), "mlir-opt sees a change")
    require_same(printed, ours(printed, "-j3"), "a second trip changes it")
    gaps = [" "] * 6 + ["\n", "\r\n", "\t", ' // "{ %0 #x = \n']
    scattered = "".join(token + layout.choice(gaps) for token in tokens if token != "\n")
    require_same(printed, ours(scattered.encode(), "-j3"), "the layout matters")


harness.check_all(check, [int(seed) for seed in sys.argv[1:]] or range(200 if harness.FULL else 6))
