"""Assembly and trimming

Whole commands on the medium modules. plait also reads, checks and renumbers the module, which `spirv-as` and
`spirv-dis` do not.
"""
from frame import Bench, speed_up


def run(bench: Bench) -> None:
    table = bench.table("", "job", "module", "plait", "SPIRV-Tools", "speed-up")
    output = bench.output / "out"
    for name, file in bench.inputs.large_spirv("medium").items():
        text = bench.inputs.made(f"medium-{file.stem}.spvasm", bench.program("plait-opt"), "-S", file)
        jobs = {"disassemble": (bench.plait(file, "-S"), bench.peer("spirv-dis", file, "-o", output)),
                "assemble": (bench.plait(text), bench.peer("spirv-as", text, "-o", output)),
                "trim capabilities": (bench.plait(file, "--trim-capabilities"),
                                      bench.spirv_opt(file, "--trim-capabilities"))}
        for job, commands in jobs.items():
            ours, peer = bench.measure(*commands, runs=3)
            table.add(job, name, ours, peer, speed_up(peer, ours))
