#!/usr/bin/env python3
"""Writes the files in generated/ from the Khronos grammars and semantics.txt.

Usage: generate.py FOLDER, where FOLDER is include/spirv/unified1 of SPIRV-Headers.
"""

import argparse
from collections.abc import Hashable, Iterable, Sequence
from pathlib import Path
from typing import Generic, TypeVar

from khronos import InstructionSet, Json, enumerant_value, load_sets, spellings, upper_snake
from semantics import description_rows

HERE = Path(__file__).resolve().parent
LINE_WIDTH = 160
LIST_END = 0xFFFF
NO_VERSION = 0xFF
MAXIMUM_WORDS = 0xFFFF
SPELLING_SLOTS = 8192
QUANTIFIERS = {"": 0, "?": 1, "*": 2}
CLASS_OF_CATEGORY = {"Id": "ID", "Literal": "LITERAL", "ValueEnum": "ENUMERANT", "BitEnum": "MASK",
                     "Composite": "PAIR"}
CLASS_OF_KIND = {"End": "END", "LiteralString": "STRING", "LiteralContextDependentNumber": "NUMBER",
                 "LiteralSpecConstantOpInteger": "OPCODE"}

Item = TypeVar("Item", bound=Hashable)
Layout = list[tuple[str, str]]  # kinds and quantifiers


class Pool(Generic[Item]):
    """Sequences laid end to end, each stored once."""

    def __init__(self, first: Sequence[Item]) -> None:
        self.items: list[Item] = []
        self.offsets: dict[tuple[Item, ...], int] = {}
        self.add(first)

    def add(self, sequence: Sequence[Item]) -> int:
        key = tuple(sequence)
        if key not in self.offsets:
            self.offsets[key] = len(self.items)
            self.items.extend(key)
        return self.offsets[key]


def row(*fields: object) -> str:
    return "{" + ",".join(map(str, fields)) + "}"


def fill(items: Iterable[str]) -> str:
    lines = [""]
    for item in items:
        if len(lines[-1]) + len(item) >= LINE_WIDTH:
            lines.append("")
        lines[-1] += " " + item
    return "\n".join(lines)


def array(declaration: str, items: Iterable[object]) -> str:
    return f"{declaration} = {{\n{fill(f'{item},' for item in items)}\n}};\n"


def enumeration(name: str, members: Iterable[str]) -> str:
    body = fill(f"{member}," for member in members)
    return f"typedef enum {{\n{body}\n}} {name};\n" if name else f"enum {{\n{body}\n}};\n"


def hash_spelling(scope: int, name: str) -> int:
    """As in grammar.c."""
    value = 2166136261 ^ scope
    for byte in name.encode():
        value = (value ^ byte) * 16777619 & 0xFFFFFFFF
    return value ^ value >> 16


def minor_version(version: str) -> int:
    return NO_VERSION if version == "None" else int(version.split(".")[1])


def operand_class(kind: Json) -> str:
    return CLASS_OF_KIND.get(kind["kind"]) or CLASS_OF_CATEGORY[kind["category"]]


def has_parameters(kind: Json) -> bool:
    return operand_class(kind) == "OPCODE" or any("parameters" in each for each in kind.get("enumerants", []))


def layout_of(owner: InstructionSet, operands: list[Json]) -> Layout:
    return [(owner.kind_name(operand["kind"]), operand.get("quantifier", "")) for operand in operands
            if operand["kind"] not in ("IdResultType", "IdResult")]


def instruction_flags(owner: InstructionSet, instruction: Json) -> int:
    kinds = [operand["kind"] for operand in instruction.get("operands", [])]
    name: str = instruction["opname"]
    if owner.enumerator != "CORE":
        return 3
    return (("IdResultType" in kinds) | ("IdResult" in kinds) << 1 | name.startswith("OpType") << 2 |
            name.startswith(("OpConstant", "OpSpecConstant")) << 3)


