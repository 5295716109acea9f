/* The stages that solve one function: classes.c groups its pointers, links.c says what depends on what, and
 * function.c runs the data-flow solver both ways and keeps the result. */
#pragma once

#include "analysis/alias.h"
#include "analysis/dataflow/solver.h"
#include "passes/activity/activity.h"

enum {
    EXTERNAL_CLASS = 1
};

/* What a value's type lets it be. */
enum {
    VALUE_IS_POINTER = 1 << 0,
    VALUE_CARRIES_DATA = 1 << 1,
    VALUE_CARRIES_POINTERS = 1 << 2,
    VALUE_MAY_HOLD_ADDRESS = 1 << 3 /* as a byte or a wide integer may, too */
};

typedef struct {
    uint32_t parent; /* in the union-find forest */
    uint32_t pointee;
    uint32_t flags;
    uint32_t port; /* plus one */
} pointer_class;

/* What the summary does for a call that uses one. */
typedef struct {
    const activity_summary *summary;
    uint32_t first_class; /* the caller's class for port 0; the others follow */
} call_instance;

typedef struct {
    const plait_body *body;
    const module_activity *module;
    /* The component whose functions are taken to do anything, or NO_FUNCTION. Any other that has no summary
     * yet is taken to do nothing. */
    uint32_t unknown_component;
    arena *scratch;
    dominance tree;
    plait_solver solver;
    const plait_solution *reachable; /* NULL if no branch is constant */
    u32_vector ops;                  /* the reachable ones that are not debug markers, in dominance order */
    successor_vector successors;
    uint32_t pointer_bits; /* an integer this wide may hold an address; 0 if none does */
    uint8_t *traits;       /* by node */

    /* From classes.c. */
    VECTOR(pointer_class) classes;
    uint32_t *class_of; /* by node */
    hash_map global_classes;
    u32_vector globals;
    u32_vector result_classes;
    VECTOR(call_instance) instances; /* for each call, in order */
    u32_vector ports;                /* the class of each class port */
    activity_summary summary;

    /* From links.c. */
    uint32_t first_cell, slot_count;
    VECTOR(slot_pair) links;   /* a derivative may pass from one slot to the other */
    slot_pair *link_ranges;    /* by op: its places in `links` */
    memory_contents *contents; /* by class */
    uint32_t *written;         /* by class: a slot for all that is written to it, or 0 */
    VECTOR(call_ports) calls;
    u32_vector call_slots;
} function_solver;

uint8_t traits_of_type(const plait_module *module, plait_ref type, uint32_t pointer_bits);

/* Takes any reference. */
static inline bool value_has(const function_solver *self, plait_ref value, uint8_t trait)
{
    if (value < REF_INDEX_LIMIT)
        return self->traits[value] & trait;
    return entity_kind_of(self->body->module, value) == ENTITY_SYMBOL && trait != VALUE_CARRIES_DATA;
}

/* A call's operands start with its callee. */
static inline uint32_t first_argument_of(const plait_body *body, plait_ref op)
{
    return meaning_of(body, op) == PLAIT_MEANING_CALL;
}

/* Fills all of the summary but its rows. */
void find_classes(function_solver *self);

void find_links(function_solver *solver);

/* The representative of the class that a value points into; 0 if it points nowhere. */
uint32_t class_of_value(function_solver *self, plait_ref value);
uint32_t class_find(function_solver *self, uint32_t class);

/* What an op or a call without a summary does. With PLAIT_EFFECT_OTHER it reaches the external class. */
uint32_t activity_effects(const function_solver *self, plait_ref op);

/* Whether a value of this type may itself hold a derivative. An integer may, as the bits of a float, and so
 * may an untyped pointer, which is how a union of both is passed. */
bool type_carries_data(const plait_module *module, plait_ref type);

/* NULL if the call cannot be reached. */
const call_ports *find_call_ports(const function_activity *function, plait_ref op);

/* The result lives in what `allocate` gives, which is called once. */
const function_activity *solve_function(const module_activity *module, uint32_t function,
                                        uint32_t unknown_component, arena *scratch,
                                        void *(*allocate)(void *context, size_t size), void *context);
