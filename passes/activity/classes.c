/* Groups a function's pointers into classes that may overlap, by unification (Steensgaard, 1996). Each call
 * gets its own copy of its callee's classes, so two calls of one function do not mix their pointers. */
#include "passes/activity/function.h"

#include "ir/meaning.h"

enum {
    /* Classes that lie more loads than this from a parameter or a global become one. */
    DEEPEST_POINTEE = 6
};

static uint32_t new_class(function_solver *self, uint32_t flags)
{
    VECTOR_PUSH(self->scratch, &self->classes,
                (pointer_class){.parent = self->classes.count, .flags = flags});
    return self->classes.count - 1;
}

uint32_t class_find(function_solver *self, uint32_t class)
{
    pointer_class *classes = self->classes.items;
    while (classes[class].parent != class)
        class = classes[class].parent = classes[classes[class].parent].parent;
    return class;
}

/* Either may be 0. The older class represents both, so the external one always represents itself. */
static uint32_t unite(function_solver *self, uint32_t a, uint32_t b)
{
    uint32_t result = a ? a : b;
    while ((a = class_find(self, a)) != (b = class_find(self, b)) && a && b) {
        pointer_class *kept = &self->classes.items[MIN(a, b)], *gone = &self->classes.items[MAX(a, b)];
        gone->parent = MIN(a, b);
        kept->flags |= gone->flags;
        a = kept->pointee;
        b = gone->pointee;
        kept->pointee = a ? a : b;
    }
    return result;
}

static uint32_t pointee_of(function_solver *self, uint32_t class)
{
    class = class_find(self, class);
    if (class && !self->classes.items[class].pointee) {
        uint32_t pointee = new_class(self, 0);
        self->classes.items[class].pointee = pointee;
    }
    return self->classes.items[class].pointee;
}

/* Values. */

static uint32_t flags_of_pointer(const plait_body *body, plait_ref pointer)
{
    bool is_shared = body->module->format->memory_class_of(body, pointer) == MEMORY_SHARED;
    return CLASS_POINTED_TO | (is_shared ? CLASS_CONCURRENT : 0);
}

static uint32_t class_of_global(function_solver *self, plait_ref symbol)
{
    uint32_t *class = hash_map_at(self->scratch, &self->global_classes, symbol);
    if (!*class) {
        *class = new_class(self, flags_of_pointer(self->body, symbol));
        VECTOR_PUSH(self->scratch, &self->globals, symbol);
    }
    return *class;
}

uint32_t class_of_value(function_solver *self, plait_ref value)
{
    const plait_body *body = self->body;
    if (ref_is_local(value)) {
        if (!self->class_of[value] && value_has(self, value, VALUE_MAY_HOLD_ADDRESS))
            self->class_of[value] =
                new_class(self, value_has(self, value, VALUE_IS_POINTER) ? flags_of_pointer(body, value) : 0);
        return class_find(self, self->class_of[value]);
    }
    entity_kind kind = entity_kind_of(body->module, value);
    if (kind == ENTITY_SYMBOL)
        return class_find(self, class_of_global(self, value));
    if (!entity_kind_is_constant(kind) || !(entity_at(body->module, value)->flags & ENTITY_HAS_SYMBOLS))
        return 0;
    self->summary.globals_are_external = true;
    return EXTERNAL_CLASS;
}

static void unite_values(function_solver *self, plait_ref a, plait_ref b)
{
    unite(self, class_of_value(self, a), class_of_value(self, b));
}

static uint32_t unite_results(function_solver *self, plait_ref op, uint32_t class)
{
    for (uint32_t i = op_result_count(self->body, op); i-- > 0;)
        class = unite(self, class, class_of_value(self, op + i));
    return class;
}

/* Ops. */

uint32_t activity_effects(const function_solver *self, plait_ref op)
{
    const plait_body *body = self->body;
    const format_interface *format = body->module->format;
    if (meaning_of(body, op) == PLAIT_MEANING_CALL) {
        uint32_t callee = call_graph_find(self->module->graph, op_operand(body, op, 0));
        const plait_body *declared =
            callee == NO_FUNCTION ? NULL : self->module->graph->functions[callee].body;
        bool is_known = declared && !body_entry(declared) && format->known_effects;
        return is_known ? format->known_effects(declared->parent, declared->anchor) : PLAIT_EFFECT_UNKNOWN;
    }
    if (op_has(body, op, PLAIT_TRAIT_OPAQUE | PLAIT_TRAIT_CALLS))
        return PLAIT_EFFECT_UNKNOWN;
    /* Any other op touches only the memory that its operands lead to. */
    return op_own_effects(body, op) & ~(uint32_t)PLAIT_EFFECT_OTHER;
}

