/* Activity analysis: which values and ops carry derivatives from a function's inputs to its outputs.
 *
 * Each function is solved once, callees first, for all its inputs and outputs at once: every value gets the
 * set of ports that it depends on and the set that depend on it. A port is a parameter, a result, or a class
 * of memory that callers can see. A value is active where those sets meet the active ports. */
#pragma once

#include "analysis/call_graph.h"
#include "support/vector.h"

enum {
    /* Further parameters or results share the last port, and further classes join EXTERNAL_PORT. */
    VALUE_PORT_LIMIT = 128,
    CLASS_PORT_LIMIT = 128,
    PORT_WORDS = (VALUE_PORT_LIMIT + CLASS_PORT_LIMIT) / 64,
    /* Among class ports: the memory that unknown code can reach. */
    EXTERNAL_PORT = 0
};

#define NO_PORT UINT32_MAX

typedef struct {
    uint64_t words[PORT_WORDS];
} port_set;

enum {
    CLASS_POINTED_TO = 1 << 0, /* by a value of pointer type, and not just a handle or an integer */
    CLASS_CONCURRENT = 1 << 1  /* other invocations write it, so program order says nothing */
};

typedef struct {
    uint32_t pointee; /* the class that pointers kept in this one point to, or NO_PORT */
    uint32_t flags;
} class_port;

typedef struct {
    plait_ref symbol;
    uint32_t port;
} global_port;

/* All that a caller needs to know. In a set, the value ports come first and class port i is bit value_count +
 * i. */
typedef struct {
    uint32_t parameter_count, result_count, value_count, class_count, global_count;
    uint32_t words;                /* in each set */
    uint32_t globals_are_external; /* every global, listed or not, is in EXTERNAL_PORT */
    uint32_t has_unknown_exit; /* an opaque terminator may return its operands, which reach EXTERNAL_PORT */
    const uint32_t *value_classes; /* class ports of the parameters, then of the results */
    const class_port *classes;
    const global_port *globals;
    const uint64_t
        *rows; /* by port: the inputs that reach a result, or that the function writes to a class */
} activity_summary;

typedef struct {
    uint32_t pointee;
    uint32_t first, last; /* slots: its contents on entry, and with every write */
} memory_contents;

/* The slots of a call: for each of the callee's ports what goes in and what comes out, then its hubs, through
 * which all that it computes passes. If the summary was not used there are no ports. */
typedef struct {
    plait_ref op;
    uint32_t port_count, hub_count;
    uint32_t first; /* in `call_slots` */
} call_ports;

/* A node's slot is its reference. */
typedef struct {
    activity_summary summary;
    const uint8_t *sources, *sinks; /* for each slot, the first `set_size` bytes of a set */
    uint32_t set_size;
    const uint32_t *classes; /* by node: the class that it points into, or 0; NULL if there is no pointer */
    const memory_contents *contents; /* by class, from 1 */
    const call_ports *calls;         /* in order of `op` */
    uint32_t call_count;
    const uint32_t *call_slots;
} function_activity;

typedef struct {
    const call_graph *graph;
    const function_activity **functions; /* NULL for a declaration */
} module_activity;

/* Of a symbol table. Gives a `module_activity`. */
extern const plait_analysis_info activity_analysis;

/* The active ports of one function. */
typedef struct {
    port_set inputs, outputs;
    bool is_reached;
} activity_context;

static inline void port_set_add(port_set *set, uint32_t port)
{
    set->words[port / 64] |= UINT64_C(1) << port % 64;
}

static inline void port_set_remove(port_set *set, uint32_t port)
{
    set->words[port / 64] &= ~(UINT64_C(1) << port % 64);
}

static inline bool ports_have(const uint64_t *words, uint32_t port)
{
    return words[port / 64] >> port % 64 & 1;
}

static inline bool ports_meet(const uint64_t *words, uint32_t count, const port_set *set)
{
    uint64_t common = 0;
    for (uint32_t i = 0; i < count; i++)
        common |= words[i] & set->words[i];
    return common != 0;
}

/* Whether a slot's set, among a function's `sources` or `sinks`, meets another. */
static inline bool slot_meets(const function_activity *function, const uint8_t *sets, uint32_t slot,
                              const port_set *set)
{
    const uint8_t *own = sets + (size_t)slot * function->set_size, *other = (const uint8_t *)set->words;
    uint8_t common = 0;
    for (uint32_t i = 0; i < function->set_size; i++)
        common |= own[i] & other[i];
    return common != 0;
}

static inline uint32_t value_port(uint32_t index)
{
    return MIN(index, VALUE_PORT_LIMIT - 1);
}

/* Adds a class port, which may be NO_PORT, and if `deeply` all that it points to. */
void add_class_ports(const activity_summary *summary, uint32_t port, bool deeply, port_set *set);

/* NO_PORT if the function and its callees do not touch the global. */
uint32_t port_of_global(const activity_summary *summary, plait_ref symbol);

/* Completes the context of a function that is called from outside, where any two pointers may overlap unless
 * one of them is a parameter whose value port is in `restricted`. */
void assume_aliasing(const activity_summary *summary, const port_set *restricted, activity_context *context);

/* Given a context for each function, reached only at the roots, joins into each what its reached callers ask.
 */
void spread_contexts(worker *self, const module_activity *activity, activity_context *contexts);

/* The answers for one function in one context. */
typedef struct {
    const plait_body *body;
    const function_activity *function;
    const activity_context *context;
} activity_view;

/* Whether it, or the memory that it leads to, depends on an active input; reaches an active output; does
 * both. */
bool value_is_varied(const activity_view *view, plait_ref value);
bool value_is_useful(const activity_view *view, plait_ref value);
bool value_is_active(const activity_view *view, plait_ref value);

/* The ports behind the first two of those. */
void value_ports(const activity_view *view, plait_ref value, port_set *sources, port_set *sinks);

/* By node: whether an op computes, moves or stores a derivative, itself or in its regions. */
bool *find_active_ops(const activity_view *view, arena *memory);

/* Whether a value of this type may be a float or hold one; whether it may lead to one through a pointer. */
bool type_holds_floats(const plait_module *module, plait_ref type);
bool type_points_to_floats(const plait_module *module, plait_ref type);

/* Whether it is a pointer or a handle, or may hold one. */
bool type_carries_pointers(const plait_module *module, plait_ref type);
