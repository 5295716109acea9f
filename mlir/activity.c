#include "mlir/activity.h"

#include "ir/meaning.h"
#include "ir/query.h"
#include "mlir/module_data.h"
#include "mlir/op.h"
#include "support/arena_printf.h"

static bool prepare(activity_request *request)
{
    if (!request->inputs.count && !request->outputs.count)
        return true;
    plait_report(
        request->state, PLAIT_ERROR, 0,
        "'inputs' and 'outputs' are for SPIR-V; in MLIR, mark inactive arguments with 'enzyme.const'");
    return false;
}

/* Arguments. */

static plait_ref all_argument_attributes(const plait_module *module, plait_ref attributes)
{
    plait_ref list = mlir_lookup(module, mlir_parts_of(module, attributes).properties, "arg_attrs");
    return mlir_kind_of(module, list) == MLIR_ARRAY ? list : 0;
}

static plait_ref argument_attributes(const plait_module *module, plait_ref list, uint32_t index)
{
    plait_ref dictionary =
        list && index < entity_at(module, list)->child_count ? entity_at(module, list)->children[index] : 0;
    return mlir_kind_of(module, dictionary) == MLIR_DICTIONARY ? dictionary : 0;
}

static void choose_ports(const activity_request *request, const plait_body *body,
                         const activity_summary *summary, activity_context *context, port_set *restricted)
{
    const plait_module *module = body->module;
    plait_ref list = all_argument_attributes(module, body_attributes(body));
    uint32_t index = 0;
    FOR_EACH_ARGUMENT(argument, body, body_entry(body)) {
        plait_ref attributes = argument_attributes(module, list, index), type = value_type(body, argument);
        bool holds_floats = type_holds_floats(module, type);
        if (mlir_lookup(module, attributes, "llvm.noalias"))
            port_set_add(restricted, value_port(index));
        if (!request->has_inactive_arguments && !mlir_lookup(module, attributes, "enzyme.const") &&
            (holds_floats || type_points_to_floats(module, type))) {
            add_parameter_ports(summary, index, holds_floats, &context->inputs);
            /* A tensor or a complex number is a value, though its type tells passes nothing. */
            bool is_value =
                entity_kind_of(module, type) == TYPE_OTHER && mlir_kind_of(module, type) != MLIR_DIALECT_TYPE;
            if (!is_value)
                add_parameter_ports(summary, index, false, &context->outputs);
        }
        index++;
    }
    add_result_ports(request, body, summary, &context->outputs);
}

/* Tags. */

static text_span tag_text(const plait_module *module, plait_ref tag, arena *memory)
{
    if (mlir_kind_of(module, tag) == MLIR_STRING && mlir_text(module, tag).length)
        return mlir_text(module, tag);
    buffer text = {0};
    mlir_spell_entity(module, tag, LARGEST_ALIAS_EXPANSION, &text);
    text_span kept = {arena_copy(memory, text.bytes, text.size), text.size};
    buffer_free(&text);
    return kept;
}

typedef struct {
    const activity_view *view;
    arena *memory;
    subject_vector *subjects;
    const bool *active_ops;
} lister;

static plait_ref tag_of(const plait_body *body, plait_ref op)
{
    return mlir_lookup(body->module, mlir_parts_of(body->module, node_at(body, op)->attributes).discardable,
                       "tag");
}

static void list_op(lister *self, plait_ref op)
{
    const plait_body *body = self->view->body;
    text_span name = tag_text(body->module, tag_of(body, op), self->memory);
    uint32_t count = op_result_count(body, op);
    for (uint32_t i = 0; i < count; i++)
        VECTOR_PUSH(self->memory, self->subjects, (activity_subject){.name = name, .value = op + i});
    if (count)
        return;
    if (!self->active_ops)
        self->active_ops = find_active_ops(self->view, self->memory);
    VECTOR_PUSH(self->memory, self->subjects,
                (activity_subject){.name = name, .is_active = self->active_ops[op]});
}

