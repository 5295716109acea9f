#include "spirv/activity.h"

#include "ir/query.h"
#include "spirv/decorations.h"
#include "spirv/descriptions.h"
#include "support/arena_printf.h"

#include <stdio.h>

enum {
    IS_INPUT = 1 << 0,
    IS_OUTPUT = 1 << 1
};

typedef struct {
    plait_ref op;
    text_span name;
    uint32_t roles;
} variable;

typedef struct {
    VECTOR(variable) variables;
    hash_map by_symbol; /* a place in `variables`, plus one */
    hash_map type_names;
} variable_table;

/* Names. */

/* Whether one of the OpName or OpMemberName instructions gives this name. */
static bool names_include(word_span names, const char *wanted)
{
    FOR_EACH_INSTRUCTION(instruction, names) {
        uint32_t first = instruction_opcode(instruction) == SpvOpMemberName ? 3 : 2;
        size_t room = (instruction_length(instruction) - first) * sizeof *instruction;
        if (strlen(wanted) < room && memcmp(instruction + first, wanted, strlen(wanted) + 1) == 0)
            return true;
    }
    return false;
}

/* A block without an instance name goes by its type's name and by its members'. */
static uint32_t name_key_of(const variable_table *self, const plait_body *table, plait_ref op)
{
    const plait_module *module = table->module;
    plait_ref block = type_pointee(module, value_type(table, op_operand(table, op, 0)));
    uint32_t own = node_at(table, op)->name;
    return spirv_name_text(module, own).length || !block ? own : hash_map_get(&self->type_names, block);
}

/* "SET:BINDING", or nothing. */
static const char *binding_of(const plait_body *table, plait_ref op, arena *memory)
{
    plait_ref decorations = node_at(table, op)->attributes;
    uint32_t set = 0, binding;
    spirv_decoration_value(table->module, decorations, SpvDecorationDescriptorSet, &set);
    return spirv_decoration_value(table->module, decorations, SpvDecorationBinding, &binding)
               ? arena_printf(memory, "%u:%u", set, binding)
               : "";
}

static text_span parameter_name(const plait_body *body, plait_ref parameter, uint32_t index, char (*room)[16])
{
    text_span name = spirv_name_text(body->module, node_at(body, parameter)->name);
    snprintf(*room, sizeof *room, "arg%u", index);
    return name.length ? name : text_of(*room);
}

/* Choosing variables. */

static uint32_t default_roles(const plait_body *table, plait_ref symbol)
{
    const plait_module *module = table->module;
    plait_ref type = value_type(table, symbol);
    uint32_t storage = entity_at(module, type)->extent;
    if (!type_points_to_floats(module, type) || storage == SpvStorageClassPrivate ||
        storage == SpvStorageClassWorkgroup)
        return 0;
    if (storage == SpvStorageClassOutput)
        return IS_OUTPUT;
    /* What a constant handle or address leads to may still be written. */
    return IS_INPUT | IS_OUTPUT;
}

static bool names_parameter(const activity_request *request, const char *wanted)
{
    const call_graph *graph = request->activity->graph;
    for (uint32_t i = 0; i < graph->function_count; i++) {
        const plait_body *body = graph->functions[i].body;
        uint32_t index = 0;
        char room[16];
        FOR_EACH_ARGUMENT(parameter, body, body_entry(body))
            if (text_is(parameter_name(body, parameter, index++, &room), wanted))
                return true;
    }
    return false;
}

static bool give_role(const activity_request *request, variable_table *self, name_list wanted, uint32_t role)
{
    const plait_body *table = request->table;
    for (uint32_t i = 0; !wanted.count && i < self->variables.count; i++)
        self->variables.items[i].roles |=
            role & default_roles(table, op_operand(table, self->variables.items[i].op, 0));
    for (size_t name = 0; name < wanted.count; name++) {
        const char *text = wanted.items[name];
        bool is_found = role == IS_OUTPUT && strcmp(text, "return") == 0;
        for (uint32_t i = 0; *text && i < self->variables.count; i++) {
            variable *candidate = &self->variables.items[i];
            if (names_include(spirv_names(table->module, name_key_of(self, table, candidate->op)), text) ||
                strcmp(binding_of(table, candidate->op, pass_scratch(request->state)), text) == 0) {
                candidate->roles |= role;
                is_found = true;
            }
        }
        if (!is_found && !names_parameter(request, text)) {
            plait_report(request->state, PLAIT_ERROR, 0, "no variable, binding or parameter '%s' for '%s'",
                         text, role == IS_INPUT ? "inputs" : "outputs");
            return false;
        }
    }
    return true;
}

