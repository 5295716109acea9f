/* plait's public API: this header brings in all that a program needs to optimize SPIR-V and MLIR.
 *
 *     plait_context *context = plait_context_create(0);
 *     plait_result result = plait_optimize(context, bytes, size, (const char *[]){"-O"}, 1);
 *     if (result.succeeded)
 *         use(result.bytes, result.size);
 *     plait_result_free(&result);
 *     plait_context_destroy(context);
 *
 * A function that takes a list of diagnostics appends to it, and adds at least one error when it fails. */
#ifndef PLAIT_PLAIT_H
#define PLAIT_PLAIT_H

#include "plait/diagnostics.h"
#include "plait/link.h"
#include "plait/pipeline.h"
#include "plait/reports.h"

/* A static string, such as "1.2.3". */
PLAIT_API const char *plait_version(void);

/* Contexts. */

/* A context with every built-in pass. `threads` counts the caller; 0 is every core that the process may use.
 * Its threads start only when there is enough work to pay for them. */
PLAIT_API plait_context *plait_context_create(unsigned threads);

/* Ends its threads. No other call may be using it; destroy its modules, pipelines and pass managers first. */
PLAIT_API void plait_context_destroy(plait_context *context);

/* Describes further MLIR ops from a JSON file. Call it before the context reads any module, while no
 * other thread uses the context. */
PLAIT_API bool plait_load_dialect(plait_context *context, const char *path, plait_diagnostics *diagnostics);

/* Loads a shared library for good and calls its plait_plugin_register, on this thread. */
PLAIT_API bool plait_load_plugin(plait_context *context, const char *path, plait_diagnostics *diagnostics);

/* What a plugin defines, to register its passes. False fails the load. */
PLAIT_API bool plait_plugin_register(plait_context *context);

/* The whole job in one call. */

typedef struct {
    bool succeeded;
    void *bytes; /* the output, aligned as by malloc; NULL after a failure */
    size_t size;
    plait_diagnostics *diagnostics;
    char *reports; /* what plait-opt would print besides: timing, statistics, IR dumps */
} plait_result;

/* Does to bytes in memory what plait-opt does to a file, given the same flags, apart from those about files,
 * threads and extensions. Any number of threads may call it at once on one context. The caller owns all of
 * the result, which borrows nothing. */
PLAIT_API plait_result plait_optimize(plait_context *context, const void *bytes, size_t size,
                                      const char *const *flags, size_t flag_count);

/* Frees the bytes, the diagnostics and the reports, and zeroes the result. To keep one of them, take it and
 * set its field to NULL first. */
PLAIT_API void plait_result_free(plait_result *result);

/* The job in steps: read, run pipelines (plait/pipeline.h), write. One thread at a time uses a module; any
 * number may work on different modules of one context. */

/* NULL or zero-initialized options are the defaults. */
typedef struct {
    const char *name; /* what diagnostics call the input; by default its path, or "<input>" */
    bool allow_unregistered_dialects;

    /* SPIR-V: what passes must keep even if nothing uses it, as with spirv-opt's flags of these names. */
    bool preserve_bindings;
    bool preserve_interface;
    bool preserve_spec_constants;
    uint32_t max_id_bound; /* SPIR-V: writing fails if it needs a larger one; 0 is 0x3FFFFF */
} plait_read_options;

/* Reads and verifies a SPIR-V binary, SPIR-V assembly or MLIR text, told apart by content. The bytes are
 * copied, and the caller destroys the module. NULL on failure. */
PLAIT_API plait_module *plait_module_read(plait_context *context, const void *bytes, size_t size,
                                          const plait_read_options *options, plait_diagnostics *diagnostics);

/* Likewise from a file, or from standard input for "-". A large file is mapped, so while the module lives the
 * file may be replaced but not changed in place. */
PLAIT_API plait_module *plait_module_read_file(plait_context *context, const char *path,
                                               const plait_read_options *options,
                                               plait_diagnostics *diagnostics);

typedef struct {
    bool assembly;   /* SPIR-V: text, not a binary */
    bool generic;    /* MLIR: no custom syntax */
    bool debug_info; /* MLIR: with locations */
} plait_write_options;

/* Returns the bytes, which the caller frees with free(), and sets `*size`. NULL on failure. */
PLAIT_API void *plait_module_write(plait_context *context, plait_module *module,
                                   const plait_write_options *options, size_t *size,
                                   plait_diagnostics *diagnostics);

/* "-" is standard output. A regular file is replaced whole or, on failure, not touched. */
PLAIT_API bool plait_module_write_file(plait_context *context, plait_module *module,
                                       const plait_write_options *options, const char *path,
                                       plait_diagnostics *diagnostics);

/* NULL is ignored. */
PLAIT_API void plait_module_destroy(plait_module *module);

/* Read once, specialize many. */

typedef struct {
    uint32_t id; /* the SpecId; one that the module lacks is passed over, and the last of equal ones counts */
    uint64_t bits; /* the value in the constant's own type, in the low bits; for a boolean, 0 or not */
} plait_spec_value;

/* Makes a variant of a SPIR-V module: its specialization constants are fixed at these values, or else at
 * their defaults, then the flags run as in plait_optimize. The module is only read, so any number of threads
 * may make variants of it at once, while nothing else uses it. The caller owns all of the result. */
PLAIT_API plait_result plait_specialize(plait_context *context, const plait_module *shader,
                                        const plait_spec_value *values, size_t value_count,
                                        const char *const *flags, size_t flag_count);

#endif
