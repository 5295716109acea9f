"""Turns semantics.txt into one plait_op_description for each instruction."""

from fnmatch import filter as matching
from pathlib import Path

from khronos import InstructionSet

EFFECTS = {"read", "write", "allocate", "free", "other", "unknown"}


def initializer(name: str, properties: list[str]) -> str:
    traits = [f"PLAIT_TRAIT_{word.upper()}" for word in properties
              if word.islower() and word not in EFFECTS and "=" not in word]
    effects = [f"PLAIT_EFFECT_{word.upper()}" for word in properties if word in EFFECTS]
    fields = [f'.name="spirv.{name}"']
    fields += [".traits=" + "|".join(traits)] if traits else []
    fields += [".effects=" + "|".join(effects)] if effects else []
    fields += [f".meaning=PLAIT_MEANING_{word}" for word in properties if word.isupper()]
    fields += [f".{word}" for word in properties if "=" in word]
    return "{" + ",".join(fields) + "},"


def description_rows(sets: list[InstructionSet], table: Path) -> list[str]:
    names = [owner.op_name(instruction) for owner in sets for instruction in owner.instructions]
    described: dict[str, list[str]] = {}
    properties: list[str] = []
    for line in table.read_text(encoding="utf-8").splitlines():
        line = line.partition("#")[0].strip()
        if line.startswith("["):
            properties = line.strip("[]").split()
            continue
        for entry in line.split():
            pattern, *own = entry.split(":")
            fresh = [name for name in matching(names, pattern) if name not in described]
            if not fresh:
                raise SystemExit(f"{table}: '{pattern}' matches no instruction that is still undescribed")
            described.update((name, properties + own) for name in fresh)
    return [initializer(name, described.get(name, ["unknown"])) for name in names]
