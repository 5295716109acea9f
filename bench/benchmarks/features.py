"""Every feature, by command and by call

Each pass and option alone, reading and writing included: as a whole command, and as one call of `plait_optimize` in a
process that has made such a call before. The inputs are a small generated shader, a module of compute shaders, and
2,000 generated MLIR functions.
"""
import re

from frame import Bench, Cell, megabytes
from frame.inputs import output_of

ORDER = 58
OPTIONS = ["", "-O", "-Os", "-O --verify-each", "-O --check=all", "-O --mlir-timing", "-O --mlir-pass-statistics",
           "--print-module-analysis", "-S", "--mlir-print-op-generic", "--mlir-print-debuginfo"]


def passes(bench: Bench) -> dict[str, str]:
    """The summary of each, by its flag."""
    listing = output_of(bench.program("plait-opt"), "--list-passes").decode()
    return {f"--{name}": summary for name, summary in re.findall(r"(?m)^  (\S+) +(.*)", listing)}


def applies(flag: str, summary: str, is_mlir: bool) -> bool:
    if is_mlir:
        return not re.match("--spirv-|--trim-capabilities|--print-module-analysis|-S", flag)
    return "MLIR" not in summary and not flag.startswith("--mlir-print-")


def run(bench: Bench) -> None:
    inputs, summaries = bench.inputs, passes(bench)
    files = [inputs.shader(1, 1), inputs.large_spirv("medium")["shader"], inputs.mlir("uniform", 2000)]
    names = [f"{megabytes(file.stat().st_size).text} {'MLIR' if file.suffix == '.mlir' else 'SPIR-V'}"
             for file in files]
    table = bench.table("", "flags", *(column for name in names for column in (name, "call")))
    for flags in map(str.split, [*OPTIONS, *summaries]):
        cells: list[Cell] = []
        for file in files:
            if all(applies(flag, summaries.get(flag, ""), file.suffix == ".mlir") for flag in flags):
                cells += [*bench.measure(bench.plait(file, *flags), runs=3), bench.call("optimize", file, *flags)]
            else:
                cells += ["", ""]
        table.add(f"`{' '.join(flags)}`" if flags else "none", *cells)
