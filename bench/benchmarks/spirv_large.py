"""SPIR-V: one large module

A kernel library and a module of many compute shaders, read and written with no pass, then with `-O`.
"""
import math

from frame import Bench, megabytes, memory, speed_up

ORDER = 10
# spirv-opt's -O needs many minutes on the shader. Waiting this long gives a lower bound.
SHADER_TIME_LIMIT = 45


def run(bench: Bench) -> None:
    table = bench.table("", "module", "size", "plait", "spirv-opt", "speed-up", "plait's memory", "spirv-opt's")
    cases = [(f"{name}, {flags or 'no pass'}", file, flags.split())
             for flags in ("", "-O") for name, file in bench.inputs.large_spirv().items()]
    for name, file, flags in [*cases, ("one small shader, -O", bench.inputs.shader(2, 1), ["-O"])]:
        ours, peer = bench.measure(bench.plait(file, *flags), bench.spirv_opt(file, *flags),
                                   time_limit=SHADER_TIME_LIMIT if name.startswith("shader") else math.inf)
        table.add(name, megabytes(file.stat().st_size), ours, peer, speed_up(peer, ours), memory(ours), memory(peer))
