"""Seeded programs with memory, pointers in memory, globals, branches, loops, calls and recursion.

Each statement is MLIR text together with a Python function that executes it. In Python a float is the set of inputs
and tagged values that it was computed from, so one run gives the true dependences along its path.
"""
import random

FLOAT, BUFFER, BOX = "f64", "memref<2xf64>", "memref<memref<2xf64>>"
PARAMETERS = [("%a", FLOAT), ("%b", FLOAT), ("%p", BUFFER), ("%q", BUFFER), ("%c", "i1"), ("%n", "index")]
SIGNATURE = f"({', '.join(kind for _, kind in PARAMETERS)}) -> (f64, f64, {BUFFER})"
PROLOGUE = ["%i0 = arith.constant 0 : index", "%i1 = arith.constant 1 : index", "%i2 = arith.constant 2 : index",
            "%one = arith.constant 1.0 : f64", "%more = arith.cmpi sgt, %n, %i0 : index",
            "%less = arith.subi %n, %i1 : index"]
NOTHING = frozenset()


class Block:
    """Statements, and the values of each type that they may use."""

    def __init__(self, function, values):
        self.function, self.random = function, function.program.random
        self.values = {kind: list(names) for kind, names in values.items()}
        self.lines, self.steps = [], []

    def pick(self, kind):
        return self.random.choice(self.values[kind][-5:])

    def define(self, kind):
        name = self.function.program.new_name()
        self.values[kind].append(name)
        return name

    def emit(self, text, step):
        self.lines.append(text)
        self.steps.append(step)

    def assign(self, kind, text, compute):
        """`text` has TAG where attributes go. A float then depends on its own tag as well."""
        name = self.define(kind)
        tag = self.function.tag(name) if kind == FLOAT else ""
        mark = (lambda value: value | {name}) if kind == FLOAT else (lambda value: value)
        self.emit(f"{name} = {text.replace('TAG', tag)}", lambda env: env.update({name: mark(compute(env))}))
        return name

    def run(self, env):
        for step in self.steps:
            step(env)

    def fill(self, count, depth):
        simple = [self.add, self.add, self.constant, self.allocate, self.load, self.load, self.store, self.store,
                  self.select, self.box, self.copy, self.use_global, self.call, self.call]
        for _ in range(count):
            if depth and self.random.random() < 0.2:
                self.random.choice([self.branch, self.loop])(depth - 1)
            else:
                self.random.choice(simple)()
        return self

    def add(self):
        a, b = self.pick(FLOAT), self.pick(FLOAT)
        self.assign(FLOAT, f"arith.addf {a}, {b} TAG : f64", lambda env: env[a] | env[b])

    def constant(self):
        self.assign(FLOAT, f"arith.constant TAG {self.random.randrange(9)}.5 : f64", lambda env: NOTHING)

    def allocate(self):
        buffer = self.assign(BUFFER, f"memref.alloc() : {BUFFER}", lambda env: [NOTHING, NOTHING])
        self.lines += [f"memref.store %one, {buffer}[%i{index}] : {BUFFER}" for index in range(2)]

    def load(self):
        buffer, index = self.pick(BUFFER), self.random.randrange(2)
        self.assign(FLOAT, f"memref.load {buffer}[%i{index}] TAG : {BUFFER}", lambda env: env[buffer][index])

    def store(self):
        value, buffer, index = self.pick(FLOAT), self.pick(BUFFER), self.random.randrange(2)
        self.emit(f"memref.store {value}, {buffer}[%i{index}] : {BUFFER}",
                  lambda env: env[buffer].__setitem__(index, env[value]))

    def select(self):
        a, b = self.pick(BUFFER), self.pick(BUFFER)
        self.assign(BUFFER, f"arith.select %c, {a}, {b} : {BUFFER}", lambda env: env[a if env["%c"] else b])

    def box(self):
        if self.values[BOX] and self.random.random() < 0.5:
            box = self.pick(BOX)
            self.assign(BUFFER, f"memref.load {box}[] : {BOX}", lambda env: env[box][0])
            return
        if not self.values[BOX]:
            self.assign(BOX, f"memref.alloc() : {BOX}", lambda env: [None])
        box, buffer = self.pick(BOX), self.pick(BUFFER)
        self.emit(f"memref.store {buffer}, {box}[] : {BOX}", lambda env: env[box].__setitem__(0, env[buffer]))

    def copy(self):
        source, target = self.pick(BUFFER), self.pick(BUFFER)
        self.emit(f"memref.copy {source}, {target} : {BUFFER} to {BUFFER}",
                  lambda env: env[target].__setitem__(slice(None), env[source]))

    def use_global(self):
        if self.function.may_use_global:
            program = self.function.program
            self.assign(BUFFER, f"memref.get_global @{program.name}_global : {BUFFER}", lambda env: program.memory)

    def call(self, callee=None, depth="%n"):
        caller = self.function
        callees = [each for each in caller.program.helpers if each.may_use_global <= caller.may_use_global]
        if not callee and not callees:
            return
        callee = callee or self.random.choice(callees)
        arguments = [self.pick(kind) for _, kind in PARAMETERS[:4]] + ["%c", depth]
        results = [self.define(kind) for kind in (FLOAT, FLOAT, BUFFER)]
        self.emit(f"{', '.join(results)} = func.call @{callee.name}({', '.join(arguments)}) : {SIGNATURE}",
                  lambda env: env.update(zip(results, callee.run(*(env[name] for name in arguments)))))

    def picked(self, *kinds):
        return [self.pick(kind) for kind in kinds]

    def branch(self, depth):
        arms = [Block(self.function, self.values).fill(3, depth) for _ in range(2)]
        yields = [arm.picked(FLOAT, BUFFER) for arm in arms]
        texts = ["\n".join([*arm.lines, f"scf.yield {', '.join(names)} : f64, {BUFFER}"])
                 for arm, names in zip(arms, yields)]
        results = [self.define(FLOAT), self.define(BUFFER)]

        def step(env):
            arms[not env["%c"]].run(env)
            env.update(zip(results, [env[name] for name in yields[not env["%c"]]]))
        self.emit(f"{', '.join(results)} = scf.if %c -> (f64, {BUFFER}) {{\n{texts[0]}\n}} else {{\n{texts[1]}\n}}",
                  step)

    def loop(self, depth):
        initial, body = self.picked(FLOAT, BUFFER), Block(self.function, self.values)
        carried = [body.define(FLOAT), body.define(BUFFER)]
        yields = body.fill(4, depth).picked(FLOAT, BUFFER)
        results = [self.define(FLOAT), self.define(BUFFER)]

        def step(env):
            values = [env[name] for name in initial]
            for _ in range(2):
                env.update(zip(carried, values))
                body.run(env)
                values = [env[name] for name in yields]
            env.update(zip(results, values))
        pairs = ", ".join(f"{name} = {value}" for name, value in zip(carried, initial))
        self.emit("\n".join([f"{', '.join(results)} = scf.for {self.function.program.new_name()} = %i0 to %i2 step %i1 "
                             f"iter_args({pairs}) -> (f64, {BUFFER}) {{", *body.lines,
                             f"scf.yield {', '.join(yields)} : f64, {BUFFER}", "}"]), step)


