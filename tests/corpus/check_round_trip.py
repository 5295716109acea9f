"""With no pass, a SPIR-V module keeps every instruction, name, decoration, line and scope, in either byte order.

Arguments choose sets by name.
"""
import sys
import tempfile
from array import array
from pathlib import Path

import corpus
import harness
from structure import contents

SAMPLE = 6


def swapped(binary):
    words = array("I", binary)
    words.byteswap()
    return words.tobytes()


def sample_of(name):
    files = corpus.files_of(name)
    if harness.FULL:
        return files
    smaller = sorted(files, key=lambda file: file.stat().st_size)[:len(files) // 2 + 1]
    return [file for file in smaller[::len(smaller) // SAMPLE + 1] if file.stat().st_size < 100_000]


def check(name):
    files = sample_of(name)
    outputs = harness.run_batch([], files)
    with tempfile.TemporaryDirectory() as folder:
        for file in files:
            Path(folder, file.name).write_bytes(swapped(file.read_bytes()))
        if harness.run_batch([], [Path(folder, file.name) for file in files]) != outputs:
            raise harness.Failure("the other byte order gives another output")
    faults = []
    for file, output in zip(files, outputs):
        before, after = contents(file.read_bytes()), contents(output)
        if before != after:
            faults.append(f"{file}: lost {list(before - after)[:2]}, gained {list(after - before)[:2]}")
    if faults:
        raise harness.Failure("\n".join([f"{len(faults)} files", *faults[:5]]))


harness.check_all(check, [name for name in sys.argv[1:] or corpus.SETS if name != "large" and sample_of(name)])
