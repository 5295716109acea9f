"""Counts what a SPIR-V binary holds."""
import array
from dataclasses import astuple, dataclass
from typing import Optional

MAGIC = 0x07230203
LINE, IMPORT, EXTENDED, FUNCTION, FUNCTION_END, CALL, LABEL, NO_LINE = 8, 11, 12, 54, 56, 57, 248, 317


@dataclass
class Counts:
    instructions: int = 0  # in functions, apart from line and debug information
    calls: int = 0
    size: int = 0

    def __add__(self, other: "Counts") -> "Counts":
        return Counts(*(a + b for a, b in zip(astuple(self), astuple(other))))


def count_spirv(binary: bytes, definitions: Optional[list[int]] = None) -> Counts:
    """Appends to `definitions` the number of instructions in each function that has a body."""
    words = array.array("I", binary)
    if words[0] != MAGIC:
        words.byteswap()
    counts, debug_sets, inside, at = Counts(size=len(binary)), set(), False, 5
    earlier, has_body = 0, False
    while at < len(words):
        length, opcode = divmod(words[at], 1 << 16)
        if opcode == IMPORT and b"DebugInfo" in words[at + 2:at + length].tobytes():
            debug_sets.add(words[at + 1])
        inside |= opcode == FUNCTION
        if inside and opcode not in (LINE, NO_LINE) and not (opcode == EXTENDED and words[at + 3] in debug_sets):
            counts.instructions += 1
            counts.calls += opcode == CALL
        has_body |= opcode == LABEL
        if opcode == FUNCTION_END:
            if has_body and definitions is not None:
                definitions.append(counts.instructions - earlier)
            earlier, has_body, inside = counts.instructions, False, False
        at += length
    return counts
