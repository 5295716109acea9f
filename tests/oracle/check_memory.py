"""Kernels full of unions, casts, copies and overlapping pointers compute the same after the memory passes.

The arguments FIRST LAST run only those seeds.
"""
import random
import shutil
import sys
import tempfile
from pathlib import Path

import harness

SEEDS = range(int(sys.argv[1]), int(sys.argv[2]) + 1) if sys.argv[1:] else range(1, 301 if harness.FULL else 4)
RECIPES = [["--sroa"], ["--forward-memory", "--eliminate-dead-stores"], ["-O"],
           ["--inline", "--mem2reg", "--forward-memory", "--eliminate-dead-stores", "--sroa", "--mem2reg", "--sccp"]]
DECLARATIONS = """
typedef struct { uchar c; uint w[2]; ushort h; } Padded;
typedef struct { uint a, b; } Pair;
typedef union { uint w[4]; uchar c[16]; ushort h[8]; ulong l[2]; uint4 v; Pair p[2]; } Union;
constant Pair fixed[2] = {{3, 5}, {7, 11}};
static void bump(uint *p, uint *q) { *p += 3; *q ^= *p << 1; *p += *q; }
"""
# For each type: how to initialize it, its words, and its other parts. # stands for an index below the digit after it.
TYPES = {
    "Padded": ("{1, {2, 3}, 4}", [".w[#2]"], [".c", ".h"]),
    "Pair": ("{x, 9}", [".a", ".b"], []),
    "Union": ("{{0}}", [".w[#4]", ".p[#2].b"], [".c[#9]", ".h[#8]", ".l[#2]", ".v.y"]),
}


class Generator:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.variables = {kind: [f"{kind.lower()}{number}" for number in range(4)] for kind in TYPES}
        # Most variables are used in only a few ways, so that some can be split.
        self.habits = {name: self.random.sample(words + others, min(2, len(words + others)))
                       for kind, (_, words, others) in TYPES.items() for name in self.variables[kind]}

    def indexed(self, text):
        while "#" in text:
            at = text.index("#")
            bound = int(text[at + 1])
            index = f"x % {bound}" if self.random.random() < 0.04 else str(self.random.randrange(bound))
            text = text[:at] + index + text[at + 2:]
        return text

    def place(self):
        if self.random.random() < 0.25:
            return self.indexed(self.random.choice(["mine[#4]", "same[#4]", "((global uchar *)mine)[#9]", "*p"]))
        name = self.random.choice(list(self.habits))
        return self.indexed(name + self.random.choice(self.habits[name]))

    def word(self):
        kind = self.random.choice([kind for kind in TYPES if TYPES[kind][1]])
        return self.indexed(self.variables[kind][0] + self.random.choice(TYPES[kind][1]))

    def statement(self, depth):
        kind = self.random.choice(list(TYPES))
        first, second = self.random.sample(self.variables[kind], 2)
        pair, union = self.random.choice(self.variables["Pair"]), self.random.choice(self.variables["Union"])
        choice = self.random.random()
        if depth and choice < 0.12:
            head = self.random.choice(["if (x & 8)", "for (int i = 0; i < 2; i++)"])
            return f"{head} {{ {' '.join(self.statement(depth - 1) for _ in range(4))} }}"
        if choice < 0.3:
            return self.indexed(self.random.choice([
                f"{first} = {second};", f"{pair} = {union}.p[#2];", f"{union}.p[#2] = {pair};", f"{pair} = fixed[#2];",
                f"((uchar *)&{pair})[#8] = x;", f"x += ((uint *)&{pair})[#2];", f"{union}.v += (uint4)(x);",
                f"p = &{self.word()};", f"bump(&{self.word()}, p);"]))
        if choice < 0.65:
            return f"{self.place()} = x + {self.random.randrange(99)};"
        return f"x = x * 33 + (uint){self.place()};"

    def text(self):
        lines = [DECLARATIONS, "kernel void test(global uint *mem, global const uint *inp, uint first, uint second) {",
                 "size_t id = get_global_id(0); uint x = inp[id], spare = 1, *p = &spare;",
                 "global uint *mine = mem + 8 * id, *same = mine + (x & 1);"]
        lines += [f"{kind} {name} = {TYPES[kind][0]};" for kind in TYPES for name in self.variables[kind]]
        lines += [self.statement(2) for _ in range(60)]
        lines += [f"x = x * 33 + (uint){self.place()};" for _ in range(12)]
        return "\n".join([*lines, "mine[7] = x;", "}"])


def execute(module, seed):
    return harness.run(sys.executable, "-S", harness.ORACLE / "run-kernel", module, seed)


def check(seed):
    with tempfile.TemporaryDirectory() as name:
        source, bitcode, module, output = (Path(name, file) for file in ("in.cl", "in.bc", "in.spv", "out.spv"))
        source.write_text(Generator(seed).text())
        harness.run("clang-15", "-w", "-target", "spir64", "-cl-std=CL1.2", "-O2", "-Xclang", "-disable-llvm-passes",
                    "-Xclang", "-no-opaque-pointers", "-c", "-emit-llvm", source, "-o", bitcode)
        harness.run("llvm-spirv-15", bitcode, "-o", module)
        expected = execute(module, seed)
        for recipe in RECIPES:
            harness.run(harness.PLAIT_OPT, *recipe, module, "-o", output)
            harness.run(shutil.which("spirv-val", path=harness.TOOL_PATH), output)
            if not expected or execute(output, seed) != expected:
                raise harness.Failure(f"the results change with {recipe}")


harness.check_all(check, SEEDS)
