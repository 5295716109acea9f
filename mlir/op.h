/* An op in MLIR's own terms, and all that the reader and the printer ask of the dialects.
 *
 * The IR holds an op's MLIR operands in their MLIR order. Literals, entities and edges may come between them,
 * and where a terminator has a meaning each edge stands for the operands that it passes. So the dialects
 * never handle values: they map properties to a pattern of operands and back. Both directions are pure
 * functions, and the reader and the printer remember their results, and the text of ops without regions, so
 * that most ops cost the dialects nothing. */
#pragma once

#include "ir/format.h"
#include "mlir/entities.h"
#include "runtime/scheduler/scheduler.h"

/* A table of ops: the built-in ones and any that JSON describes. Read-only while a module uses it. */
typedef struct mlir_dialects mlir_dialects;

typedef struct mlir_parser mlir_parser;
typedef struct mlir_printer mlir_printer;

/* Every table has these two codes. */
enum {
    MLIR_CODE_OPAQUE = CODE_FIRST_OP,
    MLIR_CODE_MODULE
};

typedef struct {
    uint16_t code;
    plait_ref name;       /* an MLIR_STRING if the op is opaque, else none */
    plait_ref properties; /* or none */
    plait_ref attributes; /* the discardable ones; none if there are none */

    uint32_t operand_count;
    uint32_t result_count;
    uint32_t successor_count;
    uint32_t region_count;
    const plait_ref *operands; /* values; while parsing, what mlir_parse_operand gave */
    const plait_ref *operand_types;
    const plait_ref *result_types;
    const plait_block *successors; /* while parsing, what mlir_parse_successor gave */
    const plait_region *regions;

    /* Only in a view. */
    const plait_body *body;
    plait_ref op;
    const plait_body *region_body; /* where `regions` are: the op's own body if it is isolated, else `body` */
} mlir_op;

/* Describes an op of the IR. The arrays are in `scratch`. */
void mlir_view_op(const plait_body *body, plait_ref op, arena *scratch, mlir_op *view);

/* The same for a body's anchor, with the attributes that the body's own passes see. */
void mlir_view_anchor(const plait_body *body, arena *scratch, mlir_op *view);

static inline bool is_symbol_table(const plait_body *body)
{
    return body->parent && body_description(body)->traits & PLAIT_TRAIT_SYMBOL_TABLE;
}

const mlir_dialects *mlir_dialects_of(const plait_module *module);

/* Appends a type or an attribute with all its aliases written out, which may take any amount of text. So it
 * gives up, and returns false, soon after `limit` bytes. */
bool mlir_spell_entity(const plait_module *module, plait_ref ref, size_t limit, buffer *out);

/* The same between single quotes, for a message. A long one is cut short. */
const char *mlir_quote_entity(const plait_module *module, plait_ref ref, arena *memory);

/* Hooks for mlir_format. */
void mlir_destroy(plait_module *module);
void mlir_print_body(const plait_body *body, const print_options *options, arena *scratch, buffer *out);
source_place mlir_locate(const plait_body *body, plait_ref node);
text_span mlir_op_name(const plait_body *body, plait_ref op);
plait_ref mlir_inlined_location(plait_module *module, plait_ref location, plait_ref call);

/* The rest is implemented in mlir/dialects/. */

extern const format_interface mlir_format;

/* The format's `verify`. */
bool mlir_verify(const plait_body *body, arena *scratch, plait_diagnostics *out);

/* The same in two steps, for a module that has just been read. The first prepares a symbol table for the
 * look-ups of all bodies in it, and returns whether its names differ. The second checks the rest. */
bool mlir_index_symbols(worker *self, const plait_body *table);
bool mlir_verify_ops(const plait_body *body, arena *scratch, plait_diagnostics *out);

/* Here and below, NULL stands for the built-in table. */
const plait_op_description *mlir_descriptions(const mlir_dialects *dialects, uint32_t *count);

/* By full name. MLIR_CODE_OPAQUE if there is no such op. */
uint16_t mlir_find_op(const mlir_dialects *dialects, text_span name);

/* Whether the table has any op of this dialect, which then needs no --allow-unregistered-dialect. */
bool mlir_knows_dialect(const mlir_dialects *dialects, text_span dialect);

/* In a pattern, this takes the op's next operand. */
enum {
    MLIR_NEXT_OPERAND = 1
};

/* In a pattern, an edge to the next successor, which passes it the next `count` operands. If the op has no
 * meaning the count is 0 and the successor's arguments are not checked. */
static inline plait_ref mlir_next_successor(uint32_t count)
{
    return ref_make(REF_EDGE, count);
}

/* What an op becomes in the IR. */
typedef struct {
    uint16_t code; /* may differ from the form's, but not in being isolated */
    uint16_t flags;
    plait_ref attributes; /* from mlir_op_attributes */
    uint32_t pattern_count;
    /* The IR's operands: the two placeholders above, which must use up all operands and successors, and
     * entities or literals, which are copied. NULL for every operand and then every successor. */
    const plait_ref *pattern;
} mlir_lowered_op;

/* Called for opaque ops too, with `lowered` zeroed. It may not look at `operands`, `successors` or `regions`,
 * only at their counts. Returns NULL, or a message to follow "'NAME' op ", which may be in `scratch`. */
const char *mlir_lower_op(plait_module *module, const mlir_op *form, arena *scratch,
                          mlir_lowered_op *lowered);

/* The way back: sets `code`, `name`, `properties` and `attributes` in a view whose other fields are filled
 * and whose `code` is the node's. `attributes` replaces the node's own. The result may depend only on that,
 * on the node's code and flags, on its operands that are not values, and on the counts and types in the view.
 */
void mlir_raise_op(plait_ref attributes, arena *scratch, mlir_op *view);

/* Sees a dialect's type or attribute before it is interned, and may canonicalize its text or give it a
 * neutral kind and extent. The key already makes `!llvm.ptr` a TYPE_POINTER. Returns NULL, or a whole
 * message. */
const char *mlir_refine_dialect_entity(plait_module *module, arena *scratch, entity_key *key);

bool mlir_has_custom_syntax(uint16_t code);

/* False for the rare op of such a code that mlir-opt could not read back. For a branch the answer also
 * depends on which values it passes. */
bool mlir_fits_custom_syntax(const plait_body *body, plait_ref op);

/* The dialect whose prefix may be left out directly inside this op's regions; "" for none. NULL if the op
 * says nothing, as with an opaque one. */
const char *mlir_default_dialect(uint16_t code);

/* Parses all that follows the op's name, up to its `loc(...)`, into a form that is zero but for `code`. */
bool mlir_parse_custom(mlir_parser *parser, mlir_op *form);

/* Prints the same, beginning with any space. For an op without regions the text, apart from the names of
 * operands and successors, may depend only on what mlir_raise_op may depend on. */
void mlir_print_custom(mlir_printer *printer, const mlir_op *view);

/* Whether a result starts a group with a name of its own, such as "c0_i32", which is then appended. Asked
 * about result 0 of every op, and about the others only if that one is named. */
bool mlir_result_name(const plait_body *body, plait_ref op, uint32_t result, buffer *name);
