/* What the files of the reader share. As in mlir/syntax.h, a function that fails has reported an error and
 * returns false or none. A parser that has failed is used no more, so nothing is unwound but memory. */
#pragma once

#include "ir/build.h"
#include "mlir/module_data.h"
#include "mlir/reader/lexer.h"
#include "mlir/reader/scan.h"
#include "mlir/syntax.h"
#include "support/arena_printf.h"

/* From names to the module's aliases. Slots hold an index plus 1; the join after filling publishes them. */
typedef struct {
    _Atomic uint32_t *slots;
    uint32_t mask;
    _Atomic bool has_duplicates; /* publishes nothing */
} alias_index;

typedef enum {
    COMMON_I1,
    COMMON_I8,
    COMMON_I16,
    COMMON_I32,
    COMMON_I64,
    COMMON_F32,
    COMMON_F64,
    COMMON_INDEX,
    COMMON_TYPE_COUNT
} common_type;

/* One reading of one source, shared by all its parsers. */
typedef struct {
    plait_module *module;
    const mlir_read_options *options;
    source_outline outline;
    alias_index aliases;
    plait_ref common_types[COMMON_TYPE_COUNT];
    intern_table memo;
    per_thread threads; /* of reader_thread */

    /* Set when the index may have missed a definition. It publishes nothing. */
    _Atomic bool misses_aliases;
} source_reader;

typedef struct {
    uint64_t id;
    plait_ref attribute;
    uint32_t offset;
} distinct_use;

typedef VECTOR(distinct_use) distinct_use_vector;

/* What a piece of text took from outside itself. */
typedef struct {
    uint32_t latest_alias; /* the offset of the last definition that it needs */
    uint32_t expansion;    /* see mlir_alias */
} text_needs;

/* A piece of the source, and what it stood for: a type or an attribute, or a dictionary's entry. */
typedef struct {
    uint32_t offset;
    uint32_t length;
    text_needs needs;
    mlir_entry meaning;
} recent_text;

enum {
    RECENT_TEXTS = 512
};

/* What one thread keeps until the reading ends. */
typedef struct {
    distinct_use_vector distinct_uses;
    size_t memo_size;
    recent_text recent_texts[RECENT_TEXTS]; /* by how they start */
} reader_thread;

/* A name for some results, an argument or a block. */
typedef struct {
    uint64_t key;
    uint32_t offset; /* of the name */
    uint32_t next;   /* in the same bucket, always an earlier one */
    uint32_t value;  /* the first value, or the block */
    uint32_t count;  /* of values */
} name_binding;

/* A use of a value whose definition has not been seen. */
typedef struct {
    uint32_t offset;
    uint32_t number; /* of the result */
    uint32_t next;   /* with the same key, plus 1 */
    plait_ref type;
    plait_ref value; /* none until it is defined */
} forward_use;

/* An edge's values wait for the end of the region, when its target has its arguments. */
typedef struct {
    plait_ref edge;
    uint32_t offset;    /* of its op */
    uint32_t successor; /* which of its op's */
    uint32_t first;     /* in `edge_values`, which holds each value and then its type */
    uint32_t count;
} pending_edge;

/* The body being filled, and where its part of each of the parser's stacks begins. */
typedef struct {
    plait_body *body;
    uint32_t first_binding;
    uint32_t first_forward;
    uint32_t unresolved;
    hash_map forward_by_key; /* the latest forward_use, plus 1 */
} body_scope;

typedef struct {
    plait_region region;
    plait_block block; /* the one being filled */
    uint32_t first_binding;
    uint32_t first_edge;
    uint32_t first_edge_value;
    uint32_t undefined_blocks;
    const char *start;
    size_t passed_values; /* one for each edge and each argument of its target */
} region_scope;

/* An op that is being parsed. */
typedef struct {
    const char *position;
    const char *custom_name; /* NULL in generic syntax */
    uint32_t traits;
    plait_body *own_body;    /* an isolated op's, once it has a region */
    u32_vector implicit_ops; /* terminators that the syntax left out, which share its location */
} op_frame;

struct mlir_parser {
    const char *at;
    const char *text;
    const char *end;
    plait_module *module;
    source_reader *reader;
    reader_thread *thread;
    worker *self;
    arena *scratch;
    plait_diagnostics
        *out; /* NULL while parsing ahead, where a failure only means that the text is read again */

