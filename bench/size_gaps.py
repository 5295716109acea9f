"""Compares the size of plait's SPIR-V output with spirv-opt's, and names the files where plait is furthest behind."""
import argparse
import os
import tempfile
from pathlib import Path

from benchmarks.spirv_size import compare, total
from frame import Bench
from frame.inputs import PROJECT, Inputs
from frame.measure import Stopwatch
from frame.report import Section

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("sets", nargs="*", metavar="SET", help="of the corpus that PLAIT_CORPUS names (default: all)")
parser.add_argument("-Os", dest="flag", action="store_const", const="-Os", default="-O", help="rank by bytes after -Os")
parser.add_argument("--worst", type=int, default=3, help="how many files of each set to name")
parser.add_argument("--bin", type=Path, default=PROJECT / "build" / "bin")
parser.add_argument("--inputs", type=Path, default=PROJECT / "build" / "bench-inputs")
arguments = parser.parse_args()
corpus = os.environ.get("PLAIT_CORPUS")
inputs = Inputs(arguments.inputs, arguments.bin, Path(corpus) if corpus else None)
measure = "size" if arguments.flag == "-Os" else "instructions"

with tempfile.TemporaryDirectory() as scratch:
    bench = Bench(inputs, Stopwatch(Path(scratch)), len(os.sched_getaffinity(0)), Section("", ""))
    sets = inputs.spirv_sets()
    for name in arguments.sets or sets:
        files = compare(bench, sets[name], arguments.flag)
        ours, peer = total(list(files.values()))
        if not files:
            print(f"{name:16} spirv-opt fails on every file")
            continue
        print(f"{name:16} instructions {ours.instructions:8} / {peer.instructions:8} ="
              f" {ours.instructions / peer.instructions:.3f}   calls {ours.calls:6} / {peer.calls:6}"
              f"   bytes {ours.size:9} / {peer.size:9} = {ours.size / peer.size:.3f}", flush=True)
        gaps = sorted(((getattr(a, measure) - getattr(b, measure), file) for file, (a, b) in files.items()),
                      reverse=True)
        for gap, file in gaps[:arguments.worst]:
            if gap > 0:
                print(f"    {gap:+7} on {getattr(files[file][1], measure):7}  {file}")
