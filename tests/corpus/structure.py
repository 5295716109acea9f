"""What a SPIR-V binary holds, as spirv-dis sees it, up to its ids.

A global id stands for a digest of what defines it, and a local one for its place in its function.
"""
import collections
import re

import harness

DISASSEMBLER = harness.spirv_tools() / "spirv-dis"
TOKEN = re.compile(r'"(?:[^"\\]|\\.)*"|\n|\S+', re.DOTALL)
ANNOTATIONS = ("OpName", "OpMemberName", "OpDecorate", "OpMemberDecorate")
TERMINATORS = ("OpBranch", "OpSwitch", "OpReturn", "OpKill", "OpUnreachable", "OpTerminateInvocation", "OpFunctionEnd")
MARKERS = {"OpLine": "line", "OpNoLine": "line", "DebugScope": "scope", "DebugNoScope": "scope",
           "DebugLine": "debug line", "DebugNoLine": "debug line"}


def instructions(binary):
    """Pairs of a result, or None, and the other words."""
    text = harness.run(DISASSEMBLER, "--raw-id", "--no-header", "--no-indent", "-", stdin=binary).decode("latin-1")
    words = []
    for token in TOKEN.findall(text):
        if token != "\n":
            words.append(token)
        elif words:
            yield (words[0], words[2:]) if words[0].startswith("%") else (None, words)
            words = []


def expand_groups(code):
    groups = {result: [] for result, words in code if words[0] == "OpDecorationGroup"}
    for result, words in code:
        if words[0].startswith(ANNOTATIONS) and words[1] in groups:
            groups[words[1]] += [words] if words[0] != "OpName" else []
    for result, words in code:
        if words[0] == "OpGroupDecorate":
            yield from ((None, [each[0], target, *each[2:]]) for target in words[2:] for each in groups[words[1]])
        elif words[0] == "OpGroupMemberDecorate":
            yield from ((None, [each[0].replace("Op", "OpMember"), *member, *each[2:]])
                        for member in zip(words[2::2], words[3::2]) for each in groups[words[1]])
        elif result not in groups and not (words[0].startswith(ANNOTATIONS) and words[1] in groups):
            yield result, words


def without_repeated_decorations(code):
    """Groups may give an id one decoration many times."""
    seen = set()
    for result, words in code:
        if not words[0].startswith("OpDecorate") or tuple(words) not in seen:
            yield result, words
        seen.add(tuple(words))


def with_locations(code):
    """Adds to each instruction the markers in force, which are then left out."""
    active = {}
    for result, words in code:
        name = words[3] if words[0].startswith("OpExtInst") and len(words) > 3 else words[0]
        if name in MARKERS:
            active[MARKERS[name]] = [] if "No" in name else words
            continue
        is_located = words[0] not in ("OpLabel", "OpFunctionEnd", "OpSelectionMerge", "OpLoopMerge")
        yield result, words, [word for part in sorted(active) for word in active[part]] if is_located else []
        if words[0].startswith(TERMINATORS):
            active = {}


def contents(binary):
    """A multiset of instructions without their ids."""
    code = list(with_locations(without_repeated_decorations(expand_groups(list(instructions(binary))))))
    keys, places, function, place = {}, [], 0, None
    for result, words, _ in code:
        function += words[0] == "OpFunction"
        place = (function, 0) if words[0] == "OpFunction" else place and (function, place[1] + 1)
        places.append(place)
        if result:
            keys[result] = place or hash(tuple(keys.get(word, "?") if word[0] == "%" else word for word in words))
        place = None if words[0] == "OpFunctionEnd" else place

    def canonical(words):
        words = [keys.get(word, word) for word in words]
        if words[:1] == ["OpPhi"]:
            words[2:] = sorted(zip(words[2::2], words[3::2]), key=repr)
        return tuple(words)

    return collections.Counter((place, canonical(words), canonical(location))
                               for place, (_, words, location) in zip(places, code))
