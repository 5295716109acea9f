"""Checks the JSON reports of a run in which each of four functions sleeps for 25 ms or more."""
import json
import sys
from pathlib import Path

timing, trace, scale = (json.loads(Path(path).read_text()) for path in sys.argv[1:])
NAMES = {"a", "b", 'quote" \ufffd\n', "d"}

rows = {row["name"]: row for row in timing}
sleeping = next(row for row in rows["'any' Pipeline"]["passes"] if row["name"] == "test-sleep")
assert sleeping["user"]["duration"] >= 0.1 and sleeping["wall"]["duration"] >= 0.025
assert {function["name"] for function in rows["Total"]["slowest_functions"]} == NAMES

spans = [event for event in trace["traceEvents"] if event["ph"] == "X"]
tracks = {event["tid"] for event in trace["traceEvents"] if event["name"] == "thread_name"}
assert {span["tid"] for span in spans} == tracks and len(tracks) > 1
assert {span["args"]["on"] for span in spans if span["name"] == "test-sleep"} == NAMES
assert {"Reading", "Writing", "derived", "steal", "idle"} <= {span["name"] for span in spans}
for a in spans:
    for b in spans:
        crosses = a["ts"] + 0.002 < b["ts"] < a["ts"] + a["dur"] - 0.002 < b["ts"] + b["dur"] - 0.004
        assert a["tid"] != b["tid"] or not crosses, (a, b)

assert scale["version"] == 1 and scale["work_s"] >= 0.1 and 0.025 <= scale["span_s"] < scale["work_s"] - 0.07
assert any(step["name"] == "test-sleep" and step["function"] in NAMES for step in scale["critical_path"])
assert abs(sum(stage["share"] for stage in scale["serial_by_stage"]) - scale["serial_share"]) < 0.001
predicted = scale["predicted_speedup"]
assert {"2", "4", "8", "16", "32", "64", "128"} <= set(predicted)
assert 1 < predicted["2"] <= 2 and predicted["2"] < predicted["4"] <= scale["parallelism"] + 0.001
assert abs(predicted["128"] - scale["parallelism"]) < 0.1 * scale["parallelism"]
