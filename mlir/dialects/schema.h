/* A schema says what an op is made of: its operands, results, properties and regions, how it is written, and
 * what else must hold of it. Ops of the same build share one. */
#pragma once

#include "mlir/dialects/constraints.h"
#include "mlir/dialects/entry_list.h"
#include "mlir/dialects/table.h"

enum {
    MOST_OPERAND_GROUPS = 4,
    MOST_RESULT_GROUPS = 3,
    MOST_PROPERTIES = 6,
    MOST_PARENTS = 5,
    /* As a number of regions or successors. */
    ANY_NUMBER = UINT8_MAX
};

/* How many values a group has, and how their type follows from that of the op's one KEY group. */
enum {
    SINGLE = 0,
    OPTIONAL = 1 << 0,
    VARIADIC = 1 << 1,
    KEY = 1 << 2,
    SAME_AS_KEY = 1 << 3,
    ELEMENT_OF_KEY = 1 << 4,
    MASK_OF_KEY = 1 << 5 /* i1 in the key's shape */
};

typedef struct {
    const char *name;
    const type_class *types;
    uint32_t flags;
} value_group;

typedef enum {
    REQUIRED,
    IF_GIVEN,
    /* As IF_GIVEN, and custom syntax leaves it out when it has its kind's default. */
    QUIET,
    /* As QUIET, and the IR leaves it out too, so that an op without flags has no attributes. */
    DEFAULTED
} property_presence;

typedef struct {
    const char *name;
    const attribute_kind *kind;
    property_presence presence;
} property_definition;

/* An op with more than one group of varying size has this property. */
#define SEGMENT_SIZES "operandSegmentSizes"
#define SEGMENTS_PROPERTY                             \
    {                                                 \
        SEGMENT_SIZES, &i32_array_attribute, REQUIRED \
    }

typedef struct {
    uint32_t first;
    uint32_t count;
} value_range;

/* One op, laid out by its schema. */
typedef struct {
    plait_module *module;
    arena *scratch;
    const op_schema *schema;
    const mlir_op *op;
    value_range operands[MOST_OPERAND_GROUPS];
    value_range results[MOST_RESULT_GROUPS];
} op_instance;

/* An op on its way into the IR. */
typedef struct {
    op_instance instance;
    entry_list properties; /* what stays among its attributes */
    u32_vector pattern;    /* empty for every operand and then every successor */
    uint16_t code;
    uint16_t flags;
} op_lowering;

/* An op on its way out. */
typedef struct {
    const mlir_op *view;
    plait_module *module;
    arena *scratch;
    entry_list properties;
} op_raising;

typedef struct op_parser op_parser;
typedef struct op_printer op_printer;

/* A hook that returns text returns NULL if all is well, and otherwise a message to follow "'NAME' op ". */
struct op_schema {
    value_group operands[MOST_OPERAND_GROUPS];
    value_group results[MOST_RESULT_GROUPS];
    property_definition properties[MOST_PROPERTIES];
    uint16_t parents[MOST_PARENTS]; /* the ops that it may stand in; none for any */
    uint8_t regions;
    uint8_t successors;
    bool keeps_unknown_properties; /* `properties` lists only those that plait looks at */
    bool names_results;            /* after their groups */

    /* Its custom syntax: a format string (see syntax.h), and functions for the ways in which that will not
     * do. */
    const char *format;
    bool (*parse)(op_parser *self);
    void (*print)(op_printer *self);

    /* Move properties into the IR's operands, code and flags, and back. When `lower` runs, the numbers of
     * things and the kinds of properties have been checked, and nothing else. */
    const char *(*lower)(op_lowering *self);
    void (*raise)(op_raising *self);

    /* What the fields above cannot say. Its verdict is remembered, so it may not depend on which values or
     * constants the operands are, unless the op has regions and no meaning. */
    const char *(*check)(const op_instance *self);

    /* What depends on the op's surroundings. Runs after `check`. */
    const char *(*check_in_place)(const plait_body *body, plait_ref op, arena *scratch);
};

/* Divides the op's operands and results among the groups. `segment_sizes` is that property, or none. */
const char *instance_lay_out(op_instance *self, plait_ref segment_sizes);

/* An instance of a view that is known to fit its schema. */
op_instance instance_of(const mlir_op *view, arena *scratch);

/* Checks the types of all groups, then runs the schema's `check`. */
const char *instance_check(const op_instance *self);

/* The type that a group must have, given the key's (or none); none if it is free. */
plait_ref group_derived_type(plait_module *module, const value_group *group, plait_ref key);

/* The index of the group with this name; `most` if there is none. */
uint32_t find_group(const value_group *groups, uint32_t most, text_span name);

/* NULL if the schema has no such property. */
const property_definition *find_property(const op_schema *schema, text_span name);

/* The operand group must exist. */
value_range instance_operands(const op_instance *self, const char *group);

static inline plait_ref instance_property(const op_instance *self, const char *name)
{
    return mlir_lookup(self->module, self->op->properties, name);
}

/* Messages. */

PRINTF_LIKE(2, 3) const char *problem(const op_instance *self, const char *format, ...);

static inline const char *quoted(const op_instance *self, plait_ref ref)
{
    return mlir_quote_entity(self->module, ref, self->scratch);
}

/* Says that the first operand cannot be cast to the first result. */
const char *cast_problem(const op_instance *self);

/* Lowering. */

/* Adds the next `count` operands to the pattern. */
void lower_operands(op_lowering *self, uint32_t count);

void lower_to_operand(op_lowering *self, plait_ref entity_or_literal);

/* Moves the elements of a dense array, if the property is there, into the pattern as literals. */
void lower_to_literals(op_lowering *self, const char *property);

/* Makes a dense array of integers of `width` bits from the IR's operands that are literals. */
plait_ref raise_literals(const op_raising *self, uint32_t width);

/* For an op whose schema's first property is the IR's first operand. */
const char *lower_first_property(op_lowering *self);
void raise_first_property(op_raising *self);

/* For an op with a variant for each value of its "predicate". */
const char *lower_predicate(op_lowering *self);
void raise_predicate(op_raising *self);

static inline void raise_property(op_raising *self, const char *name, plait_ref value)
{
    entries_set(&self->properties, text_of(name), value);
}
