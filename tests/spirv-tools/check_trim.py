"""Trimmed modules are valid, fit their target, and declare nothing that spirv-opt's trimming removes."""
import struct

import harness
import modules

TOOLS = harness.spirv_tools()
EXTENSION, CAPABILITY = 10, 17
# The ray flags that need RayTraversalPrimitiveCullingKHR are constants, which neither spirv-opt nor spirv-val reads.
WRONGLY_REMOVED = {4478}


def declarations(binary):
    found, offset = set(), 20
    while True:
        opcode, length = struct.unpack_from("<HH", binary, offset)
        if opcode not in (EXTENSION, CAPABILITY):
            return found
        operand = binary[offset + 4:offset + 4 * length]
        found.add(operand.rstrip(b"\0").decode() if opcode == EXTENSION else int.from_bytes(operand, "little"))
        offset += 4 * length


def validate(file, binary):
    harness.run(TOOLS / "spirv-val", *modules.validator_flags(file), "-", stdin=binary)


def check(file):
    target = "--target-env=" + modules.validator_flags(file)[1]
    ours = harness.run(harness.PLAIT_OPT, "-j", 1, "--trim-capabilities", target, file, "-o", "-")
    before, after = declarations(file.read_bytes()), declarations(ours)
    if after != before:
        validate(file, ours)
    try:
        peers = harness.run(TOOLS / "spirv-opt", "--skip-validation", "--trim-capabilities", target, file, "-o", "-")
        missed = after & before - declarations(peers) - WRONGLY_REMOVED
        if missed:
            validate(file, peers)
    except harness.Failure:
        return
    if missed:
        raise harness.Failure(f"spirv-opt also removes {missed}")


harness.check_all(check, [file for file in modules.sample(15) if file.parent.name not in ("large", "medium")])
