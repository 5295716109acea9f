/* Lays an op out by its schema, and checks the types of its operands and results. */
#include "mlir/dialects/schema.h"

uint32_t find_group(const value_group *groups, uint32_t most, text_span name)
{
    for (uint32_t i = 0; i < most && groups[i].name; i++)
        if (text_is(name, groups[i].name))
            return i;
    return most;
}

const property_definition *find_property(const op_schema *schema, text_span name)
{
    for (uint32_t i = 0; i < MOST_PROPERTIES && schema->properties[i].name; i++)
        if (text_is(name, schema->properties[i].name))
            return &schema->properties[i];
    return NULL;
}

value_range instance_operands(const op_instance *self, const char *group)
{
    uint32_t index = find_group(self->schema->operands, MOST_OPERAND_GROUPS, text_of(group));
    assert(index < MOST_OPERAND_GROUPS);
    return self->operands[index];
}

/* Messages. */

const char *problem(const op_instance *self, const char *format, ...)
{
    buffer text = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&text, format, arguments);
    va_end(arguments);
    const char *message = arena_copy(self->scratch, buffer_string(&text), text.size + 1);
    buffer_free(&text);
    return message;
}

const char *cast_problem(const op_instance *self)
{
    return problem(self, "operand type %s and result type %s are cast incompatible",
                   quoted(self, self->op->operand_types[0]), quoted(self, self->op->result_types[0]));
}

/* Layout. */

/* The groups of an op's operands, or of its results. */
typedef struct {
    const char *noun;
    const value_group *groups;
    uint32_t group_count;
    const plait_ref *types;
    uint32_t count;
} op_side;

static op_side make_side(const char *noun, const value_group *groups, uint32_t most, type_list types)
{
    op_side side = {noun, groups, 0, types.items, types.count};
    while (side.group_count < most && groups[side.group_count].name)
        side.group_count++;
    return side;
}

static op_side operand_side(const op_instance *self)
{
    return make_side("operand", self->schema->operands, MOST_OPERAND_GROUPS,
                     (type_list){self->op->operand_types, self->op->operand_count});
}

static op_side result_side(const op_instance *self)
{
    return make_side("result", self->schema->results, MOST_RESULT_GROUPS,
                     (type_list){self->op->result_types, self->op->result_count});
}

static bool size_varies(const value_group *group)
{
    return group->flags & (OPTIONAL | VARIADIC);
}

static bool size_fits(const value_group *group, int64_t size)
{
    return size == 1 || (size == 0 && size_varies(group)) || (size > 1 && group->flags & VARIADIC);
}

/* For a side with at most one group whose size varies. */
static const char *lay_out_by_count(const op_instance *self, op_side side, value_range *ranges)
{
    uint32_t fixed = 0, first = 0;
    for (uint32_t i = 0; i < side.group_count; i++)
        fixed += !size_varies(&side.groups[i]);
    if (fixed == side.group_count && side.count != fixed)
        return problem(self, "expected %u %ss, but found %u", fixed, side.noun, side.count);
    if (side.count < fixed)
        return problem(self, "expected %u or more %ss, but found %u", fixed, side.noun, side.count);
    for (uint32_t i = 0; i < side.group_count; i++) {
        ranges[i] = (value_range){first, size_varies(&side.groups[i]) ? side.count - fixed : 1};
        if (!size_fits(&side.groups[i], ranges[i].count))
            return problem(self, "%s group starting at #%u requires 0 or 1 element, but found %u", side.noun,
                           first, ranges[i].count);
        first += ranges[i].count;
    }
    return NULL;
}

static const char *lay_out_by_segments(op_instance *self, op_side side, plait_ref sizes)
{
    if (array_length(self->module, sizes) != side.group_count)
        return problem(self,
                       "'" SEGMENT_SIZES "' attribute for specifying operand segments must have %u elements, "
                       "but got %u",
                       side.group_count, array_length(self->module, sizes));
    uint64_t first = 0;
    for (uint32_t i = 0; i < side.group_count; i++) {
        int64_t size = mlir_dense_integer(self->module, sizes, i);
        if (!size_fits(&side.groups[i], size))
            return problem(self, "operand group '%s' cannot have %d elements", side.groups[i].name,
                           (int)size);
        self->operands[i] = (value_range){(uint32_t)first, (uint32_t)size};
        first += (uint64_t)size;
    }
    if (first != side.count)
        return problem(self,
                       "operand count (%u) does not match with the total size (%llu) specified in attribute "
                       "'" SEGMENT_SIZES "'",
                       side.count, (unsigned long long)first);
    return NULL;
}

