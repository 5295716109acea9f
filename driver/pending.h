/* Declares the parts that are still being written, so that plait-opt builds with whichever exist. */
#pragma once

#include "mlir/mlir.h"
#include "plait/pipeline.h"

#if __has_include("mlir/dialects/dialects.h")
#include "mlir/dialects/dialects.h"
#else
mlir_dialects *mlir_dialects_create(void);
void mlir_dialects_destroy(mlir_dialects *);
mlir_dialects *mlir_dialects_extend(const mlir_dialects *, const char *, text_span, plait_diagnostics *);
#endif

#if __has_include("spirv/text/text.h")
#include "spirv/text/text.h"
#else
#define spirv_is_assembly(text) false
typedef struct {
    text_span text;
    const char *file_name;
} spirv_assembly;
bool spirv_assemble(worker *, const spirv_assembly *, u32_vector *, plait_diagnostics *);
typedef struct {
    const uint32_t *words;
    size_t count;
} spirv_disassembly;
void spirv_disassemble(worker *, const spirv_disassembly *, output_sink *);
#endif