/* Arguments, then ops in post-order. */
static void list_subjects(const activity_request *request, const activity_view *view, arena *memory,
                          subject_vector *subjects)
{
    (void)request;
    const plait_body *body = view->body;
    const plait_module *module = body->module;
    plait_ref list = all_argument_attributes(module, body_attributes(body));
    uint32_t index = 0;
    FOR_EACH_ARGUMENT(argument, body, body_entry(body)) {
        plait_ref tag = mlir_lookup(module, argument_attributes(module, list, index++), "enzyme.tag");
        if (tag)
            VECTOR_PUSH(memory, subjects,
                        (activity_subject){.name = tag_text(module, tag, memory), .value = argument});
    }
    lister self = {view, memory, subjects, NULL};
    u32_vector open = {0};
    for (plait_ref op = body_next_op(body, 0); op || open.count;) {
        if (open.count && (!op || block_parent_op(body, node_at(body, op)->parent) != VECTOR_LAST(&open))) {
            plait_ref closed = VECTOR_POP(&open);
            if (tag_of(body, closed))
                list_op(&self, closed);
            continue;
        }
        VECTOR_PUSH(memory, &open, op);
        op = body_next_op(body, op);
    }
}

/* Annotations. In all of them true means constant. */

typedef struct {
    const activity_request *request;
    const activity_view *view;
    plait_module *module;
    arena *scratch;
    const bool *active_ops;
} annotator;

static plait_ref with_flag(const annotator *self, plait_ref dictionary, const char *name, bool is_active)
{
    return mlir_with_entry(self->module, dictionary, name, mlir_boolean(self->module, !is_active));
}

static plait_ref with_state(const annotator *self, plait_ref dictionary, const char *name, bool is_active)
{
    return mlir_with_entry(self->module, dictionary, name,
                           mlir_string(self->module, text_of(is_active ? "ActiveVal" : "Constant")));
}

static plait_ref with_numbered_flag(const annotator *self, plait_ref dictionary, const char *prefix,
                                    uint32_t number, plait_ref value)
{
    /* There a function's arguments are active by declaration. */
    const plait_body *body = self->view->body;
    bool is_parameter = node_is_argument(body, value) && node_block(body, value) == body_entry(body);
    bool is_active = (is_parameter ? value_is_varied : value_is_active)(self->view, value);
    return with_flag(self, dictionary, arena_printf(self->scratch, "%s%u", prefix, number), is_active);
}

static plait_ref with_argument_flags(const annotator *self, plait_ref dictionary, plait_region first)
{
    const plait_body *body = self->view->body;
    uint32_t number = 0;
    FOR_EACH_REGION(region, body, first)
        FOR_EACH_ARGUMENT(argument, body, region_at(body, region)->first_block)
            dictionary = with_numbered_flag(self, dictionary, "enzyme.arg_icv", number++, argument);
    return dictionary;
}

/* In the attributes of Enzyme's older analysis, a view of active memory is an active op. */
static plait_ref with_old_attributes(const annotator *self, plait_ref dictionary, plait_ref op)
{
    const plait_body *body = self->view->body;
    bool is_view = meaning_derives_pointer(meaning_of(body, op)) && value_is_active(self->view, op);
    for (uint32_t i = 0; i < op_result_count(body, op); i++)
        dictionary = with_numbered_flag(self, dictionary, "enzyme.res_icv", i, op + i);
    dictionary = with_argument_flags(self, dictionary, op_first_region(body, op));
    return with_flag(self, dictionary, "enzyme.ici", self->active_ops[op] || is_view);
}

enum {
    OP_ACTIVE = 1 << 0,
    RESULT_ACTIVE = 1 << 1,
    RESULT_VARIED = 1 << 2,
    RESULT_USEFUL = 1 << 3,
    HAS_RESULT = 1 << 4
};

