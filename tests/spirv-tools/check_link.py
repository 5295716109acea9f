"""The corpus's link cases give valid modules, the same at any thread count, and so do their parts.

spirv-val needs long for a whole case that has not been optimized, so only PLAIT_FULL validates those.
"""
import harness
import modules

LINK = harness.PLAIT_OPT.with_name("plait-link")
VALIDATOR = harness.spirv_tools() / "spirv-val"


def check(case):
    folder, flags = case
    files = sorted(folder.glob("*.spv"))
    if "--allow-partial-linkage" in flags:
        files.remove(max(files, key=lambda file: file.stat().st_size))
    command = [LINK, *(folder / "LINKFLAGS").read_text().split(), *flags, *files, "-o", "-"]
    linked = harness.run(*command, "-j", 1)
    if harness.run(*command, "-j", 5, "--verify-ids") != linked:
        raise harness.Failure("the output depends on the number of threads")
    if harness.FULL or len(linked) < 2_000_000:
        harness.run(VALIDATOR, *modules.validator_flags(files[0]), "-", stdin=linked)


harness.check_all(check, [(folder, flags) for folder in sorted((modules.ROOT / "link").iterdir())
                          for flags in ([], ["-O"], ["--allow-partial-linkage"])])
