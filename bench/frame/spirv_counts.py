"""Counts what a SPIR-V binary holds."""
import array
from dataclasses import astuple, dataclass

MAGIC = 0x07230203
LINE, IMPORT, EXTENDED, FUNCTION, FUNCTION_END, CALL, NO_LINE = 8, 11, 12, 54, 56, 57, 317


@dataclass
class Counts:
    instructions: int = 0  # in functions, apart from line and debug information
    calls: int = 0
    size: int = 0

    def __add__(self, other: "Counts") -> "Counts":
        return Counts(*(a + b for a, b in zip(astuple(self), astuple(other))))


def count_spirv(binary: bytes) -> Counts:
    words = array.array("I", binary)
    if words[0] != MAGIC:
        words.byteswap()
    counts, debug_sets, inside, at = Counts(size=len(binary)), set(), False, 5
    while at < len(words):
        length, opcode = divmod(words[at], 1 << 16)
        if opcode == IMPORT and b"DebugInfo" in words[at + 2:at + length].tobytes():
            debug_sets.add(words[at + 1])
        inside |= opcode == FUNCTION
        if inside and opcode not in (LINE, NO_LINE) and not (opcode == EXTENDED and words[at + 3] in debug_sets):
            counts.instructions += 1
            counts.calls += opcode == CALL
        inside &= opcode != FUNCTION_END
        at += length
    return counts