static uint32_t count_operands_with(const function_solver *self, plait_ref op, uint8_t trait)
{
    uint32_t count = 0;
    for (uint32_t i = first_argument_of(self->body, op); i < op_operand_count(self->body, op); i++)
        count += value_has(self, op_operand(self->body, op, i), trait);
    return count;
}

/* An op without effects: an address in its results comes from those in its operands. */
static void visit_computation(function_solver *self, plait_ref op)
{
    const plait_body *body = self->body;
    plait_meaning meaning = meaning_of(body, op);
    uint32_t first = first_argument_of(body, op), count = op_operand_count(body, op);
    uint32_t result = unite_results(self, op, 0);
    bool has_pointer = count_operands_with(self, op, VALUE_IS_POINTER) != 0;
    if (!result) {
        /* A pointer that becomes a number which is not followed may come back anywhere. */
        if (has_pointer && count - first == 1 && value_has(self, op, VALUE_CARRIES_DATA))
            unite(self, EXTERNAL_CLASS, class_of_value(self, op_operand(body, op, first)));
        return;
    }
    bool is_opaque = !meaning || meaning == PLAIT_MEANING_CALL;
    if (is_opaque && count == first && value_has(self, op, VALUE_CARRIES_POINTERS)) {
        /* An address out of nothing is some global's. */
        self->summary.globals_are_external = true;
        unite(self, result, EXTERNAL_CLASS);
        return;
    }
    bool is_untraced =
        value_has(self, op, VALUE_IS_POINTER) && (is_opaque || meaning == PLAIT_MEANING_BITCAST);
    for (uint32_t i = first; i < count; i++)
        if (!is_untraced || !has_pointer || value_has(self, op_operand(body, op, i), VALUE_IS_POINTER))
            unite(self, result, class_of_value(self, op_operand(body, op, i)));
    if (is_untraced && !has_pointer)
        unite(self, result, EXTERNAL_CLASS);
    else if (is_untraced && is_opaque)
        unite(self, result, pointee_of(self, result));
}

/* It may move pointers between the memory that it is given, its other operands and its results. */
static void visit_access(function_solver *self, plait_ref op, uint32_t effects)
{
    const plait_body *body = self->body;
    uint32_t results = unite_results(self, op, 0), held = 0;
    bool may_store =
        self->pointer_bits && effects & PLAIT_EFFECT_WRITE && !meaning_copies_memory(meaning_of(body, op));
    /* Where it may return one of its pointers, or store one through another, they become one class. */
    bool mixes = effects & PLAIT_EFFECT_OTHER ||
                 (self->pointer_bits && value_has(self, op, VALUE_CARRIES_POINTERS)) ||
                 (may_store && count_operands_with(self, op, VALUE_CARRIES_POINTERS) > 1);
    if (effects & PLAIT_EFFECT_OTHER) {
        self->summary.globals_are_external = true;
        results = unite(self, EXTERNAL_CLASS, results);
    }
    for (uint32_t i = first_argument_of(body, op); i < op_operand_count(body, op); i++) {
        plait_ref operand = op_operand(body, op, i);
        uint32_t class = class_of_value(self, operand);
        /* What a shader writes through a handle is an image, which other invocations share. */
        if (!self->pointer_bits && effects & PLAIT_EFFECT_WRITE && class &&
            !value_has(self, operand, VALUE_IS_POINTER))
            self->classes.items[class].flags |= CLASS_CONCURRENT;
        if (mixes)
            results = unite(self, results, class);
        if (value_has(self, operand, self->pointer_bits ? VALUE_CARRIES_POINTERS : VALUE_IS_POINTER))
            held = unite(self, held, pointee_of(self, class));
        else if (may_store)
            held = unite(self, held, class);
    }
    if (held)
        unite(self, held, results);
}

static const activity_summary *summary_for(const function_solver *self, plait_ref call, bool *does_nothing)
{
    const plait_body *body = self->body;
    uint32_t callee = call_graph_find(self->module->graph, op_operand(body, call, 0));
    const call_graph_function *function =
        callee == NO_FUNCTION ? NULL : &self->module->graph->functions[callee];
    if (!function || !body_entry(function->body) || function->component == self->unknown_component)
        return NULL;
    const function_activity *solved = self->module->functions[callee];
    *does_nothing = !solved;
    if (!solved || solved->summary.parameter_count != op_operand_count(body, call) - 1 ||
        solved->summary.has_unknown_exit)
        return NULL;
    return &solved->summary;
}

