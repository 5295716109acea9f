"""edit.py IN OUT EDIT...: changes a binary. An edit is OFFSET=WORD, keep=BYTES or swap."""
import sys
from array import array
from pathlib import Path

data = Path(sys.argv[1]).read_bytes()
for edit in sys.argv[3:]:
    place, _, value = edit.partition("=")
    if place == "keep":
        data = data[:int(value)]
        continue
    words = array("I", data)
    if place == "swap":
        words.byteswap()
    else:
        words[int(place)] = int(value, 0)
    data = words.tobytes()
Path(sys.argv[2]).write_bytes(data)
