"""Refuses an #include that goes up a layer, or across from one format to the other."""
import os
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


def own_header(file, delimiter, name):
    """The path by which the project's header is properly included; None for a system header."""
    for root, prefix in ((file.parent, file.parent), ("", ""), ("include", "")):
        if (PROJECT / root / name).is_file():
            return os.path.normpath(Path(prefix, name))
    return name if delimiter == '"' else None


def violations(file, text):
    folder = max((folder for folder in ALLOWED if file.is_relative_to(folder)), key=len)
    for number, line in enumerate(text.splitlines(), 1):
        included = re.match(r'\s*#\s*include\s*(["<])(.*?)[">]', line)
        header = included and own_header(file, *included.groups())
        if header and not any(header.startswith(allowed + "/") for allowed in ALLOWED[folder]):
            yield f"{file}:{number}: error: {folder}/ may not include {header}"


if __name__ == "__main__":
    files = {path.relative_to(PROJECT) for folder in ALLOWED for path in (PROJECT / folder).glob("**/*")
             if path.suffix in (".c", ".h", ".inc")}
    sys.exit("\n".join(line for file in sorted(files) for line in violations(file, (PROJECT / file).read_text())) or 0)
