"""A generated kernel whose functions are compiled apart and linked computes what it does when compiled whole."""
import re
import runpy
import shutil
import sys
import tempfile
from pathlib import Path

import harness

PARTS = 3
LINK = harness.PLAIT_OPT.with_name("plait-link")
VALIDATOR = harness.spirv_tools() / "spirv-val"
generate = runpy.run_path(str(harness.ORACLE / "gen-shader"))["generate"]


def split(source):
    """The parts take turns at the functions. The first defines the table."""
    header, *functions = re.split(r"^(?:static |(?=kernel ))", source, flags=re.MULTILINE)
    prototypes = "".join(function.split("{")[0] + ";\n" for function in functions[:-1])
    declaring = re.sub(r"^(constant .*) = .*;", r"extern \1;", header, flags=re.MULTILINE)
    return [(declaring if part else header) + prototypes + "".join(functions[part::PARTS]) for part in range(PARTS)]


def compile_kernel(source, path):
    bitcode = harness.run("clang-15", "-w", "-target", "spir64", "-cl-std=CL1.2", "-O2", "-c", "-emit-llvm", "-Xclang",
                          "-disable-llvm-passes", "-Xclang", "-no-opaque-pointers", "-x", "cl", "-", "-o", "-",
                          stdin=source.encode())
    harness.run(shutil.which("llvm-spirv-15"), "-", "-o", path, stdin=bitcode)
    return path


def results(module, seed):
    return harness.run(sys.executable, "-S", harness.ORACLE / "run-kernel", module, seed)


def check(seed):
    source = generate(seed, 4, True)
    with tempfile.TemporaryDirectory() as folder:
        expected = results(compile_kernel(source, Path(folder, "whole.spv")), seed)
        parts = [compile_kernel(text, Path(folder, f"{number}.spv")) for number, text in enumerate(split(source))]
        linked = Path(folder, "linked.spv")
        for flags in ([], ["-O"]):
            harness.run(LINK, "--use-highest-version", *flags, *parts, "-o", linked)
            harness.run(VALIDATOR, linked)
            if not expected or results(linked, seed) != expected:
                raise harness.Failure(f"the results differ with {flags}")


harness.check_all(check, range(1, 101 if harness.FULL else 3))
