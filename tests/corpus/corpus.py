"""What the checks on the SPIR-V corpus share."""
import functools
import subprocess
import tempfile
from pathlib import Path

import harness

ROOT = harness.corpus() / "spirv"
VALIDATOR = harness.spirv_tools() / "spirv-val"
SETS = sorted(str(flags.parent.relative_to(ROOT)) for flags in ROOT.glob("**/FLAGS"))
verdicts = {}


@functools.cache
def files_of(name):
    return sorted((ROOT / name).glob("*.spv"))


def validation_error(file, binary):
    """What spirv-val says against the binary, under the flags of the file's set; None if it is valid."""
    key = file.parent, hash(binary)
    if key not in verdicts:
        done = subprocess.run([VALIDATOR, *(file.parent / "FLAGS").read_text().split(), "-"], input=binary,
                              capture_output=True)
        verdicts[key] = " ".join(done.stderr.decode(errors="replace").split())[:300] if done.returncode else None
    return verdicts[key]


def fault_alone(file, flags):
    """What goes wrong with this one file; None if nothing does."""
    try:
        return validation_error(file, harness.run(harness.PLAIT_OPT, *flags, "-j", 1, file, "-o", "-"))
    except harness.Failure as failure:
        return " ".join(str(failure).partition(": status")[2].split())[:300]


def outputs_of(flags, files):
    """Each file's output from one batch; None where it has none."""
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([harness.PLAIT_OPT, *flags, "--out-dir", folder, *files], capture_output=True)
        return [path.read_bytes() if path.exists() else None for path in (Path(folder, file.name) for file in files)]


def check_outputs(flags, files, thread_counts, validates=True):
    """Raises a Failure that names the smallest files that fail, differ or come out invalid."""
    serial, faults = outputs_of([*flags, "-j1"], files), {}
    for file, output in zip(files, serial):
        faults[file] = fault_alone(file, flags) if output is None else validates and validation_error(file, output)
    if None in serial and not any(faults.values()):
        raise harness.Failure("the batch fails, though each file works alone")
    for threads in thread_counts if None not in serial else ():
        parallel = outputs_of([*flags, f"-j{threads}"], files)
        faults |= {file: f"differs at -j {threads}" for file, a, b in zip(files, serial, parallel) if a != b}
    failed = sorted((file for file in files if faults[file]), key=lambda file: file.stat().st_size)
    if failed:
        lines = [f"  {' '.join(shortest(file, flags))} {file}: {faults[file]}" for file in failed[:2]]
        raise harness.Failure("\n".join([f"{len(failed)} of {len(files)} files", *lines]))


def shortest(file, flags):
    """The flags without those that the fault does not need."""
    for index in reversed(range(len(flags) if len(flags) > 1 else 0)):
        fewer = flags[:index] + flags[index + 1:]
        flags = fewer if fault_alone(file, fewer) else flags
    return flags
