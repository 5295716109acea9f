/* What format-neutral code asks of a module's format. Any thread may call any hook at any time, on a body
 * that it may read; a hook that takes a rewriter builds at its insertion point. A hook that makes something
 * returns none, having changed nothing, when the format cannot express it in this module. */
#pragma once

#include "ir/diagnostics.h"
#include "ir/rewriter.h"
#include "support/buffer.h"

typedef struct {
    plait_ref symbol;  /* the ENTITY_SYMBOL by which ops in the same scope refer to it */
    text_span name;    /* for people; may be empty and need not be unique */
    bool is_root;      /* visible from outside, so it stays even if nothing uses it */
    bool never_inline; /* also set when the linker may replace the definition */
    bool always_inline;
} symbol_definition;

/* What may be done with one floating-point op. */
enum {
    FLOAT_FOLD = 1 << 0,           /* evaluate it exactly, rounding to nearest even, denormals kept */
    FLOAT_APPROXIMATE = 1 << 1,    /* evaluate sin, exp and their like with the host's library */
    FLOAT_NO_NAN = 1 << 2,         /* assume no NaN */
    FLOAT_NO_INFINITY = 1 << 3,    /* assume no infinity */
    FLOAT_NO_SIGNED_ZERO = 1 << 4, /* ignore the sign of zero */
    FLOAT_REASSOCIATE = 1 << 5,
    FLOAT_RECIPROCAL = 1 << 6
};

/* Who can change the memory behind a pointer. */
typedef enum {
    MEMORY_UNKNOWN,    /* may be any of the others */
    MEMORY_FUNCTION,   /* a function's own storage */
    MEMORY_INVOCATION, /* global, but only this invocation touches it and nothing reads it afterwards */
    MEMORY_CONSTANT,   /* nobody, while this invocation runs */
    MEMORY_SHARED      /* other invocations or the host; it is ordered by ops with unknown effects */
} memory_class;

typedef struct {
    bool generic;    /* no custom syntax */
    bool debug_info; /* with locations */
} print_options;

struct entity_remap;
struct output_sink;
struct worker;

struct format_interface {
    const char *name;
    const char *text_extension; /* of a file that holds what `print` makes */
    const char *comment_marker; /* starts a comment that runs to the end of the line */
    bool has_resource_section;  /* its text may end in a {-# #-} section */

    /* Constants are entities used directly as operands, not the results of ops. */
    bool constants_are_operands;
    /* Edges from one block to the same successor must pass the same values. */
    bool edges_share_values;
    /* A value may be poison, which is worse than undefined: it spreads through every op but a select. */
    bool has_poison;
    /* Integer types have a signedness, which most arithmetic lets differ between operands and result. */
    bool mixes_signs;
    /* Pointers say what they point to, and aggregates without decorations follow analysis/layout.h. */
    bool has_typed_memory;
    /* An op that has no meaning and only allocates does so on the stack. */
    bool allocates_on_stack;
    /* A function without a body keeps its parameters in a block with no ops. */
    bool declares_with_block;
    /* A debug marker may name a value whose definition does not dominate it. */
    bool markers_look_ahead;
    /* The address of a DEBUG_DECLARE must be a LOCAL or a parameter. */
    bool markers_need_variable;

    /* Frees `format_data`. */
    void (*destroy)(plait_module *module);

    /* Checks one body, and not those nested in it, for all that passes and the writer rely on. */
    bool (*verify)(const plait_body *body, arena *scratch, plait_diagnostics *out);

    /* Appends the body's anchor and all in it as text, reading no sibling's body. */
    void (*print)(const plait_body *body, const print_options *options, arena *scratch, buffer *out);

    /* Writes the module as text that reads back, where `print` on its root does not. Otherwise NULL. */
    void (*write_text)(struct worker *self, const plait_module *module, const print_options *options,
                       struct output_sink *sink);

    source_place (*locate)(const plait_body *body, plait_ref node);

    /* The description's name, or an opaque op's own. */
    text_span (*op_name)(const plait_body *body, plait_ref op);

    /* For an op with PLAIT_TRAIT_SYMBOL. `symbol` is none if this one has no name. */
    symbol_definition (*symbol)(const plait_body *body, plait_ref op);

    /* Changes the state of a symbol op so that it defines a new symbol with this name, and returns the
     * symbol. It may point the operands at the module's memory. */
    plait_ref (*name_symbol)(plait_module *module, op_state *state, text_span name);

    /* A boolean or unsigned integer type. Needed only where control flow can be structured. */
    plait_ref (*integer_type)(plait_module *module, uint32_t width);

