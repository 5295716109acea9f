/* The ub and affine dialects, and schemas that ask almost nothing. Only what passes rely on is checked. */
#include "mlir/dialects/checks.h"

#define ANY_OPERANDS .operands = {{"operands", &any_type, VARIADIC}}, .keeps_unknown_properties = true
#define ANY_RESULTS .results = {{"results", &any_type, VARIADIC}}

const op_schema no_values_schema = {.keeps_unknown_properties = true};
const op_schema any_operands_schema = {ANY_OPERANDS};
const op_schema any_branch_schema = {ANY_OPERANDS, ANY_RESULTS, .successors = ANY_NUMBER};
const op_schema computed_schema = {ANY_OPERANDS, .results = {{"result", &any_type, SINGLE}}};

static plait_ref plain_poison(plait_module *module)
{
    return mlir_dialect_entity(module, text_of("#ub.poison"));
}

static const char *lower_poison(op_lowering *self)
{
    if (entries_get(&self->properties, "value") == plain_poison(self->instance.module))
        entries_take(&self->properties, "value");
    return NULL;
}

static void raise_poison(op_raising *self)
{
    if (!entries_get(&self->properties, "value"))
        raise_property(self, "value", plain_poison(self->module));
}

const op_schema poison_schema = {
    .results = {{"result", &any_type, SINGLE}},
    .properties = {{"value", &any_attribute, IF_GIVEN}},
    .lower = lower_poison,
    .raise = raise_poison,
};

/* Passes may drop carried values, so the last segment's size follows from the results. */
static void raise_affine_for(op_raising *self)
{
    integer_list sizes =
        array_integers(self->module, entries_get(&self->properties, SEGMENT_SIZES), self->scratch);
    sizes.items[2] = self->view->result_count;
    raise_property(self, SEGMENT_SIZES, integer_array(self->module, 32, sizes.items, sizes.count));
}

static const char *lower_affine_for(op_lowering *self)
{
    bool fits = self->instance.operands[2].count == self->instance.op->result_count;
    return fits ? NULL : "mismatch between the number of loop-carried values and results";
}

static const char *check_affine_for(const op_instance *self)
{
    type_list results = all_result_types(self);
    const char *fault =
        check_types(self, "initial value", operand_types_in(self, self->operands[2]), results);
    return fault ? fault
                 : check_body(self, 0, prepend_types(self, mlir_index_type(self->module), 1, results),
                              AFFINE_YIELD, results);
}

const op_schema affine_for_schema = {
    .operands = {{"lowerBoundOperands", &index_type, VARIADIC},
                 {"upperBoundOperands", &index_type, VARIADIC},
                 {"inits", &any_type, VARIADIC}},
    ANY_RESULTS,
    .properties = {SEGMENTS_PROPERTY},
    .regions = 1,
    .keeps_unknown_properties = true,
    .lower = lower_affine_for,
    .raise = raise_affine_for,
    .check = check_affine_for,
};

const op_schema affine_if_schema = {ANY_OPERANDS, ANY_RESULTS, .regions = 2};
const op_schema affine_parallel_schema = {ANY_OPERANDS, ANY_RESULTS, .regions = 1};
