"""multiply.py KIND N: prints a module that is extreme in one way."""
import sys

kind, n = sys.argv[1], int(sys.argv[2])
annotations, declarations, code = [], [], []


def copy_to_output(type_name):
    declarations.extend([f"%zero = OpConstantNull {type_name}", f"%local = OpTypePointer Function {type_name}",
                         f"%output = OpTypePointer Output {type_name}", "%out = OpVariable %output Output"])
    code.extend(["%copy = OpVariable %local Function %zero", "%first = OpAccessChain %local %copy",
                 f"%value = OpLoad {type_name} %first", "OpStore %out %value"])


if kind == "groups":
    annotations += [f"OpDecorate %group Location {i}" for i in range(n)]
    annotations += ["%group = OpDecorationGroup", "OpGroupDecorate %group " + " ".join(f"%s{i}" for i in range(n))]
    declarations += [f"%s{i} = OpTypeStruct %uint" for i in range(n)]
elif kind == "phis":
    code += ["OpSelectionMerge %end None", "OpSwitch %one %end " + " ".join(f"{i} %end" for i in range(n))]
    code += ["%end = OpLabel"] + [f"%p{i} = OpPhi %uint %one %entry" for i in range(n)]
elif kind == "cycle":
    annotations += [f"OpMemberDecorate %self 0 Offset {i}" for i in range(n)]
    declarations += ["%self = OpTypeStruct %self"]
elif kind == "nesting":
    declarations += ["%t0 = OpTypeStruct %uint"] + [f"%t{i + 1} = OpTypeArray %t{i} %one" for i in range(n)]
    copy_to_output(f"%t{n}")
else:
    declarations += [f"%n = OpConstant %uint {n}", "%row = OpTypeArray %uint %n", "%table = OpTypeArray %row %n"]
    copy_to_output("%table")

print("OpCapability Shader", "OpMemoryModel Logical GLSL450", 'OpEntryPoint Vertex %main "main"', *annotations,
      "%void = OpTypeVoid", "%signature = OpTypeFunction %void", "%uint = OpTypeInt 32 0", "%one = OpConstant %uint 1",
      *declarations, "%main = OpFunction %void None %signature", "%entry = OpLabel", *code, "OpReturn",
      "OpFunctionEnd", sep="\n")
