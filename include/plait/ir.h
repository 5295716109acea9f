/* Reading and rewriting IR of either format.
 *
 * A module is a tree of bodies. A body holds regions, a region blocks, a block arguments and ops. References
 * to ops, values, edges, blocks and regions mean something only with their body, and last until the pass
 * returns or runs a pipeline on that body. Entities (types, constants, attributes, symbols) belong to the
 * module, never change, and are equal exactly when their references are. Their numbers differ from run to
 * run, so never order anything by them, nor by an address.
 *
 * A pass may read and change its anchor and all that is nested in it. It may also read the ops of the bodies
 * around its anchor, which is where the signatures of its siblings are, but not what is inside those
 * siblings. The functions here report a pass that goes further when isolation is checked. Those that take
 * only a module make or read entities, and any thread may call them at any time. Nothing that is returned
 * here is the caller's to free. */
#ifndef PLAIT_IR_H
#define PLAIT_IR_H

#include "plait/pass.h"

/* Lasts as long as the module. It need not end in a NUL. */
typedef struct {
    const char *bytes;
    size_t length;
} plait_text;

/* Modules and bodies. */

/* "SPIR-V" or "MLIR". */
PLAIT_API const char *plait_module_format(const plait_module *module);
PLAIT_API plait_body *plait_module_root(const plait_module *module);
PLAIT_API plait_module *plait_body_module(const plait_body *body);

/* The body that holds this one's op, and that op. The root's op has a body to itself, which has no parent. */
PLAIT_API plait_body *plait_body_parent(const plait_body *body);
PLAIT_API plait_ref plait_body_op(const plait_body *body);

/* The name of the symbol that the body's op defines. Empty if it has none. */
PLAIT_API plait_text plait_body_name(const plait_body *body);

/* The first block. A declaration has none, or one with no ops. */
PLAIT_API plait_block plait_body_entry(const plait_body *body);

/* Every op and value of the body, and every block, is a number below these, so side tables can be arrays. */
PLAIT_API uint32_t plait_body_value_limit(const plait_body *body);
PLAIT_API uint32_t plait_body_block_limit(const plait_body *body);

/* Walking. Each takes none for the first and gives none after the last. */

/* In program order, an op before the ops in its regions. Nested bodies are not entered. To erase an op, take
 * plait_next_op_outside first. */
PLAIT_API plait_ref plait_next_op(const plait_body *body, plait_ref op);
PLAIT_API plait_ref plait_next_op_outside(const plait_body *body, plait_ref op);

/* The regions of an op that is not isolated or, for no op, of the body's own. */
PLAIT_API plait_region plait_next_region(const plait_body *body, plait_ref op, plait_region region);
PLAIT_API plait_block plait_next_block(const plait_body *body, plait_region region, plait_block block);
PLAIT_API plait_ref plait_next_argument(const plait_body *body, plait_block block, plait_ref argument);
PLAIT_API plait_ref plait_next_op_in_block(const plait_body *body, plait_block block, plait_ref op);

/* Ops. */

PLAIT_API plait_text plait_op_name(const plait_body *body, plait_ref op);

/* Also takes a block argument or a further result, whose meanings say what they are. */
PLAIT_API const plait_op_description *plait_describe(const plait_body *body, plait_ref op);

/* The plait_effect bits of this very op, the ops in its regions apart. */
PLAIT_API uint32_t plait_op_effects(const plait_body *body, plait_ref op);

/* Values, entities, literals and edges, in the order that the op's meaning gives. A block argument's operands
 * are the values that it receives, one for each edge into its block. None past the end. */
PLAIT_API uint32_t plait_operand_count(const plait_body *body, plait_ref op);
PLAIT_API plait_ref plait_operand(const plait_body *body, plait_ref op, uint32_t index);

/* Result i is the reference op + i. */
PLAIT_API uint32_t plait_result_count(const plait_body *body, plait_ref op);

/* Also takes any local value. */
PLAIT_API plait_block plait_op_block(const plait_body *body, plait_ref op);

/* NULL unless the op is isolated. */
PLAIT_API plait_body *plait_op_body(const plait_body *body, plait_ref op);

/* One entity for all its attributes or decorations. */
PLAIT_API plait_ref plait_op_attributes(const plait_body *body, plait_ref op);

/* Blocks and edges. */

PLAIT_API plait_ref plait_block_last_op(const plait_body *body, plait_block block);

