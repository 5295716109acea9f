/* The rows of a report: a tree that follows the pipeline, with one row for all events at the same place in
 * it. Threads share the tree, and each keeps its own figures by row number. */
#pragma once

#include "runtime/instrument/events.h"

typedef struct report_row report_row;

struct report_row {
    const report_row *parent;
    plait_event_kind kind;
    uint32_t position;
    uint32_t number; /* from 0 for the root, in the order of first sight */
    const char *name;
    const plait_pass_info *pass;
    const plait_analysis_info *analysis;
    VECTOR(report_row *) children; /* under the tree's lock */
};

typedef struct {
    pthread_mutex_t lock;
    arena memory;
    report_row root;
    VECTOR(report_row *) rows; /* by number */
} row_tree;

enum {
    ROW_CACHE_SIZE = 1024
};

/* One thread's way around the lock. Zero-initialized is empty. */
typedef struct {
    const report_row *recent[ROW_CACHE_SIZE][2];
} row_cache;

void row_tree_init(row_tree *tree);
void row_tree_destroy(row_tree *tree);

/* `parent` may be NULL for the root. */
const report_row *row_for_event(row_tree *tree, row_cache *cache, const report_row *parent,
                                const plait_event *event);

/* Once no run is under way: puts children in an order that does not depend on the schedule. */
void row_tree_sort(row_tree *tree);

/* False for a row that says nothing its parent does not; its children then stand in its place. */
bool row_is_shown(const report_row *row);

/* As people see it. */
void row_append_name(buffer *out, const report_row *row);

/* Extends a thread's table, on malloc, with zeros so that it has this index. */
#define TABLE_AT(table, index)                                                                        \
    (UNLIKELY((index) >= (table)->count)                                                              \
         ? (void)((table)->items =                                                                    \
                      table_extend((table)->items, &(table)->count, (index), sizeof *(table)->items)) \
         : (void)0,                                                                                   \
     &(table)->items[index])

void *table_extend(void *items, uint32_t *count, uint32_t index, size_t item_size);
