/* What the steps of linking share. */
#pragma once

#include "ir/build.h"
#include "ir/remap.h"
#include "spirv/decorations.h"
#include "spirv/descriptions.h"
#include "spirv/link/link.h"
#include "support/buffer.h"
#include "support/hash_map.h"

typedef struct link_unit link_unit;

enum {
    MOST_SYMBOL_OPERANDS = 4
};

/* A function or a global variable on its way to the target's root. */
typedef struct {
    op_state state;                           /* but for its operands */
    plait_ref operands[MOST_SYMBOL_OPERANDS]; /* the first is the symbol */
    plait_body *body;
    const link_unit *unit;
    bool is_replaced;
} link_symbol;

/* One input, in the target's entities. */
struct link_unit {
    char *file_name;
    uint32_t version;
    VECTOR(spirv_declaration) declared;
    VECTOR(link_symbol) symbols;
};

struct spirv_linker {
    plait_module *module;
    link_unit *units;
    uint32_t unit_count;

    /* From spirv_linker_finish on. */
    const plait_link_options *options;
    plait_diagnostics *out;
    arena memory;
    entity_remap remap;
    uint32_t *type_classes; /* by entity index; see link_types */
    hash_map substitutes;   /* for link_types: constants that count as others */
    bool has_pointer_mismatch;
};

#define FOR_EACH_UNIT(unit, linker) \
    for (link_unit *unit = (linker)->units; unit < (linker)->units + (linker)->unit_count; unit++)

#define FOR_EACH_ITEM(item, vector)                            \
    for (__typeof__(*(vector)->items) *item = (vector)->items; \
         (vector)->count && item < (vector)->items + (vector)->count; item++)

PRINTF_LIKE(4, 5)
void link_report(spirv_linker *linker, plait_severity severity, const link_unit *unit, const char *format,
                 ...);

/* Checks that the versions, memory models and entry points go together, and sets the target's version. */
void link_headers(spirv_linker *linker);

/* Merges the types and constants that have the same structure and decorations. */
void link_types(spirv_linker *linker);

/* After link_types: equal for two types exactly if they will be one. */
static inline uint32_t link_type_class(const spirv_linker *linker, plait_ref type)
{
    return linker->type_classes[ref_index(type)];
}

/* Merges each import with its definition, and reports those that have none or do not fit it. */
void link_symbols(spirv_linker *linker);

/* After the remap: makes the exports private. */
void link_drop_exports(spirv_linker *linker);

/* Before link_types: gives entry points their own size where another input's WorkgroupSize would override it.
 */
void link_workgroup_sizes(spirv_linker *linker);

/* After the remap: mends the ops whose operands no longer have the right types. */
void link_mend_bodies(worker *self, spirv_linker *linker);