class Tables:
    """The arrays that grammar.h declares."""

    def __init__(self, sets: list[InstructionSet]) -> None:
        self.sets = sets
        self.kinds: dict[str, tuple[InstructionSet, Json]] = {"End": (sets[0], {"kind": "End"})}
        for owner in sets:
            for kind in owner.grammar.get("operand_kinds", []):
                self.kinds[owner.kind_name(kind["kind"])] = (owner, kind)
        self.kind_numbers = {name: number for number, name in enumerate(self.kinds)}

        capabilities = sorted(self.kinds["Capability"][1]["enumerants"], key=enumerant_value)
        self.capability_count = len(capabilities)
        self.capabilities = {name: index for index, each in enumerate(capabilities) for name in spellings(each)}
        entries = [each for owner in sets for each in owner.instructions]
        entries += [each for _, kind in self.kinds.values() for each in kind.get("enumerants", [])]
        entries.append({"extensions": ["SPV_KHR_non_semantic_info"]})  # no instruction names it; imports need it
        self.extensions = sorted({name for entry in entries for name in entry.get("extensions", [])})

        self.strings = Pool("\0")
        self.lists = Pool([LIST_END])
        self.layouts = Pool([row(0, QUANTIFIERS["?"])])
        self.needs = Pool([row(0, 0, 0, NO_VERSION)])
        self.spellings = [(name, 0, index) for index, name in enumerate(self.extensions)]
        self.instructions: list[str] = []
        self.opcode_slots: list[int] = []
        self.enumerants: list[str] = []
        self.set_rows = [self.add_set(number, owner) for number, owner in enumerate(sets)]
        self.kind_rows = [self.add_kind(name) for name in self.kinds]

    def add_string(self, text: str) -> int:
        return self.strings.add(text + "\0")

    def add_layout(self, layout: Layout) -> int:
        slots = [row(self.kind_numbers[kind], QUANTIFIERS[quantifier]) for kind, quantifier in layout]
        return self.layouts.add([*slots, self.layouts.items[0]])

    def add_needs(self, entry: Json) -> int:
        names = [*entry.get("capabilities", []), *filter(None, [entry.get("capability")])]
        capabilities = [self.capabilities[name] for name in names]
        extensions = [self.extensions.index(name) for name in entry.get("extensions", [])]
        first = minor_version(entry.get("version", "None" if extensions else "1.0"))
        return self.needs.add([row(self.lists.add([*capabilities, LIST_END]),
                                   self.lists.add([*extensions, LIST_END]), first,
                                   minor_version(entry.get("lastVersion", "None")))])

    def simple_form(self, layout: Layout) -> tuple[int, int, int]:
        """The literal mask, and the least and greatest number of operands for which it holds."""
        mask = 0
        minimum = sum(quantifier == "" for _, quantifier in layout)
        for index, (name, quantifier) in enumerate(layout):
            kind = self.kinds[name][1]
            if operand_class(kind) not in ("ID", "LITERAL", "ENUMERANT", "MASK") or has_parameters(kind):
                return mask, minimum, index
            if operand_class(kind) != "ID":
                mask |= (0xFFFFFFFF if quantifier == "*" else 1) << index & 0xFFFFFFFF
            if quantifier == "*":
                return mask, minimum, MAXIMUM_WORDS
        return mask, minimum, len(layout)

    def add_set(self, number: int, owner: InstructionSet) -> str:
        first_slot = len(self.opcode_slots)
        limit = max((each["opcode"] + 1 for each in owner.instructions), default=0)
        self.opcode_slots += [0] * limit
        for each in owner.instructions:
            layout = layout_of(owner, each.get("operands", []))
            if owner.is_non_semantic and not any(quantifier == "*" for _, quantifier in layout):
                layout.append(("IdRef", "*"))  # later versions of the set may add operands
            self.spellings += [(name, len(self.kinds) + number, len(self.instructions))
                               for name in spellings(each)]
            self.instructions.append(row(*self.simple_form(layout), each["opcode"], number,
                                         instruction_flags(owner, each), self.add_layout(layout),
                                         self.add_needs(each), self.add_string(each["opname"])))
            self.opcode_slots[first_slot + each["opcode"]] = len(self.instructions)
        return row(self.add_string(owner.import_name), first_slot, limit)

    def add_kind(self, name: str) -> str:
        owner, kind = self.kinds[name]
        first = len(self.enumerants)
        if name == "PairLiteralIntegerIdRef":  # only OpSwitch has it, whose labels are as wide as its selector
            first = self.add_layout([("LiteralContextDependentNumber", ""), ("IdRef", "")])
        elif "bases" in kind:
            first = self.add_layout([(base, "") for base in kind["bases"]])
        enumerants = sorted(kind.get("enumerants", []), key=enumerant_value)
        for each in enumerants:
            parameters = layout_of(owner, each.get("parameters", []))
            assert not any(has_parameters(self.kinds[inner][1]) for inner, _ in parameters), "see spirv_pattern"
            self.spellings += [(text, self.kind_numbers[name], len(self.enumerants)) for text in spellings(each)]
            self.enumerants.append(row(enumerant_value(each), self.add_string(each["enumerant"]),
                                       self.add_layout(parameters), self.add_needs(each)))
        return row(self.add_string(kind["kind"]), first, len(enumerants),
                   f"SPIRV_OPERAND_{operand_class(kind)}", int(has_parameters(kind)))

    def spelling_slots(self) -> list[int]:
        assert len(self.spellings) * 2 < SPELLING_SLOTS
        slots = [0] * SPELLING_SLOTS
        for number, (name, scope, _) in enumerate(self.spellings):
            position = hash_spelling(scope, name)
            while slots[position % SPELLING_SLOTS]:
                position += 1
            slots[position % SPELLING_SLOTS] = number + 1
        return slots

    def source(self) -> str:
        arrays = [
            array("const uint16_t spirv_lists[]", self.lists.items),
            array("const spirv_slot spirv_layouts[]", self.layouts.items),
            array("const spirv_needs spirv_needs_table[]", self.needs.items),
            array("const spirv_instruction spirv_instructions[]", self.instructions),
            array("const uint16_t spirv_opcode_slots[]", self.opcode_slots),
            array("const spirv_kind_info spirv_kinds[]", self.kind_rows),
            array("const spirv_enumerant spirv_enumerants[]", self.enumerants),
            array("const spirv_set_info spirv_sets[]", self.set_rows),
            array("const uint32_t spirv_extension_names[]", map(self.add_string, self.extensions)),
            array("const spirv_spelling spirv_spellings[]",
                  (row(self.add_string(name), scope, index) for name, scope, index in self.spellings)),
            array("const uint16_t spirv_spelling_slots[]", self.spelling_slots()),
        ]
        strings = fill(f'"{text}\\0"' for text in "".join(self.strings.items).split("\0")[:-1])
        return "\n".join(['#include "spirv/grammar/grammar.h"\n', *arrays,
                          f"const char spirv_strings[] =\n{strings};\n"])

    def header(self) -> str:
        counts = {"INSTRUCTION_COUNT": len(self.instructions), "CAPABILITY_COUNT": self.capability_count,
                  "EXTENSION_COUNT": len(self.extensions), "SPELLING_SLOTS": SPELLING_SLOTS,
                  "NEEDS_COUNT": len(self.needs.items),
                  "OPCODE_LIMIT": max(each["opcode"] for each in self.sets[0].instructions) + 1}
        parts = [
            "#pragma once\n",
            enumeration("", (f"SPIRV_{name} = {count}" for name, count in counts.items())),
            enumeration("spirv_set", [*(f"SPIRV_SET_{each.enumerator}" for each in self.sets), "SPIRV_SET_COUNT"]),
            enumeration("spirv_kind", (f"SPIRV_KIND_{upper_snake(name)}" for name in [*self.kinds, "Count"])),
        ]
        for owner in self.sets:
            members = [f"Spv{owner.c_prefix}{name[0].upper()}{name[1:]} = {each['opcode']}"
                       for each in owner.instructions for name in spellings(each)]
            if members:
                parts.append(enumeration("", members))
        for name, (_, kind) in self.kinds.items():
            if "enumerants" in kind:
                parts.append(enumeration("", (f"Spv{name}{member_name(kind, text)} = {each['value']}"
                                              for each in kind["enumerants"] for text in spellings(each))))
        return "\n".join(parts)


def member_name(kind: Json, name: str) -> str:
    if kind["category"] != "BitEnum":
        return name
    return "MaskNone" if name == "None" else name + "Mask"


def notice(sets: list[InstructionSet]) -> str:
    core = sets[0].grammar
    holders = sorted({each.grammar["copyright"][0] for each in sets[1:] if "copyright" in each.grammar})
    lines = ["Generated by spirv/grammar/generate.py: do not edit.",
             f"From the SPIR-V grammar {core['major_version']}.{core['minor_version']}, revision "
             f"{core['revision']}, and its extended instruction sets.", "",
             *core["copyright"], "", "The extended instruction sets, under the same licence:", *holders]
    return "/*" + "\n *".join(f" {line}".rstrip() for line in lines) + " */\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--output", type=Path, default=HERE / "generated")
    arguments = parser.parse_args()

    sets = load_sets(arguments.folder)
    tables = Tables(sets)
    files = {"enumerations.h": tables.header(), "tables.c": tables.source(),
             "descriptions.inc": fill(description_rows(sets, HERE / "semantics.txt")) + "\n"}
    for name, text in files.items():
        (arguments.output / name).write_text(notice(sets) + text, encoding="utf-8")


if __name__ == "__main__":
    main()
