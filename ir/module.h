/* A module: the memory, the entities and the tree of bodies of one input. */
#pragma once

#include "ir/ref.h"
#include "plait/description.h"
#include "support/heap.h"
#include "support/intern_table.h"

typedef struct entity entity;
typedef struct format_interface format_interface;

/* Every format's table of descriptions opens with these, by way of COMMON_DESCRIPTIONS. */
enum {
    CODE_ERASED,
    CODE_ARGUMENT,
    CODE_EXTRA_RESULT,
    CODE_FIRST_OP
};

#define COMMON_DESCRIPTIONS                                \
    [CODE_ERASED] = {.name = "erased op"},                 \
    [CODE_ARGUMENT] = {.name = "block argument",           \
                       .traits = PLAIT_TRAIT_PURE,         \
                       .meaning = PLAIT_MEANING_ARGUMENT}, \
    [CODE_EXTRA_RESULT] = {                                \
        .name = "result", .traits = PLAIT_TRAIT_PURE, .meaning = PLAIT_MEANING_EXTRA_RESULT}

enum {
    ENTITY_FIRST_SEGMENT_BITS = 8,
    ENTITY_SEGMENT_COUNT = REF_INDEX_BITS - ENTITY_FIRST_SEGMENT_BITS + 1
};

struct plait_module {
    const format_interface *format;
    const plait_op_description *descriptions; /* by code; must outlive the module */
    uint32_t description_count;
    void *format_data; /* the format's own: header, names, source text */
    char *file_name;   /* for diagnostics */

    /* The driver's: the bytes that it was read from, if the module owns them. */
    struct input_file *input;

    /* Holds just the root op, so that every other body has an anchor op in a parent. */
    plait_body *top;

    /* Frees what the analysis cache keeps in a body's `analyses`. Set by the runtime. */
    void (*drop_analyses)(plait_body *body);

    /* The runtime's: not NULL while a run checks its passes. */
    struct pass_checker *checker;

    shared_heap heap;
    intern_table interned;
    const plait_module *base; /* whose entities are this module's too, or NULL; see entity_inherit */

    /* Entities by index, in segments that double. A release publishes a segment; its entries are published
     * by whatever hands the reference to another thread. */
    _Atomic(entity **) segments[ENTITY_SEGMENT_COUNT];
    per_thread index_ranges;
    _Alignas(CACHE_LINE) _Atomic uint32_t entity_limit; /* hands out ranges of indices; publishes nothing */
};

/* An empty module whose top body has one empty block. `expected_entities` only tunes speed. */
plait_module *module_create(const format_interface *format, const plait_op_description *descriptions,
                            uint32_t description_count, const char *file_name, size_t expected_entities);

void module_destroy(plait_module *module);

/* The same, but it leaves the bulk of the memory in the list, so that several threads can free it. */
void module_dismantle(plait_module *module, block_list *left);

/* Makes the root op, which must be isolated, and returns its empty body. */
plait_body *module_create_root(plait_module *module, uint16_t code, plait_ref attributes, plait_ref location);

/* The body of the root op. */
plait_body *module_root(const plait_module *module);
