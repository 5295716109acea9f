"""The reported peaks agree with a count from the assembly text by sets, and --rematerialize raises none of them."""
import json
import os
import re
import subprocess
from pathlib import Path

import harness

OPENS_NOTHING = {"OpLabel", "OpPhi", "OpFunctionParameter", "OpSelectionMerge", "OpLoopMerge", "OpLine", "OpNoLine"}


def parse(text):
    """Each instruction as its result, its opcode and its other words."""
    for words in map(str.split, re.sub(r'"(\\.|[^"\\])*"', "", text).splitlines()):
        if words and words[0] != ";":
            yield (words[0], words[2], words[3:]) if words[1:2] == ["="] else (None, words[0], words[1:])


def registers(definitions, name, pointer):
    opcode, words = definitions[name]
    if opcode == "OpTypeVector":
        lane, lane_words = definitions[words[0]]
        return -(-int(words[1]) * (32 if lane == "OpTypeBool" else int(lane_words[0])) // 32)
    if opcode == "OpTypeStruct":
        return sum(registers(definitions, member, pointer) for member in words)
    if opcode == "OpTypeMatrix":
        return int(words[1]) * registers(definitions, words[0], pointer)
    if opcode == "OpTypeArray":
        length, length_words = definitions[words[1]]
        return (int(length_words[1]) if length == "OpConstant" else 1) * registers(definitions, words[0], pointer)
    if opcode in ("OpTypeInt", "OpTypeFloat"):
        return -(-int(words[0]) // 32)
    return {"OpTypeVoid": 0, "OpTypePointer": pointer}.get(opcode, 1)


def peak(blocks, sizes):
    successors = {label: [word for word in code[-1][2] if word in blocks] for label, code in blocks.items()}
    reachable = [next(iter(blocks))]
    for label in reachable:
        reachable += [target for target in dict.fromkeys(successors[label]) if target not in reachable]
    live_in, highest, changed = {label: set() for label in blocks}, 0, True
    while changed:
        changed = False
        for label in reversed(reachable):
            live = set().union(*(live_in[target] for target in successors[label]))
            live |= {words[words.index(label) - 1] for target in successors[label]
                     for _, opcode, words in blocks[target] if opcode == "OpPhi"} & sizes.keys()
            for result, opcode, words in reversed(blocks[label]):
                live.discard(result)
                if opcode not in OPENS_NOTHING:
                    live |= sizes.keys() & words
                    highest = max(highest, sum(sizes[value] for value in live))
            changed |= live != live_in[label]
            live_in[label] = live
    return highest


def counted_peaks(module):
    text = harness.run(harness.PLAIT_OPT, "-S", stdin=module).decode()
    code = list(parse(text))
    definitions = {result: (opcode, words) for result, opcode, words in code}
    pointer = 2 if "OpMemoryModel Physical64" in text else 1
    peaks, blocks, sizes = [], None, {}
    for result, opcode, words in code:
        if opcode == "OpFunction":
            blocks, sizes, block = {}, {}, []
        elif opcode == "OpFunctionEnd":
            peaks += [peak(blocks, sizes)] if blocks else []
        elif opcode == "OpLabel":
            block = blocks[result] = []
        elif blocks is not None:
            block.append((result, opcode, words))
            if result and opcode != "OpVariable":
                sizes[result] = registers(definitions, words[0], pointer)
    return peaks


def reported_peaks(module):
    command = [harness.PLAIT_OPT, "--print-register-pressure=format=json", "-o", os.devnull]
    report = subprocess.run(command, input=module, capture_output=True, check=True).stderr
    return [function["peak"] for function in sorted(json.loads(report)["functions"], key=lambda f: f["index"])]


def check(case):
    source = case.read_bytes() if isinstance(case, Path) else harness.run(harness.ORACLE / "gen-flow", case)
    modules = [harness.run(harness.PLAIT_OPT, "-O", *flags, "-o", "-", stdin=source)
               for flags in ([], ["--rematerialize"])]
    before, after = map(counted_peaks, modules)
    for counted, module in zip((before, after), modules):
        if reported_peaks(module) != counted:
            raise harness.Failure(f"reported {reported_peaks(module)}, counted {counted}")
    if any(new > old for old, new in zip(before, after)):
        raise harness.Failure(f"a peak rose: {before} became {after}")


def cases():
    yield from range(1, 41 if harness.FULL else 3)
    if os.environ.get("PLAIT_CORPUS"):
        for name in "ggml-vk", "ggml-cl", "gtk4", "samples-slang":
            yield from sorted(harness.corpus().glob(f"spirv/{name}/*.spv"))[::1 if harness.FULL else 40]


harness.check_all(check, list(cases()))
