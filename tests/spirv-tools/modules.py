"""The corpus's modules, for the checks in this folder."""
import harness

ROOT = harness.corpus() / "spirv"


def sample(stride):
    """Every module with PLAIT_FULL. Otherwise every stride-th of the small ones."""
    files = sorted(ROOT.glob("**/*.spv"))
    return files if harness.FULL else [file for file in files if file.stat().st_size < 50_000][::stride]


def validator_flags(file):
    return (file.parent / "FLAGS").read_text().split()