static uint32_t marks_of(const annotator *self, plait_ref op)
{
    const activity_view *view = self->view;
    uint32_t marks = self->active_ops[op] ? OP_ACTIVE : 0;
    for (uint32_t i = op_result_count(view->body, op); i-- > 0;) {
        marks |= value_is_active(view, op + i) ? RESULT_ACTIVE : 0;
        if (self->request->is_verbose)
            marks |= HAS_RESULT | (value_is_varied(view, op + i) ? RESULT_VARIED : 0) |
                     (value_is_useful(view, op + i) ? RESULT_USEFUL : 0);
    }
    return marks;
}

static plait_ref with_marks(const annotator *self, plait_ref dictionary, uint32_t marks)
{
    dictionary = with_flag(self, with_flag(self, dictionary, "enzyme.ici", marks & OP_ACTIVE), "enzyme.icv",
                           marks & RESULT_ACTIVE);
    if (!(marks & HAS_RESULT))
        return dictionary;
    return with_state(self, with_state(self, dictionary, "fva", marks & RESULT_VARIED), "bva",
                      marks & RESULT_USEFUL);
}

static plait_ref annotate_function(const annotator *self)
{
    const plait_body *body = self->view->body;
    plait_module *module = self->module;
    mlir_attribute_parts parts = mlir_parts_of(module, body_attributes(body));
    plait_ref list = all_argument_attributes(module, body_attributes(body));
    u32_vector flags = {0}, dictionaries = {0};
    FOR_EACH_ARGUMENT(argument, body, body_entry(body)) {
        if (self->request->is_verbose)
            VECTOR_PUSH(self->scratch, &dictionaries,
                        with_state(self, argument_attributes(module, list, flags.count), "enzyme.bva",
                                   value_is_useful(self->view, argument)));
        VECTOR_PUSH(self->scratch, &flags, mlir_boolean(module, !value_is_active(self->view, argument)));
    }
    if (dictionaries.count)
        parts.properties =
            mlir_with_entry(module, parts.properties, "arg_attrs",
                            mlir_compound(module, MLIR_ARRAY, dictionaries.items, dictionaries.count));
    if (self->request->uses_old_attributes) {
        bool is_active = memchr(self->active_ops, true, body_node_limit(body)) != NULL;
        parts.discardable = with_flag(self, with_argument_flags(self, parts.discardable, body->first_region),
                                      "enzyme.ici", is_active);
    } else {
        parts.discardable = mlir_with_entry(module, parts.discardable, "enzyme.icv",
                                            mlir_compound(module, MLIR_ARRAY, flags.items, flags.count));
    }
    return mlir_op_attributes(module, parts);
}

static plait_ref annotate(const activity_request *request, const activity_view *view, plait_body *body,
                          arena *scratch)
{
    annotator self = {request, view, body->module, scratch, find_active_ops(view, scratch)};
    plait_rewriter rewriter = rewriter_for(body);
    hash_map made = {0};
    for (plait_ref op = 0; (op = body_next_op(body, op));) {
        plait_ref old = node_at(body, op)->attributes;
        uint32_t marks = marks_of(&self, op);
        uint32_t *attributes = hash_map_at(scratch, &made, (uint64_t)(marks + 1) << 32 | old);
        if (!*attributes || request->uses_old_attributes) {
            mlir_attribute_parts parts = mlir_parts_of(self.module, old);
            parts.discardable = request->uses_old_attributes
                                    ? with_old_attributes(&self, parts.discardable, op)
                                    : with_marks(&self, parts.discardable, marks);
            *attributes = mlir_op_attributes(self.module, parts);
        }
        rewriter_set_attributes(&rewriter, op, *attributes);
    }
    return annotate_function(&self);
}

const activity_format mlir_activity_format = {
    .prepare = prepare,
    .choose_ports = choose_ports,
    .list_subjects = list_subjects,
    .annotate = annotate,
};