/* The op whose region holds the block. None if that is the body's own. */
PLAIT_API plait_ref plait_block_parent_op(const plait_body *body, plait_block block);
PLAIT_API uint32_t plait_block_incoming_count(const plait_body *body, plait_block block);
PLAIT_API plait_ref plait_block_incoming(const plait_body *body, plait_block block, uint32_t index);
PLAIT_API plait_block plait_edge_source(const plait_body *body, plait_ref edge);
PLAIT_API plait_block plait_edge_target(const plait_body *body, plait_ref edge);

/* Values. */

typedef enum {
    PLAIT_REF_NONE,
    PLAIT_REF_LOCAL, /* an op, a result or a block argument */
    PLAIT_REF_EDGE,
    PLAIT_REF_LITERAL,
    PLAIT_REF_TYPE,
    PLAIT_REF_CONSTANT,
    PLAIT_REF_SYMBOL,
    PLAIT_REF_OTHER
} plait_ref_kind;

PLAIT_API plait_ref_kind plait_kind_of(const plait_module *module, plait_ref ref);

/* Takes any reference. None for what is not a value. */
PLAIT_API plait_ref plait_value_type(const plait_body *body, plait_ref value);

/* The op or block argument that defines a local value. */
PLAIT_API plait_ref plait_value_definition(const plait_body *body, plait_ref value);

/* Zero-initialized is before the first use. */
typedef struct {
    plait_ref user; /* an op or a block argument */
    uint32_t index; /* among its operands */
    uint32_t cursor;
} plait_use;

/* Steps to the next use of a local value. Uses come in no particular order, and only a pass that may change
 * the body may ask. */
PLAIT_API bool plait_next_use(plait_body *body, plait_ref value, plait_use *use);

/* Whether anything but debug information uses a result of the op. Likewise. */
PLAIT_API bool plait_op_is_used(plait_body *body, plait_ref op);

/* Whether the op, its regions apart, may go when it is not used. */
PLAIT_API bool plait_op_is_removable(const plait_body *body, plait_ref op);

/* Types, constants and literals. */

typedef enum {
    PLAIT_TYPE_OTHER,
    PLAIT_TYPE_VOID,
    PLAIT_TYPE_INTEGER, /* extent: bits; a boolean has one */
    PLAIT_TYPE_FLOAT,   /* extent: bits */
    PLAIT_TYPE_VECTOR,  /* part 0: the element. extent: lanes */
    PLAIT_TYPE_ARRAY,   /* part 0: the element. extent: the length, or 0 */
    PLAIT_TYPE_STRUCT,  /* parts: the members. extent: how many */
    PLAIT_TYPE_POINTER, /* part 0, if there is one: the pointee. extent: the address space */
    PLAIT_TYPE_FUNCTION /* parts: the parameters, then the results. extent: how many parameters */
} plait_type_kind;

PLAIT_API plait_type_kind plait_type_kind_of(const plait_module *module, plait_ref type);
PLAIT_API uint32_t plait_type_extent(const plait_module *module, plait_ref type);

/* What an entity is made of: a type's parts, a composite constant's elements. None past the end. */
PLAIT_API plait_ref plait_entity_part(const plait_module *module, plait_ref whole, uint32_t index);

/* The constant entity that a value holds. None if it is not known. */
PLAIT_API plait_ref plait_value_constant(const plait_body *body, plait_ref value);

/* The bits of a constant scalar, or of a constant vector with the same in every lane. */
PLAIT_API bool plait_value_bits(const plait_body *body, plait_ref value, uint64_t *bits);

/* A constant entity with these bits in every lane of a scalar or vector type. None if there is none. */
PLAIT_API plait_ref plait_make_constant(plait_module *module, plait_ref type, uint64_t bits);

PLAIT_API plait_ref plait_make_literal(plait_module *module, int64_t value);
PLAIT_API int64_t plait_literal_value(const plait_module *module, plait_ref literal);

/* MLIR's attributes by name. SPIR-V has none, and none can be set. */

/* A property or a discardable attribute in what plait_op_attributes gave. None if it is missing. */
PLAIT_API plait_ref plait_find_attribute(const plait_module *module, plait_ref attributes, const char *name);

/* The same attributes with one set, or removed if `value` is none. A constant or a symbol will do. */
PLAIT_API plait_ref plait_with_attribute(plait_module *module, plait_ref attributes, const char *name,
                                         plait_ref value);

PLAIT_API plait_ref plait_make_string(plait_module *module, const char *text);
PLAIT_API plait_text plait_string_value(const plait_module *module, plait_ref string);

/* Symbols. */

/* The entity by which others refer to a function or a global. None if the op defines none. */
PLAIT_API plait_ref plait_op_symbol(const plait_body *body, plait_ref op);

/* Finds a symbol's definition, as seen from the pass's anchor, in constant time. Returns the body that holds
 * the op and sets `*op`, or returns NULL. */