    /* Constant entities. */
    plait_ref (*scalar_constant)(plait_module *module, plait_ref type, uint64_t bits);
    plait_ref (*composite_constant)(plait_module *module, plait_ref type, const plait_ref *elements,
                                    uint32_t count);
    plait_ref (*undef_constant)(plait_module *module, plait_ref type);
    plait_ref (*zero_constant)(plait_module *module,
                               plait_ref type); /* of an aggregate or pointer; may be NULL */

    /* For ir/remap.h; either may be NULL. The first sees the key of an entity whose parts have changed, and
     * either corrects what follows from them and returns none, or returns the entity to use. The second
     * rewrites the entities in `format_data`. */
    plait_ref (*rebuild_entity)(plait_module *module, const entity *old, entity_key *key);
    void (*remap_tables)(plait_module *module, const struct entity_remap *remap);

    /* A value that holds the constant: the entity itself, or a new op in the dialect that suits `like`, an op
     * or block argument of this body. */
    plait_ref (*materialize)(plait_rewriter *rewriter, plait_ref like, plait_ref constant);

    /* A new op with this meaning and these operands, in the dialect that suits `like`. It makes no promise
     * that `like` made (wrap flags), and keeps every restriction that `like` had (NoContraction). Operands
     * are in the order that plait_meaning gives, with an address before a value, and a value before the
     * composite that it goes into. When none is returned, edges among the operands are still the caller's. A
     * LOCAL takes no operands and `type` is what it is to hold; the chains take the type that they point to.
     */
    plait_ref (*build)(plait_rewriter *rewriter, plait_ref like, plait_meaning meaning, plait_ref type,
                       const plait_ref *operands, uint32_t count);

    /* Whether `build` can make this meaning beside `like`, with a result of this type. For SELECT, with a
     * scalar condition; for ARGUMENT, whether a block argument may have the type. */
    bool (*can_build)(const plait_body *body, plait_ref like, plait_meaning meaning, plait_ref type);

    /* Applies a simplification that is particular to the op's dialect, and returns whether it changed
     * anything. The insertion point is before the op. It must make progress, not undo another rule. About an
     * op that has a meaning and no regions, it is asked again only when the operands or their definitions
     * have changed. May be NULL. */
    bool (*simplify)(plait_rewriter *rewriter, plait_ref op);

    /* The type of the one value that a LOCAL holds; none if it holds several or must stay in memory. */
    plait_ref (*local_type)(const plait_body *body, plait_ref local);

    /* Adds a DEBUG_VALUE saying that the variable of a DEBUG_DECLARE now holds `value`. */
    void (*describe_value)(plait_rewriter *rewriter, plait_ref declare, plait_ref value);

    /* The same for only the part that an INSERT writes, which stays known if the INSERT goes. May be NULL. */
    void (*describe_insertion)(plait_rewriter *rewriter, plait_ref declare, plait_ref insertion);

    /* The location of an op after its function was inlined at a call with location `call`. */
    plait_ref (*inlined_location)(plait_module *module, plait_ref location, plait_ref call);

    /* An op's attributes without what held only within its old function. May be NULL. */
    plait_ref (*inlined_attributes)(plait_module *module, plait_ref attributes);

    uint32_t (*float_rules)(const plait_body *body, plait_ref op);

    /* `root` is a pointer as far back as it can be traced: a symbol, a LOCAL, or anything else. */
    memory_class (*memory_class_of)(const plait_body *body, plait_ref root);

    /* The hooks from here to `known_effects` may be NULL. */

    /* The bytes in a pointer, if memory is laid out as in C; 0 if no pointer can be given another type. */
    uint32_t (*pointer_size)(const plait_module *module);

    /* How many bytes a VIEW, or the indices of an indexed access, add to the base. False if not constant. */
    bool (*constant_offset)(const plait_body *body, plait_ref op, int64_t *bytes);

    /* The entity that the global defined by an op holds at first; none if that is undefined or not known. */
    plait_ref (*initial_contents)(const plait_body *table, plait_ref op);

    /* Whether the function is an entry point that no function may call. */
    bool (*runs_once)(const plait_body *body);

    /* Adds a DEBUG_DECLARE saying that the part at `path` of another's variable lives in `local`. */
    void (*declare_part)(plait_rewriter *rewriter, plait_ref declare, plait_ref local, const uint32_t *path,
                         uint32_t depth);

    /* What a function without a body does to the memory that its callers can see, by its name and attributes.
     * PLAIT_EFFECT_ALLOCATE says that it returns fresh storage. */
    uint32_t (*known_effects)(const plait_body *body, plait_ref function);

    /* Whether control flow must stay structured, as in a shader. */
    bool (*is_structured)(const plait_module *module);

    /* Whether invocations must reconverge exactly where the source says, which limits merging blocks: the
     * function asks for maximal reconvergence. NULL if the format has no such thing. */
    bool (*reconverges_maximally)(const plait_body *body);
};
