/* What a SPIR-V module holds besides its ops.
 *
 * The root body has one block, with an op for each global variable and function:
 *
 *     spirv.GlobalVariable  symbol, storage class, initializer if there is one
 *     spirv.func            symbol, function control, function type
 *
 * They have no result. Their `attributes`, `name` and `location` are what is written. A function's parameters
 * are the arguments of its entry block; a declaration has that block and no ops.
 *
 * Every other instruction outside the functions, from OpCapability and OpEntryPoint to types and debug
 * records, is an entity (spirv/entities.h) listed in `declared`. The writer adds whatever is used and not
 * listed, and moves what is listed too late. Only a pass on the root op may change any of this. */
#pragma once

#include "ir/body.h"
#include "spirv/environment.h"
#include "spirv/grammar/words.h"
#include "support/bitset.h"

enum {
    SPIRV_PORTABLE_ID_BOUND = 0x3FFFFF
};

/* The parts of a binary, in order. */
typedef enum {
    SECTION_CAPABILITIES,
    SECTION_EXTENSIONS,
    SECTION_IMPORTS,
    SECTION_MEMORY_MODEL,
    SECTION_IMAGE_ADDRESSING,
    SECTION_ENTRY_POINTS,
    SECTION_EXECUTION_MODES,
    SECTION_SOURCES, /* strings too */
    SECTION_NAMES,
    SECTION_PROCESSES,
    SECTION_ALIASING, /* alias domains, scopes and lists, where the input has them before its types */
    SECTION_ANNOTATIONS,
    SECTION_GLOBALS,
    SECTION_AUXILIARY, /* NonSemantic.AuxData records about instructions in functions */
    SECTION_FUNCTIONS,
    SECTION_TRAILER, /* graphs, and records that follow a function */
    SECTION_COUNT
} spirv_section;

/* One instruction outside the functions. Equal constants are one entity, which is then listed twice. */
typedef struct {
    plait_ref entity;   /* a global variable's symbol is listed only to keep its place */
    uint32_t name;      /* a key for spirv_names */
    plait_ref location; /* see spirv/locations.h */
    uint32_t section;   /* spirv_section */
} spirv_declaration;

typedef struct {
    word_span input;                       /* in the host's byte order; name keys point into it */
    const struct spirv_assembly *assembly; /* the text that it was assembled from, or NULL */
    uint32_t generator;
    uint32_t id_bound_limit;
    bool preserves_bindings, preserves_interface, preserves_spec_constants; /* even where they are unused */

    VECTOR(spirv_declaration) declared; /* on malloc, in input order */

    /* Derived from `declared` by spirv_refresh, apart from `environment.version`. */
    spirv_environment environment;
    plait_ref imports[SPIRV_SET_COUNT]; /* the first import of each set, or none */
    bitset entry_symbols;               /* by entity index: entry points and their interface variables */
} spirv_module;

extern const format_interface spirv_format;

static inline spirv_module *spirv_module_of(const plait_module *module)
{
    return module->format_data;
}

static inline const spirv_environment *spirv_environment_of(const plait_module *module)
{
    return &spirv_module_of(module)->environment;
}

/* A module of version 1.0 with an empty root block and no declarations. */
plait_module *spirv_module_create(const char *file_name, size_t expected_entities);

/* The format's `destroy` hook. */
void spirv_module_release(plait_module *module);

static inline plait_block spirv_root_block(const plait_body *root)
{
    return region_at(root, root->first_region)->first_block;
}

/* Where an instruction outside the functions belongs, going by its opcode alone. */
spirv_section spirv_section_of_opcode(uint32_t opcode);

/* Lists an entity last in its section. */
void spirv_declare(plait_module *module, plait_ref declared, uint32_t name);

/* Takes out the declarations whose `entity` has been set to none. */
void spirv_remove_blank_declarations(plait_module *module);

/* To be called after changing the version, or any declaration in a section up to the execution modes. */
void spirv_refresh(plait_module *module);

/* The import of a set that the grammar has, whether or not it is declared yet. */
plait_ref spirv_import_of(plait_module *module, spirv_set set);

/* Names. Ops, block arguments, blocks and declarations carry a key, which may be copied freely within a
 * module. It is the offset in the input of a run of OpName and OpMemberName with one target, or an entity. */

/* Those instructions, whose targets are to be ignored. Empty for key 0. */
word_span spirv_names(const plait_module *module, uint32_t key);

/* The text of the first OpName among them; empty if there is none. */
text_span spirv_name_text(const plait_module *module, uint32_t key);

/* Keys for such instructions, which may come from another module, and for one OpName. */
uint32_t spirv_names_key(plait_module *module, word_span instructions);
uint32_t spirv_name_key(plait_module *module, text_span name);