static void instantiate(function_solver *self, plait_ref call, const activity_summary *summary)
{
    const plait_body *body = self->body;
    uint32_t first = self->classes.count;
    VECTOR_PUSH(self->scratch, &self->instances, (call_instance){summary, first});
    for (uint32_t i = 0; i < summary->class_count; i++) {
        class_port port = summary->classes[i];
        new_class(self, port.flags);
        VECTOR_LAST(&self->classes).pointee = port.pointee == NO_PORT ? 0 : first + port.pointee;
    }
    unite(self, EXTERNAL_CLASS, first + EXTERNAL_PORT);
    self->summary.globals_are_external |= summary->globals_are_external;
    for (uint32_t i = 0; i < summary->global_count; i++)
        unite(self, class_of_global(self, summary->globals[i].symbol), first + summary->globals[i].port);
    uint32_t count = summary->parameter_count + MIN(summary->result_count, op_result_count(body, call));
    for (uint32_t i = 0; i < count; i++) {
        plait_ref value = i < summary->parameter_count ? op_operand(body, call, 1 + i)
                                                       : call + i - summary->parameter_count;
        if (summary->value_classes[i] != NO_PORT)
            unite(self, class_of_value(self, value), first + summary->value_classes[i]);
    }
}

static void visit_by_effects(function_solver *self, plait_ref op)
{
    uint32_t effects = activity_effects(self, op);
    if (effects & (PLAIT_EFFECT_READ | PLAIT_EFFECT_WRITE))
        visit_access(self, op, effects);
    else if (!effects)
        visit_computation(self, op);
}

static void visit_call(function_solver *self, plait_ref call)
{
    static const activity_summary nothing = {0};
    bool does_nothing = false;
    const activity_summary *summary = summary_for(self, call, &does_nothing);
    if (summary) {
        instantiate(self, call, summary);
        return;
    }
    VECTOR_PUSH(self->scratch, &self->instances, (call_instance){does_nothing ? &nothing : NULL, 0});
    if (!does_nothing)
        visit_by_effects(self, call);
}

static void visit_return(function_solver *self, plait_ref op)
{
    for (uint32_t i = 0; i < op_operand_count(self->body, op); i++)
        self->result_classes.items[i] =
            unite(self, self->result_classes.items[i], class_of_value(self, op_operand(self->body, op, i)));
}

/* Where nobody knows what is passed to what, everything is. */
static void visit_successors(function_solver *self, plait_ref op)
{
    const plait_body *body = self->body;
    list_successors(body, op, NULL, self->scratch, &self->successors);
    if (!self->successors.count && op_has(body, op, PLAIT_TRAIT_OPAQUE) && op_operand_count(body, op))
        self->summary.has_unknown_exit = true;
    uint32_t all = 0;
    bool is_understood = true;
    for (uint32_t i = 0; i < self->successors.count; i++) {
        const successor *next = &self->successors.items[i];
        is_understood &= next->is_understood;
        if (next->owner && op_has(body, next->owner, PLAIT_TRAIT_OPAQUE))
            all = unite(self, EXTERNAL_CLASS, all);
        for (passed_value walk = {.body = body, .op = op, .next = next}; next_passed_value(&walk);) {
            if (walk.source)
                unite_values(self, walk.source, walk.target);
            else if (!next->is_understood)
                all = unite(self, all, class_of_value(self, walk.target));
        }
    }
    for (uint32_t i = 0; all && !is_understood && i < op_operand_count(body, op); i++)
        unite(self, all, class_of_value(self, op_operand(body, op, i)));
}

static void visit_op(function_solver *self, plait_ref op)
{
    const plait_body *body = self->body;
    plait_meaning meaning = meaning_of(body, op);
    if (meaning == PLAIT_MEANING_LOAD || meaning == PLAIT_MEANING_STORE || meaning == PLAIT_MEANING_LOCAL) {
        uint32_t memory = class_of_value(self, meaning == PLAIT_MEANING_LOCAL ? op : op_address(body, op));
        uint32_t held = class_of_value(self, meaning == PLAIT_MEANING_LOAD ? op : op_value(body, op));
        if (held)
            unite(self, held, pointee_of(self, memory));
    } else if (meaning_derives_pointer(meaning) || meaning == PLAIT_MEANING_ADDRESS_OF) {
        unite_values(self, op, op_operand(body, op, 0));
    } else if (meaning == PLAIT_MEANING_CALL) {
        visit_call(self, op);
    } else if (meaning == PLAIT_MEANING_RETURN) {
        visit_return(self, op);
    } else if (meaning != PLAIT_MEANING_LIFETIME && !meaning_is_integer_comparison(meaning) &&
               !op_is_control_flow(body, op)) {
        visit_by_effects(self, op);
    }
    if (op_first_region(body, op) || !node_at(body, op)->next)
        visit_successors(self, op);
}

