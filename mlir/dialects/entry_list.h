/* A dictionary that is being put together or taken apart. */
#pragma once

#include "mlir/entities.h"
#include "support/vector.h"

/* Change it only through the functions here. */
typedef struct {
    plait_module *module;
    arena *memory;
    plait_ref unchanged; /* the dictionary that it came from, until it differs from that */
    VECTOR(mlir_entry) list;
} entry_list;

/* `dictionary` may be none. */
entry_list entries_from(plait_module *module, plait_ref dictionary, arena *memory);

/* Each is linear in the length of the list. The first two give none if there is no such entry. */
plait_ref entries_get(const entry_list *entries, const char *name);
plait_ref entries_take(entry_list *entries, const char *name);
void entries_set(entry_list *entries, text_span name, plait_ref value);

/* Keeps the entries whose names `is_wanted` is true of. */
void entries_filter(entry_list *entries, bool (*is_wanted)(const void *context, text_span name),
                    const void *context);

/* None if there is no entry. */
plait_ref entries_dictionary(entry_list *entries);
