"""spirv-as takes our text and we take spirv-dis's, and either way it is the same module."""
import harness
import modules

TOOLS = harness.spirv_tools()


def ours(text_or_binary, *flags):
    return harness.run(harness.PLAIT_OPT, "-j", 1, *flags, "-", "-o", "-", stdin=text_or_binary)


def expect_same(what, binary, reference):
    """The header's generator and bound are the writer's own affair."""
    if binary[:8] + binary[20:] != reference[:8] + reference[20:]:
        raise harness.Failure(f"{what} gives another module")


def check(file):
    original = file.read_bytes()
    reference, text = ours(original), ours(original, "-S")
    assembled = harness.run(TOOLS / "spirv-as", "--target-env", f"spv1.{original[5]}", "-", "-o", "-", stdin=text)
    expect_same("our text, through spirv-as,", ours(assembled), ours(reference))
    expect_same("our text", ours(text), ours(reference))
    expect_same("spirv-dis's text", ours(harness.run(TOOLS / "spirv-dis", file)), reference)


harness.check_all(check, modules.sample(25))