/* Ports. */

/* Returns false when they run out. */
static bool add_ports(function_solver *self, uint32_t class)
{
    for (class = class_find(self, class); class && !self->classes.items[class].port;) {
        if (self->ports.count == CLASS_PORT_LIMIT)
            return false;
        VECTOR_PUSH(self->scratch, &self->ports, class);
        self->classes.items[class].port = self->ports.count;
        class = class_find(self, self->classes.items[class].pointee);
    }
    return true;
}

static void limit_depth(function_solver *self, uint32_t class)
{
    for (uint32_t depth = 0; class && depth < DEEPEST_POINTEE; depth++)
        class = self->classes.items[class_find(self, class)].pointee;
    unite(self, class, self->classes.items[class_find(self, class)].pointee);
}

/* `roots` holds the classes of the parameters and results, then of the globals. Those that find no port
 * become external, the globals first, and the numbering starts again. */
static void number_ports(function_solver *self, const u32_vector *roots)
{
    uint32_t first_external = roots->count, numbered = 0;
    if (self->summary.globals_are_external || self->globals.count >= CLASS_PORT_LIMIT)
        first_external -= self->globals.count;
    do {
        for (uint32_t i = first_external; i < roots->count; i++)
            unite(self, EXTERNAL_CLASS, roots->items[i]);
        self->summary.globals_are_external |= first_external < roots->count && self->globals.count;
        while (self->ports.count)
            self->classes.items[VECTOR_POP(&self->ports)].port = 0;
        add_ports(self, EXTERNAL_CLASS);
        for (numbered = 0; numbered < roots->count && add_ports(self, roots->items[numbered]);)
            numbered++;
        first_external = MIN(numbered, roots->count - self->globals.count);
    } while (numbered < roots->count);
}

static uint32_t port_of(function_solver *self, uint32_t class)
{
    return self->classes.items[class_find(self, class)].port - 1;
}

static void describe_ports(function_solver *self, u32_vector roots)
{
    activity_summary *summary = &self->summary;
    summary->class_count = self->ports.count;
    summary->global_count = summary->globals_are_external ? 0 : self->globals.count;
    summary->value_count = MIN(MAX(summary->parameter_count, summary->result_count), VALUE_PORT_LIMIT);
    summary->words = (summary->value_count + summary->class_count + 63) / 64;
    class_port *classes = ARENA_ARRAY(self->scratch, class_port, summary->class_count);
    for (uint32_t i = 0; i < summary->class_count; i++) {
        pointer_class class = self->classes.items[self->ports.items[i]];
        classes[i] = (class_port){port_of(self, class.pointee), class.flags};
    }
    for (uint32_t i = 0; i < roots.count; i++)
        roots.items[i] = port_of(self, roots.items[i]);
    global_port *globals = ARENA_ARRAY(self->scratch, global_port, summary->global_count);
    for (uint32_t i = 0; i < summary->global_count; i++)
        globals[i] =
            (global_port){self->globals.items[i], roots.items[roots.count - self->globals.count + i]};
    summary->value_classes = roots.items;
    summary->classes = classes;
    summary->globals = globals;
}

void find_classes(function_solver *self)
{
    const plait_body *body = self->body;
    self->class_of = ARENA_ZEROED(self->scratch, uint32_t, body_node_limit(body));
    new_class(self, 0);
    new_class(self, CLASS_POINTED_TO);
    self->classes.items[EXTERNAL_CLASS].pointee = EXTERNAL_CLASS;
    self->summary.result_count = self->solver.units->result_count;
    u32_vector_extend(self->scratch, &self->result_classes, self->summary.result_count);
    for (uint32_t i = 0; i < self->ops.count; i++)
        visit_op(self, self->ops.items[i]);

    u32_vector roots = {0};
    FOR_EACH_ARGUMENT(parameter, body, body_entry(body)) {
        bool is_wanted = self->class_of[parameter] || value_has(self, parameter, VALUE_IS_POINTER);
        VECTOR_PUSH(self->scratch, &roots, is_wanted ? class_of_value(self, parameter) : 0);
    }
    self->summary.parameter_count = roots.count;
    for (uint32_t i = 0; i < self->summary.result_count; i++)
        VECTOR_PUSH(self->scratch, &roots, self->result_classes.items[i]);
    for (uint32_t i = 0; i < self->globals.count; i++)
        VECTOR_PUSH(self->scratch, &roots, class_of_global(self, self->globals.items[i]));
    for (uint32_t i = 0; i < roots.count; i++)
        limit_depth(self, roots.items[i]);
    number_ports(self, &roots);
    describe_ports(self, roots);
}
