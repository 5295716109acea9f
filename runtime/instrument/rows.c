#include "runtime/instrument/rows.h"

#include "support/arena_printf.h"
#include "support/hash.h"

void row_tree_init(row_tree *tree)
{
    *tree = (row_tree){.root = {.name = ""}};
    pthread_mutex_init(&tree->lock, NULL);
    VECTOR_PUSH(&tree->memory, &tree->rows, &tree->root);
}

void row_tree_destroy(row_tree *tree)
{
    pthread_mutex_destroy(&tree->lock);
    arena_free(&tree->memory);
}

/* All lists of one adaptor share a row, whichever child they ran on. */
static uint32_t position_of(const plait_event *event)
{
    return event->kind == PLAIT_EVENT_PIPELINE ? 0 : event->position;
}

static inline bool row_matches(const report_row *row, const report_row *parent, const plait_event *event)
{
    return row && row->parent == parent && row->kind == event->kind && row->position == position_of(event) &&
           row->pass == event->pass && row->analysis == event->analysis &&
           (event->pass || event->analysis || strcmp(row->name, event->name) == 0);
}

static const report_row *find_or_add(row_tree *tree, report_row *parent, const plait_event *event)
{
    for (uint32_t i = 0; i < parent->children.count; i++)
        if (row_matches(parent->children.items[i], parent, event))
            return parent->children.items[i];
    report_row *row = ARENA_ARRAY(&tree->memory, report_row, 1);
    *row = (report_row){parent,
                        event->kind,
                        position_of(event),
                        tree->rows.count,
                        arena_printf(&tree->memory, "%s", event->name),
                        event->pass,
                        .analysis = event->analysis};
    VECTOR_PUSH(&tree->memory, &tree->rows, row);
    VECTOR_PUSH(&tree->memory, &parent->children, row);
    return row;
}

const report_row *row_for_event(row_tree *tree, row_cache *cache, const report_row *parent,
                                const plait_event *event)
{
    if (!parent)
        parent = &tree->root;
    uint64_t hash = hash_mix((uintptr_t)parent + position_of(event), (uintptr_t)event->name << 16);
    const report_row **recent = cache->recent[hash % ROW_CACHE_SIZE];
    if (LIKELY(row_matches(recent[0], parent, event)))
        return recent[0];
    if (row_matches(recent[1], parent, event))
        return recent[1];
    pthread_mutex_lock(&tree->lock);
    recent[1] = recent[0];
    recent[0] = find_or_add(tree, tree->rows.items[parent->number], event);
    pthread_mutex_unlock(&tree->lock);
    return recent[0];
}

/* Stages as they came, then analyses, then everything else by its place in the pipeline. */
static uint64_t rank_of(const report_row *row)
{
    if (row->kind == PLAIT_EVENT_STAGE)
        return row->number;
    return row->kind == PLAIT_EVENT_ANALYSIS ? UINT32_MAX : (uint64_t)UINT32_MAX + 1 + row->position;
}

static int compare_rows(const void *left, const void *right)
{
    const report_row *a = *(report_row *const *)left, *b = *(report_row *const *)right;
    if (rank_of(a) != rank_of(b))
        return rank_of(a) < rank_of(b) ? -1 : 1;
    return strcmp(a->name, b->name);
}

void row_tree_sort(row_tree *tree)
{
    for (uint32_t i = 0; i < tree->rows.count; i++) {
        report_row *row = tree->rows.items[i];
        if (row->children.count > 1)
            qsort(row->children.items, row->children.count, sizeof(report_row *), compare_rows);
    }
}

bool row_is_shown(const report_row *row)
{
    if (row->kind == PLAIT_EVENT_STAGE)
        return row->parent && strcmp(row->name, PIPELINE_STAGE_NAME) != 0;
    if (row->kind != PLAIT_EVENT_PIPELINE)
        return true;
    unsigned pipelines = 0;
    for (uint32_t i = 0; i < row->parent->children.count; i++)
        pipelines += row->parent->children.items[i]->kind == PLAIT_EVENT_PIPELINE;
    return pipelines > 1;
}

void row_append_name(buffer *out, const report_row *row)
{
    if (row->kind == PLAIT_EVENT_PIPELINE)
        buffer_printf(out, "'%s' Pipeline", row->name);
    else
        buffer_printf(out, "%s%s", row->kind == PLAIT_EVENT_ANALYSIS ? "(A) " : "", row->name);
}

void *table_extend(void *items, uint32_t *count, uint32_t index, size_t item_size)
{
    uint32_t larger = index * 2 + 16;
    char *bytes = memory_resize(items, larger * item_size);
    memset(bytes + *count * item_size, 0, (larger - *count) * item_size);
    *count = larger;
    return bytes;
}