class Function:
    """An entry block that branches on the depth that is left to one of two blocks, each with its own return."""

    def __init__(self, program, name, is_root):
        self.program, self.name, self.is_root = program, name, is_root
        self.may_use_global = is_root or program.random.random() < 0.3
        self.tags = []
        self.entry = Block(self, {FLOAT: ["%a", "%b"], BUFFER: ["%p", "%q"], BOX: []}).fill(6 + 6 * is_root, 2)
        self.exits = [Block(self, self.entry.values).fill(2, 1) for _ in range(2)]
        if not is_root and program.random.random() < 0.4:
            self.exits[0].call(self, "%less")
            self.exits[0].fill(2, 0)
        self.results = [block.picked(FLOAT, FLOAT, BUFFER) for block in self.exits]
        self.inactive_tags = self.add_inactive_code() if is_root else []

    def tag(self, name):
        self.tags.append(name)
        return f'{{tag = "{name}"}}'

    def add_inactive_code(self):
        """Code that feeds a result from constants alone, and code that feeds nothing from an input."""
        first = len(self.tags)
        self.may_use_global = False
        blocks = [Block(self, {FLOAT: [start], BUFFER: [], BOX: []}) for start in ("%one", "%a")]
        for block in blocks:
            block.allocate()
            self.entry.emit("\n".join(block.fill(8, 1).lines), block.run)
        inactive = self.tags[first:]
        for block, results in zip(self.exits, self.results):
            a, b = results[0], blocks[0].pick(FLOAT)
            results[0] = block.assign(FLOAT, f"arith.addf {a}, {b} TAG : f64", lambda env, a=a, b=b: env[a] | env[b])
        return inactive

    def run(self, *arguments):
        env = dict(zip((name for name, _ in PARAMETERS), arguments))
        env.update({"%one": NOTHING, "%less": env["%n"] - 1})
        self.entry.run(env)
        self.exits[env["%n"] <= 0].run(env)
        self.last_run = env
        return [env[name] for name in self.results[env["%n"] <= 0]]

    def text(self):
        marks = {"%b": " {enzyme.const}", "%p": " {llvm.noalias}"} if self.is_root else {}
        parameters = ", ".join(f"{name}: {kind}{marks.get(name, '')}" for name, kind in PARAMETERS)
        lines = [f"func.func {'' if self.is_root else 'private '}@{self.name}({parameters}) -> (f64, f64, {BUFFER}) {{",
                 *PROLOGUE, *self.entry.lines, "cf.cond_br %more, ^exit0, ^exit1"]
        for number, (block, results) in enumerate(zip(self.exits, self.results)):
            lines += [f"^exit{number}:", *block.lines]
            if self.is_root:
                results = [f"%r{number}_{index}" for index in range(2)] + results[2:]
                lines += [f'{results[index]} = arith.negf {self.results[number][index]} {{tag = "result{index}"}} : f64'
                          for index in range(2)]
            lines.append(f"return {', '.join(results)} : f64, f64, {BUFFER}")
        return "\n".join([*lines, "}"])


class Program:
    def __init__(self, seed):
        self.random, self.name, self.count = random.Random(seed), f"seed{seed}", 0
        self.memory = [NOTHING, NOTHING]
        self.helpers = []
        for number in range(3):
            self.helpers.append(Function(self, f"{self.name}_helper{number}", False))
        self.root = Function(self, self.name, True)

    def new_name(self):
        self.count += 1
        return f"%v{self.count}"

    def text(self):
        return "\n".join([f'memref.global "private" @{self.name}_global : {BUFFER} = dense<0.0>',
                          *(function.text() for function in [*self.helpers, self.root]), ""])
