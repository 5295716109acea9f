/* Builds a SPIR-V module from any number of threads. The builder works out the capabilities, extensions,
 * memory model, ids, sections and entry-point interfaces, and the result does not depend on which thread
 * asked for what, or when.
 *
 * Opcodes and enumerants are the numbers of Khronos's spirv.h. An instruction's operands are its words after
 * the result type and the result, with a reference from this builder wherever the specification has an id.
 * No call fails: a mistake gives the reference 0 and is reported by plait_spirv_builder_finish. */
#ifndef PLAIT_SPIRV_BUILDER_H
#define PLAIT_SPIRV_BUILDER_H

#include "plait/diagnostics.h"

/* Any number of threads may use one at once, until it is finished. */
typedef struct plait_spirv_builder plait_spirv_builder;

/* The definition of one function. One thread at a time uses it; it belongs to its builder. */
typedef struct plait_spirv_body plait_spirv_body;

/* Borrowed only for the call. */
typedef struct {
    const uint32_t *words;
    size_t count;
} plait_spirv_words;

#ifndef __cplusplus
#define PLAIT_WORDS(...)                                  \
    ((plait_spirv_words){(const uint32_t[]){__VA_ARGS__}, \
                         sizeof((const uint32_t[]){__VA_ARGS__}) / sizeof(uint32_t)})
#define PLAIT_NO_WORDS ((plait_spirv_words){NULL, 0})
#endif

typedef enum {
    PLAIT_SPIRV_SHADER,
    PLAIT_SPIRV_KERNEL_32, /* OpenCL, with pointers of this many bits */
    PLAIT_SPIRV_KERNEL_64
} plait_spirv_flavor;

/* `target_env` is a name that --target-env takes. The module gets its highest version of SPIR-V. */
PLAIT_API plait_spirv_builder *plait_spirv_builder_create(const char *target_env, plait_spirv_flavor flavor);

/* Once no other thread uses the builder: makes a module of the defined functions, in the order of their
 * names, and of what they use. NULL on failure. The module borrows nothing from the builder. */
PLAIT_API plait_module *plait_spirv_builder_finish(plait_spirv_builder *builder, plait_context *context,
                                                   plait_diagnostics *diagnostics);

PLAIT_API void plait_spirv_builder_destroy(plait_spirv_builder *builder);

/* Declarations: types, constants, global variables and functions. Equal declarations are one declaration, so
 * each thread simply asks for what it needs. Names tell apart what would otherwise be equal. */

typedef struct {
    plait_spirv_words operands; /* the decoration, then its parameters */
    const char *text;           /* NULL, or a first parameter that is a string */
    bool on_member;
    uint32_t member;
} plait_spirv_decoration;

typedef struct {
    uint32_t opcode;
    plait_ref type; /* 0 for a type */
    plait_spirv_words operands;
    const char *name;                /* may be NULL, but for OpFunction */
    const char *const *member_names; /* NULL, or one for each operand of OpTypeStruct */
    const plait_spirv_decoration *decorations;
    size_t decoration_count;
} plait_spirv_declaration;

PLAIT_API plait_ref plait_spirv_declare(plait_spirv_builder *builder,
                                        const plait_spirv_declaration *declaration);

/* Short forms. A constant's operands are its value, low word first. */
PLAIT_API plait_ref plait_spirv_type(plait_spirv_builder *builder, uint32_t opcode,
                                     plait_spirv_words operands);
PLAIT_API plait_ref plait_spirv_constant(plait_spirv_builder *builder, plait_ref type,
                                         plait_spirv_words value);

/* `type` is an OpTypeFunction. One that is used and never defined is imported under its name. */
PLAIT_API plait_ref plait_spirv_function(plait_spirv_builder *builder, const char *name, plait_ref type);

/* An OpString, and the OpExtInstImport of a set such as "GLSL.std.450". */
PLAIT_API plait_ref plait_spirv_string(plait_spirv_builder *builder, const char *text);
PLAIT_API plait_ref plait_spirv_import(plait_spirv_builder *builder, const char *set);

/* Bodies. The references to values and labels that one gives mean nothing to another. */

/* Starts the function's definition, in its entry block. Never NULL. */
PLAIT_API plait_spirv_body *plait_spirv_define(plait_spirv_builder *builder, plait_ref function);

PLAIT_API plait_ref plait_spirv_parameter(plait_spirv_body *body, size_t index);
PLAIT_API plait_ref plait_spirv_entry_label(const plait_spirv_body *body);

/* Appends an instruction and returns its result, or 0 if it has none. `type` is 0 if it has none. OpVariable
 * goes to the entry block, and decorations and execution modes to their sections. */
PLAIT_API plait_ref plait_spirv_add(plait_spirv_body *body, uint32_t opcode, plait_ref type,
                                    plait_spirv_words operands);

/* A label or a value that can be used before plait_spirv_add_as defines it. OpLabel starts a block. */
PLAIT_API plait_ref plait_spirv_reserve(plait_spirv_body *body);
PLAIT_API void plait_spirv_add_as(plait_spirv_body *body, plait_ref reserved, uint32_t opcode, plait_ref type,
                                  plait_spirv_words operands);

/* Gives a value or a label a name, for people. */
PLAIT_API void plait_spirv_name(plait_spirv_body *body, plait_ref local, const char *name);

/* Make the function an entry point, or visible to the linker, under its name. */
PLAIT_API void plait_spirv_entry_point(plait_spirv_body *body, uint32_t execution_model);
PLAIT_API void plait_spirv_export(plait_spirv_body *body);

#endif
