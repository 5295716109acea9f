"""The Debian package, unpacked outside the checkout, serves CMake and pkg-config users, in C and C++."""
import os
import re
import shutil
import tempfile
from pathlib import Path

import harness

MODULE = harness.LIBCLC.read_bytes()
EXPECTED = harness.run(harness.PLAIT_OPT, "-O", "-o", "-", stdin=MODULE)


def expect_optimizer(*command):
    if harness.run(*command, "-O", stdin=MODULE) != EXPECTED:
        raise harness.Failure(f"{command} differs from plait-opt")


def commands():
    expect_optimizer(prefix / "bin/plait-opt", "-o", "-")
    for name in ("plait-opt", "plait-link"):
        harness.run(prefix / "bin" / name, "--version")
        if r"\-\-threads" not in (prefix / f"share/man/man1/{name}.1").read_text():
            raise harness.Failure(f"{name}'s manual lacks its flags")


def exports():
    headers = "".join(header.read_text() for header in prefix.glob("include/plait/*.h"))
    declared = set(re.findall(r"^PLAIT_API (?:__attribute__\S+ \d+, \d+\)+)?[^;(]*?(\w+)\s*[(;\[]", headers, re.M))
    for flag, library in (("-D", "libplait.so"), ("-g", "libplait.a")):
        listing = harness.run("nm", flag, "--defined-only", libraries / library).decode()
        exported = set(re.findall(r"^\w+ \w (\w+)", listing, re.M))
        if exported != declared - {"plait_plugin_register"}:
            raise harness.Failure(f"{library} and the headers differ in {sorted(exported ^ declared)}")


def cmake_package():
    for project in ("examples", "examples/shaders"):
        build = scratch / "build" / project
        harness.run("cmake", "-G", "Ninja", "-S", documents / project, "-B", build, f"-DCMAKE_PREFIX_PATH={prefix}")
        harness.run("cmake", "--build", build)
    expect_optimizer(scratch / "build/examples/example-optimize")
    compiled, optimized = (scratch / "build/examples/shaders" / name / "shade.frag.spv" for name in ("raw", "spirv"))
    if optimized.stat().st_size >= compiled.stat().st_size:
        raise harness.Failure("the example's shader is no smaller")


def pkg_config():
    source = documents / "examples/optimize.c"
    for name, query, flags in (("shared", [], [f"-Wl,-rpath,{libraries}"]), ("static", ["--static"], ["-static"])):
        found = harness.run("pkg-config", *query, "--cflags", "--libs", "plait").decode().split()
        harness.run("cc", "-std=c99", "-Werror", source, *found, *flags, "-o", scratch / name)
        expect_optimizer(scratch / name)


def headers():
    """Each compiles alone, and all do together."""
    includes = [f"#include <plait/{header.name}>\n" for header in sorted(prefix.glob("include/plait/*.h"))]
    for source in *includes, "".join(includes):
        for compiler, language, standard in (("cc", "c", "c99"), ("c++", "c++", "c++11")):
            harness.run(compiler, "-x", language, f"-std={standard}", "-Wall", "-Wextra", "-Wpedantic", "-Werror",
                        "-fsyntax-only", "-I", prefix / "include", "-", stdin=source.encode())
    harness.run("c++", "-x", "c++", "-", "-I", prefix / "include", "-L", libraries, "-lplait", "-o", scratch / "c++",
                stdin=b'#include <plait/plait.h>\nint main() { return !plait_version(); }')


with tempfile.TemporaryDirectory() as name:
    scratch = Path(name)
    harness.run("cpack", "--config", harness.PLAIT_OPT.parent.parent / "CPackConfig.cmake", "-B", scratch)
    harness.run("dpkg-deb", "-x", next(scratch.glob("plait_*.deb")), scratch / "root")
    prefix = Path(shutil.move(scratch / "root/usr", scratch / "prefix"))
    libraries, documents = next(prefix.rglob("libplait.a")).parent, prefix / "share/doc/plait"
    os.environ["PKG_CONFIG_PATH"] = str(libraries / "pkgconfig")
    harness.check_all(lambda case: case(), [commands, exports, cmake_package, pkg_config, headers])
