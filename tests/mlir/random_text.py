"""Seeded random MLIR in generic syntax, as lists of tokens, with every builtin type, attribute and location."""
import math
import random
import struct

FLOATS = {"f16": 16, "bf16": 16, "f32": 32, "f64": 64, "tf32": 19, "f80": 80, "f128": 128, "f8E5M2": 8, "f8E4M3FN": 8,
          "f8E4M3FNUZ": 8, "f8E3M4": 8, "f8E8M0FNU": 8, "f6E2M3FN": 6, "f4E2M1FN": 4}
STRING_PIECES = ["a", " ", "%0", "^bb", "{", "}", "//", " loc(", "\\\\", '\\"', "\\n", "\\00", "\\FF", "é",
                 "#x = ", ">"]


def joined(items):
    return [token for index, item in enumerate(items) for token in [","][:index] + item]


class Generator:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.aliases = {"#": [], "!": [], "#l": []}
        self.name_count = 0

    def pick(self, *choices):
        return self.random.choice(choices)

    def some(self, make, *arguments, least=0):
        return joined([make(*arguments) for _ in range(self.random.randint(least, 3))])

    def name(self, sigil):
        self.name_count += 1
        return sigil + self.pick("", "v", "a_rather-long.name$") + str(self.name_count)

    def string(self):
        return ['"' + "".join(self.random.choices(STRING_PIECES, k=self.random.randint(0, 4))) + '"']

    def scalar_type(self):
        integer = self.pick("i", "si", "ui") + str(self.pick(2, 7, 8, 16, 32, 63, 64, 65, 128, 200))
        return self.pick(integer, integer, "i1", "index", "f32", "f64", self.pick(*FLOATS))

    def number(self, type):
        if type in FLOATS and (self.random.random() < 0.2 or type == "f8E8M0FNU"):
            return hex(self.random.getrandbits(min(FLOATS[type], 62)))
        if type in FLOATS:
            value = self.pick(self.random.uniform(-4, 4), struct.unpack("d", self.random.randbytes(8))[0], 0.1, 1e5)
            return f"{value if math.isfinite(value) and FLOATS[type] > 8 else 0.5:.{self.pick(1, 6, 17)}e}"
        width = 64 if type == "index" else int(type.lstrip("siu"))
        value = self.random.getrandbits(self.random.randint(0, width - (type[0] == "s" or type == "index")))
        if type[0] != "u" and value >> 1 and self.random.random() < 0.3:
            return str(-(value >> 1))
        return self.pick(str, hex)(value)

    def affine(self, depth=2):
        if not depth:
            return [self.pick("i", "j", "n", "3")]
        left = self.affine(depth - 1)
        return self.pick(left, ["(", *left, self.pick("+", "-"), *self.affine(depth - 1), ")"], ["-", *left],
                         ["(", *left, ")", self.pick("*", "mod", "floordiv", "ceildiv"), self.pick("4", "n")])

    def affine_map(self):
        return ["affine_map", "<", "(", "i", ",", "j", ")", "[", "n", "]", "->", "(", *self.some(self.affine), ")", ">"]

    def type(self, depth=2):
        element = self.scalar_type()
        layout = self.pick([], [",", *self.affine_map()], [",", "strided<[?, -2], offset: 3>"])
        plain = [[element], [element], ["none"], ["complex", "<", "f32", ">"], ["!t.type<a, [b] -> (\"}\")>"],
                 ["vector", "<", self.pick("", "2x", "[4]x3x") + element, ">"],
                 ["tensor", "<", self.pick("", "*x", "0x?x") + element, ">"],
                 ["memref", "<", "2x?x" + element, *layout, *self.pick([], [",", "1"], [",", '"space"']), ">"],
                 *([alias] for alias in self.aliases["!"][-2:])]
        if not depth or self.random.random() < 0.8:
            return self.pick(*plain)
        return self.pick(["tuple", "<", *self.some(self.type, depth - 1), ">"],
                         ["tensor", "<", "2xi8", ",", "[", *self.attribute(depth - 1), "]", ">"],
                         ["(", *self.some(self.type, depth - 1), ")", "->", "(", *self.some(self.type, depth - 1), ")"])

    def elements(self, shape, type):
        if not shape:
            return [self.number(type)]
        return ["[", *joined([self.elements(shape[1:], type) for _ in range(shape[0])]), "]"]

    def dense(self):
        shape, type = self.pick([], [1], [3], [2, 1, 2], [2, 0], [103]), self.scalar_type()
        return ["dense", "<", *self.elements(self.pick(shape, shape, []), type), ">", ":",
                f"tensor<{''.join(f'{size}x' for size in shape)}{type}>"]

    def location(self, depth=2):
        plain = [["unknown"], [*self.string(), ":", "1", ":", "2", *self.pick([], ["to", ":", "9"], ["to", "3:4"])],
                 ['"name"'], *([alias] for alias in self.aliases["#l"][-2:])]
        if not depth or self.random.random() < 0.6:
            return self.pick(*plain)
        return self.pick(['"name"', "(", *self.location(depth - 1), ")"],
                         ["callsite", "(", *self.location(depth - 1), "at", *self.location(depth - 1), ")"],
                         ["fused", *self.pick([], ["<", "1", ">"]), "[", *self.some(self.location, depth - 1), "]"])

    def dictionary(self, depth):
        keys = self.random.sample(["a", "b.c", '"d e"', "_f", "loc"], self.random.randint(0, 3))
        return ["{", *joined([[key, *self.pick([], *[["=", *self.attribute(depth)]] * 4)] for key in keys]), "}"]

    def attribute(self, depth=2):
        type, element = self.scalar_type(), self.pick("i8", "i32", "i64", "f32", "f64")
        makers = [lambda: [self.number(type), ":", type]] * 3 + [
            self.string, self.dense, self.affine_map, lambda: self.type(0),
            lambda: [self.pick("true", "unit", "@f", '@"g h"::@i', "#t.flag<a,b>", "#t.typed : i8", "distinct[7]<>",
                               "sparse<[[1, 1], [1, 1]], [2, 3]> : tensor<2x2xi8>", *self.aliases["#"][-3:])],
            lambda: ["array", "<", element, ":", *self.some(lambda: [self.number(element)], least=1), ">"],
            lambda: ["affine_set<(i, j)[n]", ":", "(", *self.affine(), self.pick(">=", "<=", "=="), "0", ")", ">"],
            lambda: ["loc", "(", *self.location(), ")"]]
        if depth:
            makers += [lambda: ["[", *self.some(self.attribute, depth - 1), "]"], lambda: self.dictionary(depth - 1)]
        return self.pick(*makers)()

    def op(self, results, values, depth, successors=()):
        """`results` and `values` are pairs of a name and a type."""
        operands = self.random.choices(values, k=self.random.randint(0, 3)) if values else []
        tokens = [results[0][0].replace("#0", f":{len(results)}"), "="] if results else []
        tokens += [self.pick('"t.a"', '"u.b"'), "(", *joined([[name] for name, _ in operands]), ")"]
        tokens += ["[", *joined([[name] for name in successors]), "]"] if successors else []
        tokens += ["<", *self.dictionary(1), ">"] if self.random.random() < 0.2 else []
        if depth and self.random.random() < 0.2:
            tokens += ["(", *self.some(self.region, values, depth - 1, least=1), ")"]
        tokens += self.dictionary(2) if self.random.random() < 0.5 else []
        return tokens + [":", "(", *joined([type for _, type in operands]), ")", "->", "(",
                         *joined([type for _, type in results]), ")", "loc", "(", *self.location(), ")", "\n"]

    def results(self):
        name, count = self.name("%"), self.pick(0, 1, 1, 3)
        return [(f"{name}#{index}" if count > 1 else name, self.type()) for index in range(count)]

    def region(self, outer, depth):
        """One block is a graph, where a use may come before its definition."""
        labels, tokens = [self.name("^") for _ in range(self.pick(0, 1, 1, 3))], ["{", "\n"]
        for label in labels:
            arguments = [(self.name("%"), self.type()) for _ in range(self.pick(0, 2))]
            declared = joined([[name, ":", *type, "loc(unknown)"] for name, type in arguments])
            tokens += [label, "(", *declared, ")", ":", "\n"]
            ops = [self.results() for _ in range(self.random.randint(0, 3))]
            values = outer + arguments + ([value for op in ops for value in op] if len(labels) == 1 else [])
            for results in ops:
                tokens += self.op(results, values, depth)
                values = values + results
            tokens += self.op([], values, 0, labels[1:self.random.randint(1, 3)])
        return tokens + ["}"]

    def module(self, op_count):
        tokens = []
        for _ in range(op_count):
            kind = self.pick("#", "!", "#l")
            value = {"#": self.attribute, "!": self.type, "#l": lambda: ["loc", "(", *self.location(), ")"]}[kind]()
            self.aliases[kind].append(self.name(kind + "x").replace(".", ""))
            tokens += [self.aliases[kind][-1], "=", *value, "\n"] + self.op([], [], 3)
        return tokens
