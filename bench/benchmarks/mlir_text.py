"""MLIR text

Reading, verifying and printing with no pass, in each form. The last input is mostly tensors of floats, as lists and
as hexadecimal strings.
"""
import random
from pathlib import Path

from frame import Bench, megabytes, speed_up

ORDER = 31
FORMS: dict[str, list[str]] = {"custom": [], "generic": ["--mlir-print-op-generic"],
                               "with locations": ["--mlir-print-debuginfo"]}


def weights(folder: Path) -> Path:
    numbers, path = random.Random(1), folder / "weights.mlir"
    with path.open("w") as out:
        for index in range(200):
            listed = ", ".join(f"{numbers.gauss(0, 1):.6e}" for _ in range(64 if index % 2 else 4096))
            for name, count, elements in (("bias", listed.count(",") + 1, f"[{listed}]"),
                                          ("weight", 16384, f'"0x{numbers.randbytes(4 * 16384).hex()}"')):
                print(f"memref.global constant @{name}{index} : memref<{count}xf32> = dense<{elements}>", file=out)
    return path


def run(bench: Bench) -> None:
    table = bench.table("", "input", "size", "form", "plait", "mlir-opt", "speed-up")
    functions = bench.inputs.mlir("uniform", 2000)
    cases = [("2,000 generated functions", functions, form) for form in FORMS]
    for name, file, form in [*cases, ("constants", weights(bench.stopwatch.scratch), "custom")]:
        ours, peer = bench.measure(bench.plait(file, *FORMS[form]), bench.mlir_opt(file, *FORMS[form]), runs=3)
        table.add(name, megabytes(file.stat().st_size), form, ours, peer, speed_up(peer, ours))
