"""Damaged SPIR-V binaries are refused or optimized, and never crash plait or keep it busy.

The originals are the text tests' modules and, if there is a corpus, its small files. Arguments: first and last seed.
"""
import os
import random
import subprocess
import sys
import tempfile
from array import array
from pathlib import Path

import harness

FILES_FOR_EACH_SEED = 150
SECONDS = 60
FLAGS = (["-O"], ["-Os"], ["-S"], ["--freeze-spec-const", "--legalize-hlsl", "--trim-capabilities"])


def originals():
    sources = sorted(Path(harness.PROJECT, "tests", "lit", "spirv").glob("*.spvasm"))
    corpus = sorted(Path(os.environ.get("PLAIT_CORPUS", "/nonexistent")).glob("spirv/*/*.spv"))
    return ([harness.run(harness.PLAIT_OPT, source, "-o", "-") for source in sources] +
            [file.read_bytes() for file in corpus if file.stat().st_size < 20_000])


def starts_of(words):
    starts = [5]
    while starts[-1] + (words[starts[-1]] >> 16) < len(words):
        starts.append(starts[-1] + (words[starts[-1]] >> 16))
    return starts


def damage(binary, chance):
    """Mostly keeps the framing, so that the damage gets past the first stage of reading."""
    words = array("I", binary)
    starts = starts_of(words)
    start, other = chance.choice(starts), chance.choice(starts)
    length = words[start] >> 16
    operand = start + chance.randrange(min(1, length - 1), length)
    kind = chance.randrange(12)
    if kind < 4:
        words[operand] = chance.randrange(words[3])
    elif kind < 6:
        words[operand] = (words[operand] + chance.choice((-2, -1, 1, 2))) % 2**32
    elif kind == 6:
        words[operand] = chance.choice((0, 2**31, 2**32 - 1, 65, words[operand] ^ 1 << chance.randrange(32)))
    elif kind == 7:
        words[start] = length << 16 | chance.choice((words[other] & 0xFFFF, chance.randrange(400)))
    elif kind == 8:
        moved = words[start:start + length]
        words[start:start + length] = array("I")
        place = other - length if other > start else other
        words[place:place] = moved if chance.randrange(3) else array("I")
    elif kind == 9 and length > 1:
        words[start] -= 1 << 16
        del words[start + length - 1]
    elif kind == 10:
        words[start] += 1 << 16
        words.insert(start + length, words[operand])
    else:
        return binary[:chance.randrange(len(binary))]
    return words.tobytes()


def survives(flags, files, folder):
    try:
        done = subprocess.run([harness.PLAIT_OPT, *flags, "--out-dir", Path(folder, "out"), *files],
                              capture_output=True, timeout=SECONDS)
    except subprocess.TimeoutExpired:
        return False
    return done.returncode in (0, 1) and b"Sanitizer" not in done.stderr and b"runtime error" not in done.stderr


def check(seed):
    chance, flags = random.Random(seed), FLAGS[seed % len(FLAGS)]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "out").mkdir()
        files = [Path(folder, f"{index}.spv") for index in range(FILES_FOR_EACH_SEED)]
        for file in files:
            file.write_bytes(damage(chance.choice(ORIGINALS), chance))
        if survives(flags, files, folder):
            return
        while len(files) > 1:
            half = files[:len(files) // 2]
            files = files[len(half):] if survives(flags, half, folder) else half
        with tempfile.NamedTemporaryFile(prefix=f"damaged-{seed}-", suffix=".spv", delete=False) as kept:
            kept.write(files[0].read_bytes())
        raise harness.Failure(f"plait-opt {' '.join(flags)} {kept.name}")


ORIGINALS = originals()
first, last = map(int, sys.argv[1:]) if sys.argv[1:] else (1, 400 if harness.FULL else 8)
harness.check_all(check, range(first, last + 1))