static const char *check_number(const op_instance *self, const char *noun, uint32_t wanted, uint32_t count)
{
    if (wanted == ANY_NUMBER || wanted == count)
        return NULL;
    if (wanted < 2)
        return problem(self, wanted ? "requires one %s" : "requires zero %ss", noun);
    return problem(self, "expected %u %ss, but found %u", wanted, noun, count);
}

const char *instance_lay_out(op_instance *self, plait_ref segment_sizes)
{
    const char *fault = check_number(self, "region", self->schema->regions, self->op->region_count);
    if (!fault)
        fault = check_number(self, "successor", self->schema->successors, self->op->successor_count);
    if (!fault)
        fault = lay_out_by_count(self, result_side(self), self->results);
    if (fault)
        return fault;
    if (segment_sizes && find_property(self->schema, text_of(SEGMENT_SIZES)))
        return lay_out_by_segments(self, operand_side(self), segment_sizes);
    return lay_out_by_count(self, operand_side(self), self->operands);
}

op_instance instance_of(const mlir_op *view, arena *scratch)
{
    op_instance self = {view->body->module, scratch, schema_of(view->code), .op = view};
    instance_lay_out(&self, instance_property(&self, SEGMENT_SIZES));
    return self;
}

/* Types. */

plait_ref group_derived_type(plait_module *module, const value_group *group, plait_ref key)
{
    if (group->types->only_member)
        return group->types->only_member(module);
    if (!key || group->flags & SAME_AS_KEY)
        return key;
    if (group->flags & ELEMENT_OF_KEY)
        return mlir_element_type(module, key);
    return group->flags & MASK_OF_KEY ? mlir_with_element_type(module, key, signless_type(module, 1)) : 0;
}

/* Also finds the key's type. */
static const char *check_classes(const op_instance *self, op_side side, const value_range *ranges,
                                 plait_ref *key)
{
    for (uint32_t i = 0; i < side.group_count; i++) {
        const type_class *types = side.groups[i].types;
        for (uint32_t at = ranges[i].first; at < ranges[i].first + ranges[i].count; at++) {
            if (types->accepts && !types->accepts(self->module, side.types[at]))
                return problem(self, "%s #%u must be %s%s, but got %s", side.noun, at,
                               side.groups[i].flags & VARIADIC ? "variadic of " : "", types->summary,
                               quoted(self, side.types[at]));
            if (side.groups[i].flags & KEY)
                *key = side.types[at];
        }
    }
    return NULL;
}

static const char *check_derived(const op_instance *self, op_side side, const value_range *ranges,
                                 plait_ref key)
{
    for (uint32_t i = 0; i < side.group_count; i++) {
        const value_group *group = &side.groups[i];
        if (!(group->flags & (SAME_AS_KEY | ELEMENT_OF_KEY | MASK_OF_KEY)))
            continue;
        plait_ref wanted = group_derived_type(self->module, group, key), type = side.types[ranges[i].first];
        if (type != wanted)
            return problem(self, "%s: '%s' must be %s, but got %s",
                           group->flags & SAME_AS_KEY ? "requires the same type for all operands and results"
                                                      : "has types that do not match",
                           group->name, quoted(self, wanted), quoted(self, type));
    }
    return NULL;
}

const char *instance_check(const op_instance *self)
{
    op_side operands = operand_side(self), results = result_side(self);
    plait_ref key = 0;
    const char *fault = check_classes(self, operands, self->operands, &key);
    if (!fault)
        fault = check_classes(self, results, self->results, &key);
    if (!fault && key)
        fault = check_derived(self, operands, self->operands, key);
    if (!fault && key)
        fault = check_derived(self, results, self->results, key);
    return fault || !self->schema->check ? fault : self->schema->check(self);
}
