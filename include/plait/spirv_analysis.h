/* The SPIR-V module analysis: what the writer knows about a module, as plain data.
 *
 * Ids and offsets are those of the binary that writing the module now would give. Opcodes and enumerants are
 * the numbers of Khronos's spirv.h. Strings end in a NUL, and everything belongs to the analysis. */
#ifndef PLAIT_SPIRV_ANALYSIS_H
#define PLAIT_SPIRV_ANALYSIS_H

#include "plait/diagnostics.h"

/* The parts of a binary, in order. */
typedef enum {
    PLAIT_SPIRV_CAPABILITIES,
    PLAIT_SPIRV_EXTENSIONS,
    PLAIT_SPIRV_IMPORTS,
    PLAIT_SPIRV_MEMORY_MODEL,
    PLAIT_SPIRV_IMAGE_ADDRESSING,
    PLAIT_SPIRV_ENTRY_POINTS,
    PLAIT_SPIRV_EXECUTION_MODES,
    PLAIT_SPIRV_SOURCES, /* strings too */
    PLAIT_SPIRV_NAMES,
    PLAIT_SPIRV_PROCESSES,
    PLAIT_SPIRV_ALIASING,
    PLAIT_SPIRV_ANNOTATIONS,
    PLAIT_SPIRV_GLOBALS,   /* types, constants, variables and debug records */
    PLAIT_SPIRV_AUXILIARY, /* NonSemantic.AuxData records about instructions */
    PLAIT_SPIRV_FUNCTIONS, /* declarations, then definitions */
    PLAIT_SPIRV_TRAILER,   /* graphs, and records that follow the functions */
    PLAIT_SPIRV_SECTION_COUNT
} plait_spirv_section_kind;

typedef struct {
    const char *name;
    const uint32_t *words; /* its instructions */
    size_t word_count;
    size_t instruction_count;
    size_t offset; /* in words, from the start of the binary */
} plait_spirv_section;

typedef struct {
    const char *const *items;
    size_t count;
} plait_spirv_names;

/* What the instructions need, whatever the module declares. Independent of their order. */
typedef struct {
    plait_spirv_names capabilities;         /* none implies another */
    plait_spirv_names implied_capabilities; /* the rest of their closure */
    plait_spirv_names extensions;
    uint32_t lowest_version, highest_version; /* minor numbers */
} plait_spirv_requirements;

typedef struct {
    const char *name;
    uint32_t id;
} plait_spirv_import_info;

typedef struct {
    plait_ref op; /* in the module's root */
    uint32_t id;
    const char *name;
    uint32_t storage_class;
} plait_spirv_global_variable;

typedef struct {
    plait_block block;
    uint32_t id;
    const char *name;
} plait_spirv_label;

typedef struct {
    const plait_body *body;
    const char *name;
    uint32_t id;       /* its values and blocks have the ids that follow */
    uint32_t id_count; /* its own included */
    size_t offset, word_count;

    /* By local reference: the id of each value, and 0 for anything else. */
    const uint32_t *value_ids;
    size_t value_limit;
    const plait_spirv_label *labels; /* in the order written */
    size_t label_count;

    /* What the body does not hold. The ids of the types, constants, strings and records that it uses, which
     * are hoisted and merged with other functions', in first-use order; and its ops that are not written. */
    const uint32_t *hoisted_ids;
    size_t hoisted_count;
    const plait_ref *skipped_ops;
    size_t skipped_count;
} plait_spirv_function_info;

/* For one entry point and one of the widths 16, 32 and 64, where an execution mode says something. */
typedef struct {
    uint32_t function_id;
    uint32_t width;
    bool has_mask; /* FPFastMathDefault */
    uint32_t mask;
    bool contraction_off;
    bool preserves_special_values; /* SignedZeroInfNanPreserve */
} plait_spirv_fast_math_default;

typedef enum {
    PLAIT_AMDGPU_NO_FINE_GRAINED_MEMORY,
    PLAIT_AMDGPU_NO_REMOTE_MEMORY,
    PLAIT_AMDGPU_IGNORE_DENORMAL_MODE,
    PLAIT_AUXILIARY_OTHER
} plait_spirv_auxiliary_kind;

/* Metadata on an atomic. It is copied and erased with its op. */
typedef struct {
    size_t function; /* its place in `functions` */
    plait_ref op;
    uint32_t id; /* the op's */
    plait_spirv_auxiliary_kind kind;
    const char *name;
} plait_spirv_auxiliary_record;

typedef struct {
    uint32_t version; /* the minor number */
    uint32_t id_bound;
    uint32_t addressing_model, memory_model;
    uint32_t source_language, source_version; /* of the first OpSource; 0 if there is none */
    plait_spirv_names source_extensions;
    plait_spirv_requirements requirements;
    plait_spirv_section sections[PLAIT_SPIRV_SECTION_COUNT];

    const plait_spirv_import_info *imports;
    size_t import_count;
    const plait_spirv_global_variable *variables;
    size_t variable_count;
    const plait_spirv_function_info *functions; /* in the order written */
    size_t function_count;
    const plait_spirv_fast_math_default *fast_math_defaults;
    size_t fast_math_default_count;
    const plait_spirv_auxiliary_record *auxiliary_records;
    size_t auxiliary_record_count;
} plait_spirv_analysis;

/* NULL if the module is not SPIR-V or cannot be written. The summaries of its functions stay cached in the
 * module, so analysing or writing it again recomputes only those of functions that have changed. The caller
 * destroys the result, which any number of threads may read. It borrows nothing, but its bodies and
 * references mean something only until the module changes. */
PLAIT_API plait_spirv_analysis *plait_spirv_analyze(plait_context *context, plait_module *module,
                                                    plait_diagnostics *diagnostics);

/* NULL is ignored. */
PLAIT_API void plait_spirv_analysis_destroy(plait_spirv_analysis *analysis);

/* The id of a type, a constant, a function's or variable's symbol or any other entity; 0 if it has none. */
PLAIT_API uint32_t plait_spirv_id_of(const plait_spirv_analysis *analysis, plait_ref shared);

/* What --print-module-analysis shows. The caller frees it with free(). */
PLAIT_API char *plait_spirv_analysis_print(const plait_spirv_analysis *analysis, bool as_json);

#endif
