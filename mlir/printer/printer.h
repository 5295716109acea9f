/* What the files of the printer share. */
#pragma once

#include "mlir/module_data.h"
#include "mlir/syntax.h"

typedef struct module_writer module_writer;

/* survey.c: what must be known of the whole module before any of it is printed. */

/* Numbers for `%0`, `%arg0` and `%name_0`. */
typedef struct {
    uint32_t value;
    uint32_t argument;
    uint32_t conflict;
} name_counters;

enum {
    /* What an op with bulky attributes adds to a weight. */
    BULK_WEIGHT = 1024
};

typedef struct body_survey body_survey;

/* Each figure includes the nested bodies. */
struct body_survey {
    uint32_t weight;
    uint32_t value_names; /* in generic form */
    uint32_t argument_names;
    uint32_t use_count;
    bool has_bulk;         /* its own ops have attributes that are MLIR_IS_BULKY */
    bool makes_up_aliases; /* its own text has names that only the alias plan knows */
    /* In order: entities that have aliases or resources, the same under REF_EDGE if they are only an op's
     * location, and child indices for the uses in those bodies. */
    const plait_ref *uses;
    body_survey *children; /* by child index */
};

void survey_body(worker *self, module_writer *writer, const plait_body *body, body_survey *survey);

/* aliases.c */

typedef enum {
    FAMILY_NONE,
    FAMILY_TUPLE,
    FAMILY_SOURCE, /* an MLIR_ALIAS */
    FAMILY_DISTINCT,
    FAMILY_LOCATION,
    FAMILY_MAP,
    FAMILY_SET,
    FAMILY_COUNT
} alias_family;

typedef struct {
    plait_ref entity;
    plait_ref namesake; /* an MLIR_ALIAS that lends its name, or none */
    uint32_t depth;
    uint32_t number;
    uint8_t family;
    bool is_early; /* needed before the module, not only by ops' locations */
} alias_node;

typedef struct {
    VECTOR(alias_node) nodes; /* in order of first use */
    u32_vector node_of;       /* by entity index, plus 1 */
    u32_vector definitions;   /* nodes, each after those that it uses */
    uint32_t early_count;
    hash_map used_resources; /* by key, as an MLIR_STRING */
} alias_plan;

alias_family family_of(const entity *value);

/* The source's alias that this is printed by, or NULL. */
mlir_alias *kept_alias(const plait_module *module, const entity *value);

static inline bool may_need_aliases(const plait_module *module, const entity *value)
{
    return value->flags & MLIR_HAS_ALIASES || module_data(module)->has_large_aliases;
}

alias_plan plan_aliases(const plait_module *module, const body_survey *survey, arena *memory);

/* False, with nothing printed, if it has no alias. */
bool print_alias(mlir_printer *printer, const entity *value);

void print_alias_definitions(mlir_printer *printer, uint32_t begin, uint32_t end);
void print_resources(mlir_printer *printer);

/* names.c */

enum {
    SHORT_NAME = 15
};

/* With its `%`. A longer name is held as the bytes of a pointer to a C string, with a length of 0. */
typedef struct {
    char text[SHORT_NAME];
    uint8_t length;
} value_name;

typedef struct body_names body_names;

struct body_names {
    const plait_body *body;
    const body_names *outer;
    const body_survey *survey; /* NULL in a dump */
    value_name *values;        /* by node */
    uint32_t *groups; /* by node: how many results share the name that starts here; NULL if always 1 */
    uint32_t *blocks; /* each block's place in its region */
    name_counters *region_ends;  /* by region */
    name_counters *child_starts; /* by child index, if the numbers run on through the module */
    hash_index taken;            /* nodes with names that are not numbers */
};

/* Names everything in a body as mlir-opt would. `outer` may be NULL. */
body_names *name_body(const mlir_printer *printer, const plait_body *body, const body_names *outer,
                      arena *memory);

void append_long_name(buffer *out, const value_name *name);

static inline void append_value_name(buffer *out, const value_name *name)
{
    if (UNLIKELY(!name->length)) {
        append_long_name(out, name);
        return;
    }
    memcpy(buffer_reserve(out, sizeof *name), name, sizeof *name);
    out->size += name->length;
}

/* The printer. */

typedef struct template_recorder template_recorder;
typedef struct piece_planner piece_planner;

/* One writing of one module, shared by all its printers. */
struct module_writer {
    const plait_module *module;
    print_options options;
    body_survey survey;
    alias_plan aliases;
    intern_table templates;
    per_thread threads; /* of writer_thread */
};

enum {
    RECENT_ENTITIES = 512,
    RECENT_ENTRIES = 128,
    LONGEST_RECENT_ENTRY = 244
};

/* An entity that the survey looked into lately. */
typedef struct {
    plait_ref entity;
    const body_survey *listed_in; /* NULL if it led to no use */
} recent_entity;

/* A dictionary's entry that was printed lately. */
typedef struct {
    mlir_entry entry;
    uint32_t length;
    char text[LONGEST_RECENT_ENTRY];
} recent_entry;

