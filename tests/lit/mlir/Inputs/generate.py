"""Prints MLIR that is large or deep in one way: generate.py KIND COUNT."""
import sys


def functions(count, broken=()):
    for i in range(count):
        result = "%missing" if i in broken else "%b"
        yield f"func.func @f{i}(%a: i32) -> i32 {{\n  %b = arith.addi %a, %a : i32\n  return {result} : i32\n}}"


def misleading(count):
    """Lines that look like the start of an op and are not, and values that functions' neighbours share."""
    yield '%shared = "t.make"() : () -> i32'
    for i in range(count):
        yield f'"t.op"() {{text = "}}{{{{\\"{i}"}} : () ->\ni32 // }}'
        if i % 700 == 0:
            yield f'"t.use"(%shared, %later{i}) : (i32, i32) -> ()\n%later{i} = "t.make"() : () -> i32'
        yield '"t.holder"() ({\n"t.jump"()[^b] : () -> ()\n^b:'
        yield '%0:2 = "t.make"() : () -> (i1, i1)\n"t.end"(%0#1) : (i1) -> ()\n}) : () -> ()'


def blocks(count):
    """One function, as mlir-opt prints it."""
    yield "module {\n  func.func @f(%arg0: i32) {\n    cf.br ^bb1(%arg0 : i32)"
    for i in range(1, count):
        yield f"  ^bb{i}(%{i - 1}: i32):  // pred: ^bb{i - 1}"
        yield from ["    builtin.module {\n    }"] * (i % 100 == 0)
        yield f"    cf.br ^bb{i + 1}(%{i - 1} : i32)" if i + 1 < count else "    return"
    yield "  }\n}\n"


def weights(count):
    """One function of large constants, as mlir-opt prints it."""
    yield "module {\n  func.func @f() {"
    for i in range(count):
        yield f'    "t.op"() {{a = dense<"0x{i:02X}{"A5" * 19999}"> : tensor<5000xi32>}} : () -> ()'
    yield "    return\n  }\n}\n"


def chain(count, first, step):
    yield f"#a0 = {first}"
    yield from (f"#a{i + 1} = " + step.replace("@", f"#a{i}") for i in range(count))
    yield f'"t.op"() {{a = #a{count}}} : () -> ()'


def doubled_types(count):
    yield "!a0 = i32"
    yield from (f"!a{i + 1} = tuple<!a{i}, !a{i}>" for i in range(count))
    yield f'!near = tuple<!a{count}>\n!text = !llvm.holder<!near>\n"t.op"() : () -> !text'


def fan(count, passed=0, backwards=False):
    """An unknown branch with that many edges to a block with that many arguments."""
    block = "^b(" + ", ".join(f"%a{i}: i1" for i in range(count)) + "):"
    branch = f'"t.br"({", ".join(["%c"] * passed)})[{", ".join(["^b"] * count)}] : ({", ".join(["i1"] * passed)}) -> ()'
    inside = ['"t.br"()[^b] : () -> ()', block, branch] if backwards else [branch, block, "return"]
    return ["func.func @f(%c: i1) {", *inside, "}"]


KINDS = {
    "fan": fan,
    "back-fan": lambda count: fan(count, backwards=True),
    "written-fan": lambda count: fan(count, count * count),
    "results": lambda count: [f'!t = () -> ({", ".join(["i1"] * count)})', *['"t.op"() : !t'] * count],
    "functions": functions,
    "broken": lambda count: functions(count, (count // 3, count - 1)),
    "misleading": misleading,
    "blocks": blocks,
    "weights": weights,
    "namesakes": lambda count: [*functions(count), "func.func private @f7()", "func.func private @f3()"],
    "regions": lambda count: ['"t.op"() ({'] * count + ["}) : () -> ()"] * count,
    "modules": lambda count: ["module {"] * count + ["}"] * count,
    "arrays": lambda count: [f'"t.op"() {{a = {"[" * count}{"]" * count}}} : () -> ()'],
    "tuples": lambda count: [f'"t.op"() : () -> {"tuple<" * count}{">" * count}'],
    "doubling": lambda count: chain(count, "1", "[@, @]"),
    "no-location": lambda count: [*chain(count, "1", "[@, @]"), f"#place = loc(#a{count})"],
    "doubled-types": doubled_types,
    "digits": lambda count: [f'"t.op"() {{a = {"9" * count} : i128}} : () -> ()'],
    "wrapping": lambda count: chain(count, "1", "[@]"),
    "calls": lambda count: chain(count, "loc(unknown)", 'loc(callsite("f" at @))'),
}
print("\n".join(KINDS[sys.argv[1]](int(sys.argv[2]))))