static bool prepare(activity_request *request)
{
    const plait_body *table = request->table;
    const plait_module *module = table->module;
    if (request->annotates) {
        plait_report(request->state, PLAIT_ERROR, 0,
                     "'annotate' is for MLIR: SPIR-V has no decoration for activity");
        return false;
    }
    arena *scratch = pass_scratch(request->state);
    variable_table *self = ARENA_ZEROED(scratch, variable_table, 1);
    request->format_data = self;
    for (uint32_t i = 0; i < spirv_module_of(module)->declared.count; i++) {
        spirv_declaration declared = spirv_module_of(module)->declared.items[i];
        if (declared.name && entity_kind_of(module, declared.entity) == TYPE_STRUCT)
            *hash_map_at(scratch, &self->type_names, declared.entity) = declared.name;
    }
    FOR_EACH_OP(op, table, spirv_root_block(table)) {
        if (node_at(table, op)->code == SPIRV_CODE_FUNCTION || !op_has(table, op, PLAIT_TRAIT_SYMBOL))
            continue;
        text_span name = spirv_name_text(module, name_key_of(self, table, op));
        VECTOR_PUSH(scratch, &self->variables,
                    (variable){op, name.length ? name : text_of(binding_of(table, op, scratch)), 0});
        *hash_map_at(scratch, &self->by_symbol, op_operand(table, op, 0)) = self->variables.count;
    }
    return (request->has_inactive_arguments || give_role(request, self, request->inputs, IS_INPUT)) &&
           give_role(request, self, request->outputs, IS_OUTPUT);
}

/* Ports. */

static bool is_chosen(name_list wanted, text_span name, bool by_default)
{
    for (size_t i = 0; i < wanted.count; i++)
        if (text_is(name, wanted.items[i]))
            return true;
    return !wanted.count && by_default;
}

static bool is_restricted(const plait_module *module, plait_ref decorations)
{
    FOR_EACH_INSTRUCTION(instruction, spirv_decoration_words(module, decorations))
        if (decoration_kind(instruction) == SpvDecorationRestrict ||
            (decoration_kind(instruction) == SpvDecorationFuncParamAttr &&
             instruction[3] == SpvFunctionParameterAttributeNoAlias))
            return true;
    return false;
}

static void choose_parameters(const activity_request *request, const plait_body *body,
                              const activity_summary *summary, activity_context *context,
                              port_set *restricted)
{
    const plait_module *module = body->module;
    uint32_t index = 0;
    FOR_EACH_ARGUMENT(parameter, body, body_entry(body)) {
        char room[16];
        text_span name = parameter_name(body, parameter, index, &room);
        plait_ref type = value_type(body, parameter);
        bool points = type_points_to_floats(module, type);
        if (is_restricted(module, node_at(body, parameter)->attributes))
            port_set_add(restricted, value_port(index));
        if (!request->has_inactive_arguments &&
            is_chosen(request->inputs, name, points || type_holds_floats(module, type)))
            add_parameter_ports(summary, index, entity_kind_of(module, type) != TYPE_POINTER,
                                &context->inputs);
        if (is_chosen(request->outputs, name, points))
            add_parameter_ports(summary, index, false, &context->outputs);
        index++;
    }
}

static void add_variable_ports(const activity_request *request, const activity_summary *summary,
                               const variable *global, uint32_t port, activity_context *context)
{
    const plait_body *table = request->table;
    plait_ref symbol = op_operand(table, global->op, 0);
    bool leads_on =
        !type_pointee(table->module, value_type(table, symbol)) ||
        type_carries_pointers(table->module, type_pointee(table->module, value_type(table, symbol)));
    if (global->roles & IS_INPUT)
        add_class_ports(summary, port, leads_on, &context->inputs);
    if (!(global->roles & IS_OUTPUT))
        return;
    if (table->module->format->memory_class_of(table, symbol) != MEMORY_CONSTANT || port == EXTERNAL_PORT)
        add_class_ports(summary, port, false, &context->outputs);
    if (leads_on)
        add_class_ports(summary, summary->classes[port].pointee, true, &context->outputs);
}