/* What one thread keeps until the writing ends. */
typedef struct {
    arena memory; /* never restored to a mark */
    size_t template_size;
    recent_entity entities[RECENT_ENTITIES];
    recent_entry entries[RECENT_ENTRIES];
} writer_thread;

static inline writer_thread *writer_thread_of(module_writer *writer)
{
    return per_thread_get(&writer->threads, sizeof(writer_thread));
}

struct mlir_printer {
    buffer *out;
    arena *scratch;
    buffer *name_text; /* room in which names are put together */
    const plait_module *module;
    print_options options;
    module_writer *writer; /* NULL for a dump or a message, where no alias is made up */
    writer_thread *thread; /* likewise */

    const body_names *names;        /* of the body that the op is in */
    const body_names *region_names; /* of the body that its regions are in */
    const char *default_dialect;    /* where the op is */
    const char *region_dialect;     /* in its regions */
    uint32_t indentation;

    /* Where there is no alias plan to bound them, entities are cut short. */
    uint32_t entity_depth;
    size_t size_limit; /* of `out`; 0 for none. With a limit, no alias is printed. */
    bool is_cut_short;

    template_recorder *recorder; /* while an op's text is to be remembered */
    piece_planner *planner;      /* while ops are shared out, not printed */
};

static inline void put(mlir_printer *printer, const char *text)
{
    buffer_append_string(printer->out, text);
}

static inline void print_indentation(mlir_printer *printer)
{
    enum {
        STEP = 16
    };
    char *to = buffer_reserve(printer->out, (size_t)printer->indentation + STEP);
    for (uint32_t done = 0; done < printer->indentation; done += STEP)
        memset(to + done, ' ', STEP);
    printer->out->size += printer->indentation;
}

/* Counts one more level, which the caller takes off again. False if what is there must be left out. */
static inline bool enter_entity(mlir_printer *printer)
{
    bool fits = ++printer->entity_depth < MLIR_NESTING_LIMIT &&
                (!printer->size_limit || printer->out->size < printer->size_limit);
    printer->is_cut_short |= !fits;
    return fits;
}

/* entities.c */

/* Not by its alias, though its parts may be. */
void print_in_full(mlir_printer *printer, const entity *value);

void print_quoted(buffer *out, text_span text);

/* Bare if it is an identifier. */
void print_name(buffer *out, text_span name);

/* locations.c */

/* `loc(...)`, for an entity, an offset or none. */
void print_location(mlir_printer *printer, plait_ref location, bool by_alias);

/* What is between those parentheses, not by its alias. */
void print_location_body(mlir_printer *printer, const entity *location);

/* elements.c */

/* An integer or a float from mlir_element_size bytes. False if a float took hexadecimal. */
bool print_scalar(mlir_printer *printer, const entity *type, const char *bytes);

void print_dense(mlir_printer *printer, const entity *dense);
void print_sparse(mlir_printer *printer, const entity *sparse);
void print_dense_array(mlir_printer *printer, const entity *array);

/* ops.c */

/* Each on its own lines, from `first` up to `end`, which may be none. */
void print_ops(mlir_printer *printer, plait_ref first, plait_ref end);

/* The same for blocks, with their labels. */
void print_blocks(mlir_printer *printer, plait_block first, plait_block end);

/* All between an op's results and its location. */
void print_op_text(mlir_printer *printer, plait_ref op);

/* The op that owns the body, with all in it. The names go in `memory`. */
void print_anchor(mlir_printer *printer, const plait_body *body, arena *memory);

void print_block_name(mlir_printer *printer, plait_block block);

/* templates.c */

/* The same as print_op_text, for an op without regions. */
void print_op_from_template(mlir_printer *printer, plait_ref op);

typedef enum {
    HOLE_END,
    HOLE_VALUE,
    HOLE_BLOCK,
    HOLE_INDENTATION
} hole_kind;

/* Tells the recorder that the output from `start` on is particular to this op. */
void record_hole(mlir_printer *printer, size_t start, hole_kind kind, uint32_t value_or_block);

/* pieces.c */

typedef void range_printer(mlir_printer *printer, uint32_t first, uint32_t end);

/* Text that is printed already, and then ops, blocks or alias definitions, or text from the source. */
typedef struct {
    text_span opening;
    range_printer *print; /* or NULL */
    const body_names *names;
    const char *default_dialect;
    uint32_t indentation;
    uint32_t first;
    uint32_t end;
    text_span source_text;
} output_piece;

typedef VECTOR(output_piece) piece_list;

/* All of the output, in order. The list is in the calling thread's writer_thread. */
piece_list plan_pieces(worker *self, module_writer *writer);

/* For the calling thread, which owns the two buffers. */
mlir_printer writing_printer(worker *self, module_writer *writer, buffer *out, buffer *name_text);

/* All but its opening and its source text. */
void print_piece(mlir_printer *printer, const output_piece *piece);

/* These stand in for print_ops and print_blocks while there is a planner. */
void share_out_ops(mlir_printer *printer, plait_ref first, plait_ref end);
void share_out_blocks(mlir_printer *printer, plait_block first, plait_block end);

/* Prints text that outlives the writing, and may be large, without copying it. Needs a planner. */
void print_source_text(mlir_printer *printer, text_span text);
