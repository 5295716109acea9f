"""Each case in refused.txt gets the error that it names, and mlir-opt refuses it too."""
import subprocess
from pathlib import Path

import harness

FRAME = """func.func private @callee(i32)
memref.global "private" @global : memref<i32>
func.func @f(%c: i1, %i: i32, %n: index, %f: f32, %v: vector<2xi32>, %m: memref<4x8xf32>) {{
  {}
  return
}}
"""
LINES = Path(__file__).with_name("refused.txt").read_text().splitlines()
CASES = [line.split(" // ") for line in LINES if not line.startswith("#")]
MARKER = "// -----\n"

# Only a part that mlir-opt accepts has any output.
PEER = subprocess.run(["mlir-opt-22", "--split-input-file"], capture_output=True, text=True,
                      input=MARKER.join(FRAME.format(body) for body in ["", *(body for body, _ in CASES)]))
FRAME_OUTPUT, *PEER_OUTPUTS = PEER.stdout.split(MARKER)
assert FRAME_OUTPUT and len(PEER_OUTPUTS) == len(CASES)


def check(case):
    (body, message), peer_output = case
    if peer_output.strip():
        raise harness.Failure("mlir-opt accepts it")
    done = subprocess.run([harness.PLAIT_OPT], input=FRAME.format(body), capture_output=True, text=True)
    error = done.stderr.partition("\n")[0]
    if done.returncode != 1 or message not in error:
        raise harness.Failure(f"status {done.returncode}: {error}")


harness.check_all(check, zip(CASES, PEER_OUTPUTS))