static void choose_ports(const activity_request *request, const plait_body *body,
                         const activity_summary *summary, activity_context *context, port_set *restricted)
{
    const variable_table *self = request->format_data;
    choose_parameters(request, body, summary, context, restricted);
    if (is_chosen(request->outputs, text_of("return"), true))
        add_result_ports(request, body, summary, &context->outputs);
    for (uint32_t i = 0; summary->globals_are_external && i < self->variables.count; i++)
        add_variable_ports(request, summary, &self->variables.items[i], EXTERNAL_PORT, context);
    for (uint32_t i = 0; i < summary->global_count; i++) {
        uint32_t place = hash_map_get(&self->by_symbol, summary->globals[i].symbol);
        if (place)
            add_variable_ports(request, summary, &self->variables.items[place - 1], summary->globals[i].port,
                               context);
    }
}

/* The report. */

typedef struct {
    const activity_request *request;
    const plait_body *body;
    arena *memory;
    subject_vector *subjects;
    hash_map listed; /* symbols; and lines, to their place in `lines` plus one */
    subject_vector lines;
} lister;

static source_place line_of(const plait_body *body, plait_ref node)
{
    return ref_is_entity(node_at(body, node)->location) ? body->module->format->locate(body, node)
                                                        : (source_place){0};
}

static void list_named(lister *self, plait_ref value, text_span name)
{
    if (name.length)
        VECTOR_PUSH(self->memory, self->subjects,
                    (activity_subject){.name = name, .place = line_of(self->body, value), .value = value});
}

static void list_global(lister *self, plait_ref symbol)
{
    const variable_table *table = self->request->format_data;
    uint32_t place = ref_is_entity(symbol) ? hash_map_get(&table->by_symbol, symbol) : 0;
    if (place && table->variables.items[place - 1].name.length &&
        !(*hash_map_at(self->memory, &self->listed, symbol))++)
        VECTOR_PUSH(self->memory, self->subjects,
                    (activity_subject){.name = table->variables.items[place - 1].name, .value = symbol});
}

static void list_line(lister *self, plait_ref op, bool is_active)
{
    source_place place = line_of(self->body, op);
    if (!place.line)
        return;
    uint64_t key = hash_bytes(place.file.bytes, place.file.length, 0) << 32 | UINT64_C(1) << 63 | place.line;
    uint32_t *listed = hash_map_at(self->memory, &self->listed, key);
    if (!*listed || !text_equal(self->lines.items[*listed - 1].place.file, place.file)) {
        VECTOR_PUSH(self->memory, &self->lines, (activity_subject){.place = place});
        *listed = self->lines.count;
    }
    self->lines.items[*listed - 1].is_active |= is_active;
}

/* Parameters, globals and named values in order of appearance, then source lines. */
static void list_subjects(const activity_request *request, const activity_view *view, arena *memory,
                          subject_vector *subjects)
{
    const plait_body *body = view->body;
    lister self = {.request = request, .body = body, .memory = memory, .subjects = subjects};
    uint32_t index = 0;
    FOR_EACH_ARGUMENT(parameter, body, body_entry(body))
        list_named(&self, parameter, parameter_name(body, parameter, index++, arena_allocate(memory, 16)));
    const bool *active_ops = NULL;
    for (plait_ref op = 0; (op = body_next_op(body, op));) {
        if (op_has(body, op, PLAIT_TRAIT_DEBUG))
            continue;
        for (uint32_t i = 0; i < op_operand_count(body, op); i++)
            list_global(&self, op_operand(body, op, i));
        if (node_at(body, op)->name)
            list_named(&self, op, spirv_name_text(body->module, node_at(body, op)->name));
        if (!ref_is_entity(node_at(body, op)->location))
            continue;
        active_ops = active_ops ? active_ops : find_active_ops(view, memory);
        list_line(&self, op, active_ops[op]);
    }
    for (uint32_t i = 0; i < self.lines.count; i++)
        VECTOR_PUSH(memory, subjects, self.lines.items[i]);
}

const activity_format spirv_activity_format = {
    .reports_callees = true,
    .prepare = prepare,
    .choose_ports = choose_ports,
    .list_subjects = list_subjects,
};
