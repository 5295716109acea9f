"""-O gives the same bytes on eight threads as on one. The sanitizer builds run this too, so it stays short."""
import os
import tempfile
from pathlib import Path

import harness


def generated_modules(folder):
    for shape in harness.MLIR_SHAPES:
        path = Path(folder, f"{shape}.mlir")
        path.write_bytes(harness.run(harness.ORACLE / "gen-mlir", "--functions", 500, "--shape", shape))
        yield path


def corpus_batches():
    root = harness.corpus()
    yield from ([file] for file in sorted(root.glob("spirv/medium/*.spv")))
    yield from ([root / "mlir/real" / name] for name in ("lua-debug.mlir", "blas-d-fir.mlir"))
    yield from (sorted(root.glob(f"spirv/{name}/*.spv")) for name in ("cross-asm", "gtk4-debug", "samples-dxc"))


def check(files):
    serial, parallel = (harness.run_batch(["-O", "--allow-unregistered-dialect", "-j", threads], files)
                        for threads in (1, 8))
    if serial != parallel:
        raise harness.Failure("the output differs at -j 8")


with tempfile.TemporaryDirectory() as scratch:
    batches = [[harness.LIBCLC], *([path] for path in generated_modules(scratch))]
    if os.environ.get("PLAIT_CORPUS"):
        batches += corpus_batches()
    harness.check_all(check, batches)
