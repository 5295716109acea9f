/* The memref dialect's ops that allocate, define or access memory. */
#include "ir/query.h"
#include "mlir/dialects/checks.h"
#include "mlir/dialects/schemas/functions.h"
#include "mlir/dialects/strides.h"
#include "mlir/dialects/syntax.h"
#include "support/arena_printf.h"

#define ALIGNMENT                                   \
    {                                               \
        "alignment", &alignment_attribute, IF_GIVEN \
    }

/* Allocation. */

static const char *check_allocation(const op_instance *self)
{
    const plait_module *module = self->module;
    plait_ref type = self->op->result_types[0], layout = layout_of(module, type);
    if (self->operands[0].count != dynamic_dimension_count(module, type))
        return "dimension operand count does not equal memref dynamic dimension count";
    uint32_t symbols = 0;
    if (mlir_kind_of(module, layout) == MLIR_AFFINE_MAP)
        symbols = mlir_affine_shape_of(module, layout).symbols;
    else if (mlir_kind_of(module, layout) == MLIR_STRIDED)
        symbols = dynamic_dimension_count(module, layout);
    else if (layout)
        return NULL;
    if (self->operands[1].count != symbols)
        return problem(self, "symbol operand count does not equal memref symbol count: expected %u, got %u",
                       symbols, self->operands[1].count);
    return NULL;
}

static const char *check_has_stack(const plait_body *body, plait_ref op, arena *scratch)
{
    (void)scratch;
    for (op_place around = parent_of((op_place){body, op}); around.op; around = parent_of(around))
        if (op_has(around.body, around.op, PLAIT_TRAIT_ALLOCATION_SCOPE | PLAIT_TRAIT_OPAQUE))
            return NULL;
    return "requires an ancestor op with AutomaticAllocationScope trait";
}

