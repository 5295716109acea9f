"""libclc's functions give the same results after -O and -Os."""
import tempfile

import harness

STRIDES = {"-O": 1, "-Os": 1} if harness.FULL else {"-O": 23}


def check(flag):
    with tempfile.NamedTemporaryFile() as optimized:
        harness.run(harness.PLAIT_OPT, flag, harness.LIBCLC, "-o", optimized.name)
        print(flag, harness.run(harness.ORACLE / "run-library", harness.LIBCLC, optimized.name, STRIDES[flag]).decode())


harness.check_all(check, list(STRIDES))
