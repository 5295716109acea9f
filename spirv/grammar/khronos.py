"""Loads the Khronos JSON grammars: the core and the extended instruction sets."""

import json
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

Json = dict[str, Any]


@dataclass
class InstructionSet:
    """One set: its C names, its prefix in op names, the name that imports it, and its grammar file."""

    enumerator: str
    c_prefix: str
    op_prefix: str
    import_name: str
    file: str
    grammar: Json = field(default_factory=dict)

    @property
    def instructions(self) -> list[Json]:
        return list(self.grammar.get("instructions", []))

    @property
    def is_non_semantic(self) -> bool:
        return self.import_name.startswith("NonSemantic.")

    def op_name(self, instruction: Json) -> str:
        """The name in the IR, without the dialect: IAdd, GL.Sqrt."""
        name: str = instruction["opname"]
        return f"{self.op_prefix}.{name}" if self.op_prefix else name.removeprefix("Op")

    def kind_name(self, name: str) -> str:
        """Sets define kinds of the same name, so a set's own kinds take its prefix."""
        own = any(kind["kind"] == name for kind in self.grammar.get("operand_kinds", []))
        return self.c_prefix + name if own else name


# The non-semantic sets come last. A name that ends in a dot is followed by a version; the newest grammar of
# such a set extends the older ones.
SETS = [
    ("CORE", "", "", "", "spirv.core"),
    ("GLSL", "Glsl", "GL", "GLSL.std.450", "extinst.glsl.std.450"),
    ("OPENCL", "Opencl", "CL", "OpenCL.std", "extinst.opencl.std.100"),
    ("OPENCL_DEBUG_INFO", "Opencl", "CLDebug", "OpenCL.DebugInfo.100", "extinst.opencl.debuginfo.100"),
    ("LEGACY_DEBUG_INFO", "Legacy", "LegacyDebug", "DebugInfo", "extinst.debuginfo"),
    ("AMD_GCN_SHADER", "Amd", "AMD", "SPV_AMD_gcn_shader", "extinst.spv-amd-gcn-shader"),
    ("AMD_SHADER_BALLOT", "Amd", "AMD", "SPV_AMD_shader_ballot", "extinst.spv-amd-shader-ballot"),
    ("AMD_EXPLICIT_VERTEX", "Amd", "AMD", "SPV_AMD_shader_explicit_vertex_parameter",
     "extinst.spv-amd-shader-explicit-vertex-parameter"),
    ("AMD_TRINARY_MINMAX", "Amd", "AMD", "SPV_AMD_shader_trinary_minmax",
     "extinst.spv-amd-shader-trinary-minmax"),
    ("TOSA", "Tosa", "Tosa", "TOSA.001000.1", "extinst.tosa.001000.1"),
    ("ARM_MOTION_ENGINE", "Motion", "Motion", "Arm.MotionEngine.100", "extinst.arm.motion-engine.100"),
    ("UNKNOWN", "", "", "", ""),
    ("UNKNOWN_NON_SEMANTIC", "", "", "", ""),
    ("SHADER_DEBUG_INFO", "Shader", "ShaderDebug", "NonSemantic.Shader.DebugInfo.",
     "extinst.nonsemantic.shader.debuginfo"),
    ("DEBUG_PRINTF", "", "NonSemantic", "NonSemantic.DebugPrintf", "extinst.nonsemantic.debugprintf"),
    ("DEBUG_BREAK", "", "NonSemantic", "NonSemantic.DebugBreak", "extinst.nonsemantic.debugbreak"),
    ("CLSPV_REFLECTION", "Clspv", "Clspv", "NonSemantic.ClspvReflection.",
     "extinst.nonsemantic.clspvreflection"),
    ("VKSP_REFLECTION", "Vksp", "Vksp", "NonSemantic.VkspReflection.", "extinst.nonsemantic.vkspreflection"),
]


def load_sets(folder: Path) -> list[InstructionSet]:
    sets = [InstructionSet(*row) for row in SETS]
    for each in sets:
        if each.file:
            each.grammar = json.loads((folder / f"{each.file}.grammar.json").read_text(encoding="utf-8"))
    return sets


def enumerant_value(enumerant: Json) -> int:
    return int(str(enumerant["value"]), 0)


def spellings(entry: Json) -> list[str]:
    """The name of an instruction or enumerant, then its aliases."""
    return [entry.get("opname") or entry["enumerant"], *entry.get("aliases", [])]


def upper_snake(name: str) -> str:
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", name).upper()