PLAIT_API plait_body *plait_find_symbol(plait_pass_state *state, plait_ref symbol, plait_ref *op);

/* Rewriting. */

/* A rewriter for the anchor or for a body nested in it, which then counts as changed. It lasts until the pass
 * returns. For any other body, or NULL, the pass fails, and the rewriter does nothing. */
PLAIT_API plait_rewriter *plait_edit(plait_pass_state *state, plait_body *body);

/* Where new ops go. The first two also give them the op's location. */
PLAIT_API void plait_insert_before(plait_rewriter *rewriter, plait_ref op);
PLAIT_API void plait_insert_after(plait_rewriter *rewriter, plait_ref op);
PLAIT_API void plait_insert_at_end(plait_rewriter *rewriter, plait_block block);

/* A new op with this meaning, in the dialect that suits `like`, an op of the same body. An address comes
 * before a value. None if the format cannot express it; a call, for one, takes plait_create_op. */
PLAIT_API plait_ref plait_build(plait_rewriter *rewriter, plait_ref like, plait_meaning meaning,
                                plait_ref type, const plait_ref *operands, uint32_t count);

/* A value that holds a constant entity: a new op in MLIR, the entity itself in SPIR-V. */
PLAIT_API plait_ref plait_build_constant(plait_rewriter *rewriter, plait_ref like, plait_ref constant);

/* An op, spelled out. */
typedef struct {
    const plait_op_description *description;
    plait_ref attributes;
    const plait_ref *operands;
    uint32_t operand_count;
    const plait_ref *result_types;
    uint32_t result_count;
    bool is_volatile; /* its access to memory is volatile or atomic, so no pass may drop or reorder it */
} plait_op_spec;

/* By full name, such as "arith.addi" or "OpIAdd". NULL if the module's format has no such op. */
PLAIT_API const plait_op_description *plait_find_op(const plait_module *module, const char *name);

/* An isolated op gets a body with one empty block; any other has no regions until plait_add_region. */
PLAIT_API plait_ref plait_create_op(plait_rewriter *rewriter, const plait_op_spec *spec);

/* Copies an op of the same body that is not isolated, with its regions. */
PLAIT_API plait_ref plait_copy_op(plait_rewriter *rewriter, plait_ref op);

/* Moves an op to where new ops go. */
PLAIT_API void plait_move_op(plait_rewriter *rewriter, plait_ref op);

/* Erases an op and all in it. What still uses it must be gone before the pass returns. */
PLAIT_API void plait_erase_op(plait_rewriter *rewriter, plait_ref op);

/* Also sets what an edge passes to a block argument: the index is then the edge's among the incoming. */
PLAIT_API void plait_set_operand(plait_rewriter *rewriter, plait_ref op, uint32_t index, plait_ref value);
PLAIT_API void plait_replace_uses(plait_rewriter *rewriter, plait_ref value, plait_ref replacement);

/* For no op, those of the body's own op. Its siblings see them once all have finished the current list. */
PLAIT_API void plait_set_attributes(plait_rewriter *rewriter, plait_ref op, plait_ref attributes);

/* The attributes of the body's own op, with what its passes have set so far. */
PLAIT_API plait_ref plait_body_attributes(const plait_body *body);

/* Gives an op that is not isolated one more region, and returns its empty first block. */
PLAIT_API plait_block plait_add_region(plait_rewriter *rewriter, plait_ref op);
PLAIT_API plait_block plait_add_block(plait_rewriter *rewriter, plait_block after);
PLAIT_API plait_ref plait_add_argument(plait_rewriter *rewriter, plait_block block, plait_ref type);

/* An edge into the block, to be an operand of a new terminator, that passes one value to each argument. */
PLAIT_API plait_ref plait_make_edge(plait_rewriter *rewriter, plait_block target, const plait_ref *values);

/* Siblings: new functions and globals beside the anchor, for a pass that has `adds_siblings`. They join the
 * module right after the anchor, once all its siblings have finished the current list. */

typedef struct {
    plait_ref symbol; /* usable at once; none if the pass may not add one, which fails it */
    plait_body *body; /* for plait_edit; NULL unless the op is isolated */
} plait_sibling;

/* `spec` is a symbol op with no local operands. Its name is `stem` and a suffix that makes it unique, the
 * same for every number of threads. */
PLAIT_API plait_sibling plait_add_sibling(plait_pass_state *state, const plait_op_spec *spec,
                                          const char *stem);

/* The same for a copy of the anchor as it is now. */
PLAIT_API plait_sibling plait_add_sibling_copy(plait_pass_state *state, const char *stem);

#endif
