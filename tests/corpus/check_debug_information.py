"""Debug information changes no code, and stays right under -O and -Os.

Each module is optimized with and without it, and the code must be the same. In the output, every line must be one
of the input's, every scope must lead through its inlined-at chain to the function that it is in, and every variable
that the input's live functions declare in a scope must be described only in that scope's function.
"""
import sys

import corpus
import harness
from structure import contents, instructions, with_locations

STRIP = ["--strip-debug", "--strip-nonsemantic"]
PARENT = {"DebugLexicalBlock": 7, "DebugLexicalBlockDiscriminator": 6, "DebugLocalVariable": 9}
SAMPLE = 2


def code_of(binary):
    return {key for key in contents(binary) if key[0]}


def lines_of(code):
    """The file's name and the line of each marker."""
    defined = {result: words for result, words in code}
    lines = {(defined[words[1]][1], words[2]) for _, words in code if words[0] == "OpLine"}
    return lines | {(defined[defined[words[4]][4]][1], defined[words[5]][2])
                    for _, words in code if words[3:4] == ["DebugLine"]}


def function_of(defined, scope):
    while defined[scope][3] in PARENT:
        scope = defined[scope][PARENT[defined[scope][3]]]
    return scope


def scope_faults(code):
    defined = {result: words for result, words in code}
    owners = {words[5]: words[4] for _, words in code if words[3:4] == ["DebugFunctionDefinition"]}
    function = None
    for result, words, location in with_locations(code):
        function = result if words[0] == "OpFunction" else function
        if "DebugScope" not in location or function not in owners:
            continue
        scope, *inlined_at = location[location.index("DebugScope") + 1:]
        if words[3:4] in (["DebugValue"], ["DebugDeclare"]) and \
                function_of(defined, words[4]) != function_of(defined, scope):
            yield f"{result} describes a variable of another function"
        while inlined_at:
            scope, *inlined_at = defined[inlined_at[0]][5:]
        if function_of(defined, scope) != owners[function]:
            yield f"the scope of {result or words} does not lead to its function"


def check(case):
    file, flag = case
    optimized = harness.run(harness.PLAIT_OPT, flag, file, "-o", "-")
    stripped_after = harness.run(harness.PLAIT_OPT, *STRIP, "-", "-o", "-", stdin=optimized)
    if code_of(stripped_after) != code_of(harness.run(harness.PLAIT_OPT, *STRIP, flag, file, "-o", "-")):
        raise harness.Failure("the code differs from that without debug information")
    before, after = list(instructions(file.read_bytes())), list(instructions(optimized))
    if not lines_of(after) <= lines_of(before) or (lines_of(before) and not lines_of(after)):
        raise harness.Failure("lines are invented or lost")
    fault = not any(scope_faults(before)) and next(scope_faults(after), None)
    if fault:
        raise harness.Failure(fault)


def files(name):
    by_size = sorted(corpus.files_of(name), key=lambda file: file.stat().st_size)
    return by_size if harness.FULL else by_size[:SAMPLE]


sets = sys.argv[1:] or [name for name in corpus.SETS if name.endswith("-debug")]
harness.check_all(check, [(file, flag) for name in sets for file in files(name) for flag in ("-O", "-Os")])