    op_frame *op;
    const char *default_dialect;
    body_scope scope;
    region_scope region;
    uint32_t region_depth; /* which is also how many braces are open */
    uint32_t entity_depth;
    uint32_t forks_left;    /* how many more levels of regions may be shared out */
    uint32_t alias_descent; /* how much deeper undecoded aliases may be followed */
    uint32_t defining;      /* where the value of the alias being decoded starts, or 0 */
    uint32_t next_alias;    /* the likely next definition */
    text_span last_name;    /* of a location, with `last_string` */
    plait_ref last_string;
    text_needs needs;
    const char *undefined_location; /* the first use of a location alias that is nowhere defined */

    VECTOR(name_binding) bindings; /* entry 0 is a blank */
    u32_vector buckets;
    VECTOR(forward_use) forwards;
    VECTOR(pending_edge) edges;
    u32_vector edge_values;
};

/* read.c */

mlir_parser parser_create(worker *self, source_reader *reader, plait_diagnostics *out);
void parser_destroy(mlir_parser *parser);

/* verify.c */

bool verify_bodies(worker *self, const plait_body *body, plait_diagnostics *out);

/* lexer.c */

static inline uint32_t offset_of(const mlir_parser *parser, const char *position)
{
    return (uint32_t)(position - parser->text);
}

static inline plait_ref location_at(const mlir_parser *parser, const char *position)
{
    return ref_make(REF_IMMEDIATE, offset_of(parser, position));
}

static inline bool at_end(const mlir_parser *parser)
{
    return parser->at == parser->end;
}

static inline void advance_to(mlir_parser *parser, const char *position)
{
    parser->at = skip_trivia(position);
}

static inline bool accept_char(mlir_parser *parser, char punctuation)
{
    if (*parser->at != punctuation)
        return false;
    advance_to(parser, parser->at + 1);
    return true;
}

/* These three return false. */
PRINTF_LIKE(3, 4) bool syntax_error(mlir_parser *parser, const char *position, const char *format, ...);
bool syntax_note(mlir_parser *parser, const char *position, const char *message);
bool expected(mlir_parser *parser, const char *what);

static inline bool expect_char(mlir_parser *parser, char punctuation, const char *what)
{
    return accept_char(parser, punctuation) || expected(parser, what);
}

/* Counts one more level of `entity_depth`, which the caller takes off again. */
bool enter_nesting(mlir_parser *parser);

/* At a quote. The text is unescaped, in the source or in scratch memory. */
bool parse_quoted(mlir_parser *parser, text_span *text);

/* A bare identifier or a string. */
bool parse_name(mlir_parser *parser, text_span *name, const char *what);

/* At an `@`. */
bool parse_symbol_text(mlir_parser *parser, text_span *name);

/* numbers.c */

typedef struct {
    text_span digits; /* without the sign */
    bool is_negative;
    bool is_float;
} number_token;

bool parse_number(mlir_parser *parser, number_token *number);

/* Decimal digits alone. False, with no error, if there are none or too many. */
bool accept_decimal(mlir_parser *parser, uint64_t *value);

/* The same, but hexadecimal too. */
bool accept_unsigned(mlir_parser *parser, uint64_t *value);

/* Writes mlir_element_size bytes for an integer, index or float type. */
bool encode_number(mlir_parser *parser, const number_token *number, plait_ref type, void *bytes);

/* types.c, attributes.c, elements.c, affine.c, locations.c, dialect_entities.c. A function named for a
 * keyword is called after it, and `type` is as for mlir_parse_attribute. */

void make_common_types(source_reader *reader);

/* `(inputs) -> results`, into vectors in scratch memory. */
bool parse_signature(mlir_parser *parser, u32_vector *inputs, u32_vector *results);

plait_ref parse_dense(mlir_parser *parser, plait_ref type);
plait_ref parse_sparse(mlir_parser *parser, plait_ref type);
plait_ref parse_dense_resource(mlir_parser *parser, plait_ref type);
plait_ref parse_dense_array(mlir_parser *parser, plait_ref type);
plait_ref parse_affine_map(mlir_parser *parser, plait_ref type);
plait_ref parse_affine_set(mlir_parser *parser, plait_ref type);
plait_ref parse_location_attribute(mlir_parser *parser, plait_ref type);
plait_ref resource_handle(plait_module *module, text_span key, plait_ref type);

/* At the end: whether each distinct id has one attribute. */
bool check_distinct_uses(mlir_parser *parser);

/* At a `#` or `!`: an alias, or a dialect's attribute or type. */
plait_ref parse_extended(mlir_parser *parser, plait_ref type);

/* Whether mlir-opt or a description knows it. */
bool dialect_is_registered(const mlir_parser *parser, text_span dialect);

/* Whether things of this dialect may be read at all. */
bool dialect_is_allowed(const mlir_parser *parser, text_span dialect);

