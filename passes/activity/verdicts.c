/* Reads verdicts off a solved function. */
#include "passes/activity/function.h"

enum {
    /* Memory that lies more loads than this behind a pointer is taken to be active. */
    LONGEST_CHAIN = 32,
    VARIED = 1,
    USEFUL = 2
};

const call_ports *find_call_ports(const function_activity *function, plait_ref op)
{
    uint32_t low = 0;
    for (uint32_t high = function->call_count; high - low > 1;) {
        uint32_t middle = (low + high) / 2;
        *(function->calls[middle].op <= op ? &low : &high) = middle;
    }
    return function->call_count && function->calls[low].op == op ? &function->calls[low] : NULL;
}

static uint32_t judge_slots(const activity_view *view, uint32_t source, uint32_t sink)
{
    const function_activity *function = view->function;
    return (slot_meets(function, function->sources, source, &view->context->inputs) ? VARIED : 0) |
           (slot_meets(function, function->sinks, sink, &view->context->outputs) ? USEFUL : 0);
}

static bool holds_data(const activity_view *view, plait_ref value)
{
    return ref_is_local(value) && type_carries_data(view->body->module, value_type(view->body, value));
}

static bool is_active_data(const activity_view *view, plait_ref value)
{
    return holds_data(view, value) && judge_slots(view, value, value) == (VARIED | USEFUL);
}

/* The next class along a chain of pointees; 0 once it ends or has come round. `seen` holds the chain so far.
 */
static uint32_t next_class(const activity_view *view, uint32_t *seen, uint32_t count)
{
    uint32_t next = view->function->contents[seen[count - 1]].pointee;
    for (uint32_t i = 0; i < count; i++)
        if (seen[i] == next)
            return 0;
    return next;
}

/* The classes that a value leads to. Returns how many, or LONGEST_CHAIN if there may be more. */
static uint32_t list_classes(const activity_view *view, plait_ref value, uint32_t *classes)
{
    uint32_t count = 0;
    for (uint32_t class = ref_is_local(value) && view->function->classes ? view->function->classes[value] : 0;
         class && count < LONGEST_CHAIN; class = next_class(view, classes, count))
        classes[count++] = class;
    return count;
}

/* Whether the value, or any one class behind it, has all of these properties. */
static bool value_is(const activity_view *view, plait_ref value, uint32_t wanted)
{
    if (holds_data(view, value) && (judge_slots(view, value, value) & wanted) == wanted)
        return true;
    uint32_t classes[LONGEST_CHAIN], count = list_classes(view, value, classes);
    for (uint32_t i = 0; i < count; i++) {
        const memory_contents *contents = &view->function->contents[classes[i]];
        if ((judge_slots(view, contents->last, contents->first) & wanted) == wanted)
            return true;
    }
    return count == LONGEST_CHAIN;
}

bool value_is_varied(const activity_view *view, plait_ref value)
{
    return value_is(view, value, VARIED);
}

bool value_is_useful(const activity_view *view, plait_ref value)
{
    return value_is(view, value, USEFUL);
}

bool value_is_active(const activity_view *view, plait_ref value)
{
    return value_is(view, value, VARIED | USEFUL);
}

void value_ports(const activity_view *view, plait_ref value, port_set *sources, port_set *sinks)
{
    const function_activity *function = view->function;
    size_t size = function->set_size;
    uint32_t classes[LONGEST_CHAIN], count = list_classes(view, value, classes);
    *sources = *sinks = (port_set){0};
    for (uint32_t i = holds_data(view, value) ? 0 : 1; i <= count; i++) {
        memory_contents slots =
            i ? function->contents[classes[i - 1]] : (memory_contents){.first = value, .last = value};
        for (size_t byte = 0; byte < size; byte++) {
            ((uint8_t *)sources->words)[byte] |= function->sources[slots.last * size + byte];
            ((uint8_t *)sinks->words)[byte] |= function->sinks[slots.first * size + byte];
        }
    }
}

static bool call_is_active(const activity_view *view, plait_ref op)
{
    const call_ports *call = find_call_ports(view->function, op);
    for (uint32_t i = 0; call && i < call->hub_count; i++) {
        uint32_t hub = view->function->call_slots[call->first + 2 * call->port_count + i];
        if (judge_slots(view, hub, hub) == (VARIED | USEFUL))
            return true;
    }
    return false;
}

static bool op_is_active(const activity_view *view, plait_ref op)
{
    const plait_body *body = view->body;
    plait_meaning meaning = meaning_of(body, op);
    if (meaning == PLAIT_MEANING_STORE)
        return value_is_active(view, op_value(body, op));
    if (meaning == PLAIT_MEANING_CALL)
        return call_is_active(view, op);
    for (uint32_t i = op_result_count(body, op); i-- > 0;)
        if (is_active_data(view, op + i))
            return true;
    /* What an op with effects computes passes through its own slot. */
    return op_own_effects(body, op) && meaning != PLAIT_MEANING_LOAD &&
           judge_slots(view, op, op) == (VARIED | USEFUL);
}

bool *find_active_ops(const activity_view *view, arena *memory)
{
    const plait_body *body = view->body;
    bool *active = ARENA_ZEROED(memory, bool, body_node_limit(body));
    FOR_EACH_NODE(node, body) {
        if (!node_is_op(body, node) || !op_is_active(view, node))
            continue;
        for (plait_ref op = node; op && !active[op]; op = block_parent_op(body, node_at(body, op)->parent))
            active[op] = true;
    }
    return active;
}
