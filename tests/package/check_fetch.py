"""A project outside the checkout takes plait's last commit through FetchContent, and optimizes a real module."""
import sys
import tempfile
from pathlib import Path

import harness


def check(commit):
    with tempfile.TemporaryDirectory() as build:
        harness.run("cmake", "-G", "Ninja", "-S", Path(__file__).with_name("consumer"), "-B", build,
                    f"-DPLAIT_URL={harness.PROJECT.as_uri()}", f"-DPLAIT_COMMIT={commit}")
        harness.run("cmake", "--build", build, "--target", "optimize")
        module = harness.LIBCLC.read_bytes()
        if not 0 < len(harness.run(Path(build, "optimize"), "-O", stdin=module)) < len(module):
            raise harness.Failure("the module is no smaller")


if not (harness.PROJECT / ".git").exists():
    print("skipped: this is not a git repository")
    sys.exit(harness.SKIPPED)
harness.check_all(check, [harness.run("git", "-C", harness.PROJECT, "rev-parse", "HEAD").decode().strip()])
