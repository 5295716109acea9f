"""Linking

`plait-link` beside `spirv-link`, with no passes: the corpus's separately compiled OpenCL programs, and more and more
compute shaders whose entry points have been renamed.
"""
import struct
from pathlib import Path
from typing import Sequence

from frame import Bench, Sample, count, megabytes, memory, seconds, speed_up

ENTRY_POINT = 15
COUNTS = (125, 500, 2000)


def renamed(binary: bytes, name: str) -> bytes:
    """The module, whose entry point is "main", with another name of four to seven bytes."""
    offset = 20
    while (head := struct.unpack_from("<HH", binary, offset))[0] != ENTRY_POINT:
        offset += 4 * head[1]
    return binary[:offset + 12] + name.encode().ljust(8, b"\0") + binary[offset + 20:]


def shaders(bench: Bench, number: int) -> list[Path]:
    originals = [bench.inputs.shader(seed, 2).read_bytes() for seed in range(1, 26)]
    folder = bench.inputs.folder / "link"
    folder.mkdir(exist_ok=True)
    files = [folder / f"{index}.spv" for index in range(number)]
    for index, file in enumerate(files):
        if not file.exists():
            file.write_bytes(renamed(originals[index % len(originals)], f"e{index:04}"))
    return files


def link(bench: Bench, files: Sequence[Path], flags: Sequence[str] = ()) -> list[Sample]:
    arguments = [*flags, *files, "-o", bench.output / "out"]
    peer = bench.peer("spirv-link", *arguments)
    ours = [bench.program("plait-link"), "-j", bench.threads, *arguments]
    return [*bench.measure(ours), *bench.measure(peer, runs=1, time_limit=8)]


def run(bench: Bench) -> None:
    table = bench.table("", "inputs", "files", "size", "plait", "per MB", "through the API", "spirv-link", "speed-up",
                        "memory", "spirv-link's memory")
    folders = sorted(bench.inputs.corpus.glob("spirv/link/*")) if bench.inputs.corpus else []
    cases = [(each.name, sorted(each.glob("*.spv")), (each / "LINKFLAGS").read_text().split()) for each in folders]
    cases += [("shaders", shaders(bench, number), []) for number in COUNTS]
    for name, files, flags in cases:
        size = sum(file.stat().st_size for file in files)
        ours, peer = link(bench, files, flags)
        per_megabyte = seconds(ours.median / size * 1e6).text if ours.times else ""
        table.add(name, count(len(files)), megabytes(size), ours, per_megabyte,
                  "" if flags else bench.call("link", *files), peer,
                  speed_up(peer, ours), memory(ours), memory(peer))
