/* The builtin dialect: modules and unrealized casts. */
#include "mlir/dialects/checks.h"
#include "mlir/dialects/symbols.h"
#include "mlir/dialects/syntax.h"

static bool parse_module(op_parser *self)
{
    if (next_is(self, '@')) {
        plait_ref name = mlir_parse_symbol_name(self->parser);
        if (!name)
            return false;
        set_property(self, "sym_name", name);
    }
    if (!parse_keyword_attributes(self) || !parse_region(self, NULL, 0))
        return false;
    mlir_ensure_block(self->parser, self->regions.items[0]);
    return true;
}

static void print_module(op_printer *self)
{
    plait_ref name = instance_property(&self->instance, "sym_name");
    if (name) {
        print_text(self, " ");
        mlir_print_symbol_name(self->printer, mlir_text(self->module, name));
    }
    print_attributes(self, " attributes ", "sym_name");
    print_text(self, " ");
    mlir_print_region(self->printer, self->op->regions[0],
                      MLIR_PRINT_ENTRY_ARGUMENTS | MLIR_PRINT_TERMINATORS);
}

static const char *check_module(const op_instance *self)
{
    const char *fault = check_one_block(self, 0, 0);
    if (fault)
        return fault;
    if (first_argument_of(self->op, 0))
        return "region should have no arguments";
    for (uint32_t i = 0; i < mlir_entry_count(self->module, self->op->attributes); i++) {
        text_span name = mlir_text(self->module, mlir_entry_at(self->module, self->op->attributes, i).name);
        if (!memchr(name.bytes, '.', name.length))
            return problem(self, "can only contain attributes with dialect-prefixed names, found: '%s'",
                           name.bytes);
    }
    return NULL;
}

const op_schema module_schema = {
    .properties = {{"sym_name", &string_attribute, IF_GIVEN},
                   {"sym_visibility", &string_attribute, IF_GIVEN}},
    .regions = 1,
    .parse = parse_module,
    .print = print_module,
    .check = check_module,
    .check_in_place = check_symbol,
};

static const char *check_unrealized_cast(const op_instance *self)
{
    return self->op->result_count ? NULL : "expected at least one result for cast operation";
}

const op_schema unrealized_cast_schema = {
    .operands = {{"inputs", &any_type, VARIADIC}},
    .results = {{"outputs", &any_type, VARIADIC}},
    .format = "{ %inputs : !inputs} to !outputs&",
    .check = check_unrealized_cast,
};