/* aliases.c */

/* Indexes and decodes the definitions that the scan found. */
void read_aliases(worker *self, source_reader *reader);

/* NULL if the source has no such definition, before or after. */
mlir_alias *find_alias(const mlir_parser *parser, text_span name);

/* The value of what find_alias gave, if that is defined before `name`, which is in the source. */
plait_ref use_alias(mlir_parser *parser, mlir_alias *alias, text_span name);

/* At the top level, at a `#` or `!`. */
bool parse_alias_definition(mlir_parser *parser);

/* resources.c: at `{-#`. */
bool parse_file_metadata(mlir_parser *parser);

/* memo.c: text that any thread has parsed before. */

/* NULL if this text has not been seen, or needs an alias that comes after the parser's position. */
const void *memo_find(mlir_parser *parser, text_span key, uint32_t hash);

/* Starts on text that may be remembered. Returns what memo_add or memo_drop needs at its end. */
text_needs memo_begin(mlir_parser *parser);
void memo_add(mlir_parser *parser, text_needs outer, text_span key, uint32_t hash, text_span value);
void memo_drop(mlir_parser *parser, text_needs outer);

/* Keeps all text that is being parsed from being remembered. */
static inline void memo_forbid(mlir_parser *parser)
{
    parser->needs.latest_alias = UINT32_MAX;
}

/* Steps over text that this thread met lately, without looking for its end. It must be followed by one of
 * the two `followers`, unless they are NULL. NULL if there is no such text here. */
const mlir_entry *accept_recent_text(mlir_parser *parser, const char *followers);

/* As memo_add, but for accept_recent_text. The text is in the source. */
void add_recent_text(mlir_parser *parser, text_needs outer, text_span text, mlir_entry meaning);

/* Parses a type or an attribute that is exactly this text, unless that has been done before. */
plait_ref parse_once(mlir_parser *parser, text_span text, plait_ref (*parse)(mlir_parser *, text_span));

/* names.c */

/* Both return what the matching `leave` takes. */
body_scope enter_body(mlir_parser *parser, plait_body *body);
region_scope enter_region(mlir_parser *parser, plait_region region);

/* With `is_complete`, these check that every name was defined and put the values in place. They return false
 * without it. */
bool leave_body(mlir_parser *parser, body_scope outer, bool is_complete);
bool leave_region(mlir_parser *parser, region_scope outer, bool is_complete);

/* Before an edge or an argument is added that takes this many more. False, with an error, past the limit. */
bool count_passed_values(mlir_parser *parser, const char *position, uint32_t count);

bool define_values(mlir_parser *parser, text_span name, plait_ref first, uint32_t count);

/* `name` is in the source, where `#N` may follow it. A value that is not defined yet gets a placeholder. */
plait_ref use_value(mlir_parser *parser, text_span name, plait_ref type);

/* The block of this name in the current region, which need not be defined yet. */
plait_block use_block(mlir_parser *parser, text_span name);
plait_block define_block(mlir_parser *parser, text_span name);

/* op_forms.c */

/* At an op's name, with `op` set in the parser. Fills a form that is zero. */
bool parse_op_form(mlir_parser *parser, mlir_op *form);

/* Whether the op's name here leaves out its dialect. */
bool relies_on_default_dialect(const char *position);

/* ops.c and op_shapes.c */

enum {
    LONGEST_SHAPE = 1024,
    MOST_SHAPE_NAMES = 32
};

/* The text of a one-line op with the names of values and blocks cut out. */
typedef struct {
    const char *end; /* the token after it */
    uint32_t hash;
    uint32_t length;
    uint32_t name_count;
    text_span names[MOST_SHAPE_NAMES];
    char key[LONGEST_SHAPE + 4 * LANE_COUNT];
} op_shape;

/* False if the op here cannot be remembered by its line. */
bool read_op_shape(const char *at, op_shape *shape);

/* Appends one op to the current block. */
bool parse_op(mlir_parser *parser);

/* regions.c */

/* The body that the current op's regions go in. */
plait_body *region_body(mlir_parser *parser);

static inline bool at_block_end(const mlir_parser *parser)
{
    return *parser->at == '}' || *parser->at == '^' || *parser->at == '{' || !*parser->at;
}

/* Ops, and at the top level alias definitions, up to a label, a brace or the end. */
bool parse_block_items(mlir_parser *parser);
bool parse_block_item(mlir_parser *parser);

/* runs.c: the same, but with stretches of the text parsed at once on several threads. */
bool parse_block_items_in_runs(mlir_parser *parser);