#define ALLOCATION(name)                                                                              \
    .operands = {{"dynamicSizes", &index_type, VARIADIC}, {"symbolOperands", &index_type, VARIADIC}}, \
    .results = {{#name, &ranked_memref_type, SINGLE}}, .properties = {ALIGNMENT, SEGMENTS_PROPERTY},  \
    .names_results = true, .format = "(%dynamicSizes){[%symbolOperands]}& : !" #name,                 \
    .check = check_allocation

const op_schema alloc_schema = {ALLOCATION(alloc)};
const op_schema alloca_schema = {ALLOCATION(alloca), .check_in_place = check_has_stack};

const op_schema dealloc_schema = {
    .operands = {{"memref", &any_memref_type, SINGLE}},
    .format = " %memref& : !memref",
};

static const char *check_reallocation(const op_instance *self)
{
    const plait_module *module = self->module;
    plait_ref source = self->op->operand_types[0], result = self->op->result_types[0];
    if (mlir_rank(module, source) != 1 || mlir_rank(module, result) != 1)
        return "source and result must be 1D memrefs";
    if (has_layout(module, source) || has_layout(module, result))
        return "unsupported layout for source or result memref type";
    if (self->operands[1].count != dynamic_dimension_count(module, result))
        return problem(self, "%s dimension operand for result type %s",
                       self->operands[1].count ? "unnecessary" : "missing", quoted(self, result));
    return check_same_storage(self);
}

const op_schema realloc_schema = {
    .operands = {{"source", &ranked_memref_type, SINGLE}, {"dynamicResultSize", &index_type, OPTIONAL}},
    .results = {{"result", &ranked_memref_type, SINGLE}},
    .properties = {ALIGNMENT},
    .format = " %source{(%dynamicResultSize)}& : !source to !result",
    .check = check_reallocation,
};

static bool parse_alloca_scope(op_parser *self)
{
    return parse_arrow_types(self) && parse_region(self, NULL, MEMREF_ALLOCA_SCOPE_RETURN) &&
           parse_attributes(self);
}

static void print_alloca_scope(op_printer *self)
{
    print_text(self, " ");
    print_parenthesized_results(self);
    print_body(self, 0);
    print_attributes(self, " ", "");
}

static const char *check_alloca_scope(const op_instance *self)
{
    return check_body(self, 0, (type_list){0}, MEMREF_ALLOCA_SCOPE_RETURN, all_result_types(self));
}

const op_schema alloca_scope_schema = {
    .results = {{"results", &any_type, VARIADIC}},
    .regions = 1,
    .parse = parse_alloca_scope,
    .print = print_alloca_scope,
    .check = check_alloca_scope,
};

const op_schema alloca_scope_return_schema = {
    .operands = {{"results", &any_type, VARIADIC}},
    .parents = {MEMREF_ALLOCA_SCOPE},
    .format = "&{ %results : !results}",
};

/* Globals. */

static plait_ref tensor_like(plait_module *module, plait_ref memref, arena *scratch)
{
    mlir_shape shape = mlir_shape_of(module, memref, scratch);
    return mlir_shaped_type(
        module, &(mlir_shape){MLIR_TENSOR_TYPE, shape.element, shape.rank, .dimensions = shape.dimensions});
}

static bool is_static_memref(const plait_module *module, plait_ref type)
{
    return mlir_kind_of(module, type) == MLIR_MEMREF_TYPE && !dynamic_dimension_count(module, type);
}

static bool parse_global(op_parser *self)
{
    mlir_parser *parser = self->parser;
    if (next_is(self, '"')) {
        plait_ref visibility = parse_string(self);
        if (!visibility)
            return false;
        set_property(self, "sym_visibility", visibility);
    }
    if (mlir_accept_keyword(parser, "constant"))
        set_property(self, "constant", mlir_unit(self->module));
    plait_ref name = mlir_parse_symbol_name(parser), type = name ? parse_colon_type(self) : 0;
    if (!type)
        return false;
    if (!is_static_memref(self->module, type))
        return mlir_error(parser, mlir_op_position(parser), "type should be static shaped memref, but got %s",
                          mlir_quote_entity(self->module, type, self->scratch));
    set_property(self, "sym_name", name);
    set_property(self, "type", type);
    if (mlir_accept(parser, "=")) {
        plait_ref value = mlir_accept_keyword(parser, "uninitialized")
                              ? mlir_unit(self->module)
                              : mlir_parse_attribute(parser, tensor_like(self->module, type, self->scratch));
        if (!value)
            return false;
        set_property(self, "initial_value", value);
    }
    return parse_attributes(self);
}

static void print_global(op_printer *self)
{
    const op_instance *instance = &self->instance;
    plait_ref visibility = instance_property(instance, "sym_visibility"),
              value = instance_property(instance, "initial_value");
    if (visibility)
        print_entity(self, " ", visibility);
    print_text(self, instance_property(instance, "constant") ? " constant " : " ");
    mlir_print_symbol_name(self->printer, mlir_text(self->module, instance_property(instance, "sym_name")));
    print_entity(self, " : ", instance_property(instance, "type"));
    print_text(self, value ? " = " : "");
    if (mlir_kind_of(self->module, value) == MLIR_UNIT)
        print_text(self, "uninitialized");
    else if (value)
        mlir_print_without_type(self->printer, value);
    print_attributes(self, " ", "sym_visibility constant sym_name type initial_value");
}

static const char *check_global(const op_instance *self)
{
    plait_module *module = self->module;
    plait_ref type = instance_property(self, "type"), value = instance_property(self, "initial_value");
    if (!is_static_memref(module, type))
        return problem(self, "type should be static shaped memref, but got %s", quoted(self, type));
    if (!value || mlir_kind_of(module, value) == MLIR_UNIT)
        return NULL;
    plait_ref given = entity_at(module, value)->type;
    if (!mlir_is_shaped_type(module, given))
        return problem(self, "initial value should be a unit or elements attribute, but got %s",
                       quoted(self, value));
    if (tensor_like(module, given, self->scratch) != tensor_like(module, type, self->scratch))
        return problem(self, "initial value expected to be of type %s, but was of type %s",
                       quoted(self, tensor_like(module, type, self->scratch)), quoted(self, given));
    return NULL;
}

static const attribute_kind memref_type_attribute = {"memref type attribute", .kind = MLIR_MEMREF_TYPE};

const op_schema global_schema = {
    .properties = {{"sym_name", &string_attribute, REQUIRED},
                   {"sym_visibility", &string_attribute, IF_GIVEN},
                   {"type", &memref_type_attribute, REQUIRED},
                   {"initial_value", &any_attribute, IF_GIVEN},
                   {"constant", &unit_attribute, IF_GIVEN},
                   ALIGNMENT},
    .parse = parse_global,
    .print = print_global,
    .check = check_global,
    .check_in_place = check_symbol,
};

static const char *check_get_global(const plait_body *body, plait_ref op, arena *scratch)
{
    op_place global;
    const char *fault = resolve_operand(body, op, "global memref", scratch, &global);
    if (fault || !global.op)
        return fault;
    const char *name = mlir_text(body->module, op_operand(body, op, 0)).bytes;
    if (code_of(global.body, global.op) != MEMREF_GLOBAL)
        return arena_printf(scratch, "'%s' does not reference a valid global memref", name);
    plait_ref type = op_attribute(global.body, global.op, "type");
    if (type != value_type(body, op))
        return arena_printf(scratch, "result type %s does not match type %s of the global memref @%s",
                            mlir_quote_entity(body->module, value_type(body, op), scratch),
                            mlir_quote_entity(body->module, type, scratch), name);
    return NULL;
}

static const type_class static_memref_type = {"statically shaped memref of any type values", is_static_memref,
                                              NULL};

const op_schema get_global_schema = {
    .results = {{"result", &static_memref_type, SINGLE}},
    .properties = {{"name", &flat_symbol_attribute, REQUIRED}},
    .format = " #name : !result&",
    .lower = lower_first_property,
    .raise = raise_first_property,
    .check_in_place = check_get_global,
};

/* Access. */

static const char *check_indices(const op_instance *self)
{
    uint32_t rank = mlir_rank(self->module, self->op->operand_types[instance_operands(self, "memref").first]);
    uint32_t count = instance_operands(self, "indices").count;
    return count == rank ? NULL
                         : problem(self, "incorrect number of indices, expected %u but got %u", rank, count);
}

#define PLACE                             \
    {"memref", &ranked_memref_type, KEY}, \
    {                                     \
        "indices", &index_type, VARIADIC  \
    }

const op_schema load_schema = {
    .operands = {PLACE},
    .results = {{"result", &any_type, ELEMENT_OF_KEY}},
    .properties = {{"nontemporal", &boolean_attribute, QUIET}, ALIGNMENT},
    .format = " %memref[%indices]& : !memref",
    .check = check_indices,
};

const op_schema store_schema = {
    .operands = {{"value", &any_type, ELEMENT_OF_KEY}, PLACE},
    .properties = {{"nontemporal", &boolean_attribute, QUIET}, ALIGNMENT},
    .format = " %value, %memref[%indices]& : !memref",
    .check = check_indices,
};

static const char *check_copy(const op_instance *self)
{
    plait_ref source = self->op->operand_types[0], target = self->op->operand_types[1];
    if (mlir_element_type(self->module, source) != mlir_element_type(self->module, target))
        return "requires the same element type for all operands";
    return shapes_are_compatible(self->module, source, target) ? NULL
                                                               : "requires the same shape for all operands";
}

const op_schema copy_schema = {
    .operands = {{"source", &any_memref_type, SINGLE}, {"target", &any_memref_type, SINGLE}},
    .format = " %source, %target& : !source to !target",
    .check = check_copy,
};

/* Atomics. */

static const attribute_kind atomic_kind_attribute = {
    "allowed 64-bit signless integer cases: 0 to 15", MLIR_INTEGER, .width = 64,
    .cases =
        (const char *const[]){"addf", "addi", "andi", "assign", "maximumf", "maxnumf", "maxs", "maxu",
                              "minimumf", "minnumf", "mins", "minu", "mulf", "muli", "ori", "xori", NULL}};

static const char *check_atomic(const op_instance *self)
{
    const char *kind =
        atomic_kind_attribute.cases[mlir_integer_value(self->module, instance_property(self, "kind"))];
    bool wants_float = kind[strlen(kind) - 1] == 'f';
    bool is_float = mlir_kind_of(self->module, self->op->result_types[0]) == MLIR_FLOAT_TYPE;
    if (strcmp(kind, "assign") != 0 && wants_float != is_float)
        return problem(self, "with kind '%s' expects %s type", kind,
                       wants_float ? "a floating-point" : "an integer");
    return check_indices(self);
}

const op_schema atomic_schema = {
    .operands = {{"value", &integer_or_float_type, ELEMENT_OF_KEY}, PLACE},
    .results = {{"result", &integer_or_float_type, ELEMENT_OF_KEY}},
    .properties = {{"kind", &atomic_kind_attribute, REQUIRED}},
    .format = " #kind %value, %memref[%indices]& : (!value, !memref) -> !result",
    .check = check_atomic,
};

static bool parse_generic_atomic(op_parser *self)
{
    return parse_by_format(self) && parse_region(self, NULL, 0) && parse_attributes(self);
}

static void print_generic_atomic(op_printer *self)
{
    print_by_format(self);
    print_text(self, " ");
    mlir_print_region(self->printer, self->op->regions[0],
                      MLIR_PRINT_ENTRY_ARGUMENTS | MLIR_PRINT_TERMINATORS);
    print_attributes(self, " ", "");
}

static const char *check_generic_atomic(const op_instance *self)
{
    const plait_body *body = self->op->body;
    for (plait_ref op = self->op->op; (op = op_next_nested(body, self->op->op, op));)
        if (schema_of(code_of(body, op)) && op_own_effects(body, op))
            return "body should contain only operations with no side effects";
    return check_body(self, 0, all_result_types(self), MEMREF_ATOMIC_YIELD, all_result_types(self));
}

const op_schema generic_atomic_schema = {
    .operands = {PLACE},
    .results = {{"result", &integer_or_float_type, ELEMENT_OF_KEY}},
    .regions = 1,
    .format = " %memref[%indices] : !memref",
    .parse = parse_generic_atomic,
    .print = print_generic_atomic,
    .check = check_generic_atomic,
};

const op_schema atomic_yield_schema = {
    .operands = {{"result", &any_type, SINGLE}},
    .parents = {MEMREF_GENERIC_ATOMIC_RMW},
    .format = " %result& : !result",
};

/* Prefetching. */

static bool is_locality(const plait_module *module, plait_ref value)
{
    return entity_bits(entity_at(module, value)) <= 3;
}

static const attribute_kind locality_attribute = {
    "32-bit signless integer attribute whose minimum value is 0 whose maximum value is 3", MLIR_INTEGER,
    .width = 32, .accepts = is_locality};
static const attribute_kind is_write_attribute = {"bool attribute", MLIR_INTEGER, .width = 1,
                                                  .cases = (const char *const[]){"read", "write", NULL}};
static const attribute_kind is_data_attribute = {"bool attribute", MLIR_INTEGER, .width = 1,
                                                 .cases = (const char *const[]){"instr", "data", NULL}};

const op_schema prefetch_schema = {
    .operands = {PLACE},
    .properties = {{"isWrite", &is_write_attribute, REQUIRED},
                   {"localityHint", &locality_attribute, REQUIRED},
                   {"isDataCache", &is_data_attribute, REQUIRED}},
    .format = " %memref[%indices], #isWrite, locality<#localityHint>, #isDataCache& : !memref",
    .check = check_indices,
};

const op_schema dma_wait_schema = {
    .operands = {PLACE, {"numElements", &index_type, SINGLE}},
    .format = " %memref[%indices], %numElements& : !memref",
    .check = check_indices,
};
