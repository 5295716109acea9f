/* The state behind plait/spirv_builder.h. Front ends' instructions are kept as words, and become a module by
 * way of the reader, so that they get its checks. */
#pragma once

#include "ir/diagnostics.h"
#include "runtime/scheduler/scheduler.h"
#include "spirv/builder/stream.h"
#include "spirv/requirements/target.h"

struct plait_spirv_body {
    plait_spirv_builder *builder;
    plait_spirv_body *next;
    const entity *function; /* NULL for a definition of what is not a function */
    bool is_exported;
    uint32_t parameter_count;
    u32_vector local_types; /* by local reference: the parameters, the entry label, then the rest */
    word_stream opening;    /* the parameters, the entry label and the variables */
    word_stream code;
    word_stream hoisted; /* what belongs outside the function */
    char *mistake;       /* the first */
};

struct plait_spirv_builder {
    const spirv_target *target; /* NULL if its name was a mistake */
    plait_spirv_flavor flavor;
    plait_module *declarations;         /* only a table of entities */
    _Atomic(plait_spirv_body *) bodies; /* a release publishes a body's `next` */
    pthread_mutex_t mistake_lock;
    char *mistake; /* outside bodies; the least in byte order, which no schedule changes */
};

/* Keeps "NAME PROBLEM" as a mistake, with the opcode's name. */
void builder_note_mistake(plait_spirv_builder *builder, uint32_t opcode, const char *problem);

/* "NAME PROBLEM", from malloc. */
char *describe_mistake(uint32_t opcode, const char *problem);

/* Reports the mistakes, or makes a binary that lacks only its requirements and interfaces. The caller frees
 * `words->items`. */
bool builder_encode(worker *self, plait_spirv_builder *builder, u32_vector *words, plait_diagnostics *out);

/* Declares what the module read from that binary needs. False if the target does not have it. */
bool builder_complete(worker *self, const plait_spirv_builder *builder, plait_module *module,
                      plait_diagnostics *out);
