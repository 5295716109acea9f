"""Refuses an #include that goes up a layer, or across from one format to the other."""
import re
import sys
from pathlib import Path

PROJECT = Path(__file__).resolve().parent.parent.parent
NEUTRAL = ["support", "plait", "ir", "runtime", "analysis", "passes"]

# What each folder may include. The longest folder that matches a file decides.
ALLOWED = {
    "include": ["plait"],
    "support": ["support"],
    "ir": NEUTRAL[:3],
    "runtime": NEUTRAL[:4],
    "runtime/scheduler": ["support", "runtime/scheduler"],
    "analysis": NEUTRAL[:5],
    "passes": NEUTRAL,
    "spirv": [*NEUTRAL, "spirv"],
    "mlir": [*NEUTRAL, "mlir"],
    "driver": [*NEUTRAL, "spirv", "mlir", "driver"],
    "tools": ["plait", "tools"],
    "examples": ["plait"],
}


def violations(file):
    folder = max((folder for folder in ALLOWED if file.is_relative_to(folder)), key=len)
    for number, line in enumerate((PROJECT / file).read_text().splitlines(), 1):
        included = re.match(r'\s*#\s*include\s*"(.*)"', line)
        if included and not any(included[1].startswith(allowed + "/") for allowed in ALLOWED[folder]):
            yield f"{file}:{number}: error: {folder}/ may not include {included[1]}"


files = {path.relative_to(PROJECT) for folder in ALLOWED for path in (PROJECT / folder).glob("**/*")
         if path.suffix in (".c", ".h", ".inc")}
sys.exit("\n".join(violation for file in sorted(files) for violation in violations(file)) or 0)
