/* The table of SPIR-V ops: those that the IR adds, then one for each instruction in the grammar's order. */
#include "spirv/descriptions.h"

const plait_op_description spirv_descriptions[SPIRV_CODE_COUNT] = {
    COMMON_DESCRIPTIONS,
    [SPIRV_CODE_MODULE] = {.name = "spirv.module",
                           .traits = PLAIT_TRAIT_ISOLATED | PLAIT_TRAIT_SYMBOL_TABLE |
                                     PLAIT_TRAIT_NO_TERMINATOR | PLAIT_TRAIT_GRAPH_REGIONS},
    [SPIRV_CODE_FUNCTION] = {.name = "spirv.func",
                             .traits = PLAIT_TRAIT_ISOLATED | PLAIT_TRAIT_FUNCTION | PLAIT_TRAIT_SYMBOL |
                                       PLAIT_TRAIT_ALLOCATION_SCOPE},
    [SPIRV_CODE_GLOBAL_VARIABLE] = {.name = "spirv.GlobalVariable", .traits = PLAIT_TRAIT_SYMBOL},
    [SPIRV_CODE_UNTYPED_GLOBAL_VARIABLE] = {.name = "spirv.UntypedGlobalVariable",
                                            .traits = PLAIT_TRAIT_SYMBOL},
    [SPIRV_CODE_NON_SEMANTIC] = {.name = "spirv.NonSemantic", .effects = PLAIT_EFFECT_OTHER},
    [SPIRV_CODE_HANDLE_LOAD] = {.name = "spirv.Load",
                                .traits = PLAIT_TRAIT_PINNED,
                                .meaning = PLAIT_MEANING_LOAD,
                                .effects = PLAIT_EFFECT_READ},
    [SPIRV_CODE_HANDLE_COPY] = {.name = "spirv.CopyObject",
                                .traits = PLAIT_TRAIT_PURE | PLAIT_TRAIT_PINNED,
                                .meaning = PLAIT_MEANING_COPY},
#include "spirv/grammar/generated/descriptions.inc"
};

const uint16_t spirv_variant_opcodes[SPIRV_CODE_FIRST_INSTRUCTION] = {
    [CODE_ARGUMENT] = SpvOpPhi,
    [SPIRV_CODE_FUNCTION] = SpvOpFunction,
    [SPIRV_CODE_GLOBAL_VARIABLE] = SpvOpVariable,
    [SPIRV_CODE_NON_SEMANTIC] = SpvOpExtInst,
    [SPIRV_CODE_UNTYPED_GLOBAL_VARIABLE] = SpvOpUntypedVariableKHR,
    [SPIRV_CODE_HANDLE_COPY] = SpvOpCopyObject,
    [SPIRV_CODE_HANDLE_LOAD] = SpvOpLoad,
};
