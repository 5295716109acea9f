"""Configures the text tests. Run them from a build folder: lit -sv build/tests/lit/AREA.

On the PATH are our commands, FileCheck, not, split-file, count and the generators in tests/oracle.
A test may ask for these features with REQUIRES:
  mlir-opt      mlir-opt 22 and its companions are installed
  spirv-tools   PLAIT_SPIRV_TOOLS names the folder of a current spirv-val, spirv-as and spirv-dis
"""
import os
import shutil

import lit.formats

config = globals()["config"]
config.name = "plait"
config.test_format = lit.formats.ShTest()
config.suffixes = [".mlir", ".spvasm", ".test"]
config.excludes = ["Inputs"]
config.test_source_root = os.path.dirname(__file__)

project = os.path.dirname(os.path.dirname(config.test_source_root))
config.substitutions.append(("%project", project))
config.substitutions.append(("%plugin-", os.path.join(config.tool_folders[0], "plugin-")))
config.substitutions.append(("%bin", config.tool_folders[0]))

folders = config.tool_folders + [os.path.join(project, "tests", "oracle")]
if os.environ.get("PLAIT_SPIRV_TOOLS"):
    folders.append(os.environ["PLAIT_SPIRV_TOOLS"])
    config.available_features.add("spirv-tools")
config.environment["PATH"] = os.pathsep.join(folders + [os.environ["PATH"]])
if shutil.which("mlir-opt", path=config.environment["PATH"]):
    config.available_features.add("mlir-opt")

# A sanitizer's usual exit status is 1, which `not` would take for the failure that the test expects.
for options in ("ASAN_OPTIONS", "UBSAN_OPTIONS", "TSAN_OPTIONS"):
    config.environment[options] = "halt_on_error=1:abort_on_error=1"
config.environment["TSAN_OPTIONS"] += ":atexit_sleep_ms=0"  # or every command that leaves idle threads takes a second
