#include "ir/entity.h"

#include "support/hash.h"

enum {
    INHERITED_FLAGS = ENTITY_HAS_SYMBOLS | (0xff & -ENTITY_FIRST_FORMAT_FLAG),
    /* Threads take indices this many at a time, so that they share neither the counter nor cache lines. */
    INDEX_BATCH = 32
};

typedef struct {
    entity **slot;
    uint32_t next;
    uint32_t end;
} index_range;

static entity **segment_for(plait_module *module, uint32_t top_bit)
{
    _Atomic(entity **) *place = &module->segments[top_bit - ENTITY_FIRST_SEGMENT_BITS];
    entity **segment = atomic_load_explicit(place, memory_order_acquire);
    if (segment)
        return segment;
    entity **fresh = memory_zeroed((size_t)1 << top_bit, sizeof(entity *));
    if (atomic_compare_exchange_strong_explicit(place, &segment, fresh, memory_order_acq_rel,
                                                memory_order_acquire))
        return fresh;
    free(fresh);
    return segment;
}

static void refill_range(plait_module *module, index_range *range)
{
    range->next = atomic_fetch_add_explicit(&module->entity_limit, INDEX_BATCH, memory_order_relaxed);
    if (range->next >= REF_INDEX_LIMIT)
        out_of_memory();
    range->end = range->next + INDEX_BATCH;
    uint32_t position = range->next + (1u << ENTITY_FIRST_SEGMENT_BITS);
    uint32_t top_bit = 31 - (uint32_t)__builtin_clz(position);
    range->slot = segment_for(module, top_bit) + (position ^ 1u << top_bit);
}

static void give_index(plait_module *module, entity *fresh)
{
    index_range *range = per_thread_get(&module->index_ranges, sizeof *range);
    if (range->next == range->end)
        refill_range(module, range);
    fresh->node.value = ref_make(REF_ENTITY, range->next++);
    *range->slot++ = fresh;
}

static unsigned inherited_from(const plait_module *module, plait_ref ref)
{
    return ref_is_entity(ref) ? entity_at(module, ref)->flags & INHERITED_FLAGS : 0;
}

static void copy_or_clear(void *to, const void *from, size_t size)
{
    if (from)
        memcpy(to, from, size);
    else
        memset(to, 0, size);
}

static entity *create(plait_module *module, const entity_key *key, uint32_t hash)
{
    size_t children_size = key->child_count * sizeof(plait_ref);
    entity *fresh =
        arena_allocate(heap_arena(&module->heap), sizeof *fresh + children_size + key->data_size + 1);
    *fresh = (entity){
        .node.hash = hash,
        .kind = (uint8_t)key->kind,
        .code = key->code,
        .type = key->type,
        .decorations = key->decorations,
        .extent = key->extent,
        .child_count = key->child_count,
        .data_size = key->data_size,
    };
    char *data = (char *)fresh->children + children_size;
    copy_or_clear(fresh->children, key->children, children_size);
    copy_or_clear(data, key->data, key->data_size);
    data[key->data_size] = '\0';

    unsigned flags =
        key->flags | inherited_from(module, key->type) | inherited_from(module, key->decorations);
    for (uint32_t i = 0; i < key->child_count; i++)
        flags |= inherited_from(module, fresh->children[i]);
    fresh->flags = (uint8_t)(key->kind == ENTITY_SYMBOL ? flags | ENTITY_HAS_SYMBOLS : flags);
    give_index(module, fresh);
    return fresh;
}

static uint32_t hash_key(const entity_key *key)
{
    uint64_t hash = hash_mix((uint64_t)key->kind << 48 | (uint64_t)key->code << 32, key->extent);
    hash = hash_mix(hash, (uint64_t)key->type << 32 | key->decorations);
    for (uint32_t i = 0; i < key->child_count; i++)
        hash = hash_mix(hash, key->children[i]);
    return (uint32_t)(key->data_size ? hash_bytes(key->data, key->data_size, 0) ^ hash : hash);
}

/* Inherited flags follow from the rest of the content, so they are not compared. */
static bool matches(const entity *candidate, const entity_key *key)
{
    return candidate->kind == key->kind && candidate->code == key->code && candidate->type == key->type &&
           candidate->decorations == key->decorations && candidate->extent == key->extent &&
           ((candidate->flags ^ key->flags) & ~INHERITED_FLAGS) == 0 &&
           candidate->child_count == key->child_count && candidate->data_size == key->data_size &&
           (!key->child_count ||
            memcmp(candidate->children, key->children, key->child_count * sizeof(plait_ref)) == 0) &&
           (!key->data_size || memcmp(entity_data(candidate), key->data, key->data_size) == 0);
}

static plait_ref search(intern_cursor *cursor, const entity_key *key)
{
    for (const intern_node *node; (node = intern_next(cursor));)
        if (matches((const entity *)node, key))
            return node->value;
    return 0;
}

static plait_ref find_in(const plait_module *module, const entity_key *key, uint32_t hash)
{
    intern_cursor cursor = intern_begin(&module->interned, hash);
    return search(&cursor, key);
}

plait_ref entity_intern(plait_module *module, const entity_key *key)
{
    assert(!(key->flags & ENTITY_NOMINAL));
    intern_cursor cursor = intern_begin(&module->interned, hash_key(key));
    plait_ref inherited = UNLIKELY(module->base) ? find_in(module->base, key, cursor.hash) : 0;
    if (inherited)
        return inherited;
    entity *fresh = NULL;
    for (;;) {
        /* The loser of a race leaves its copy in the arena, where nothing refers to it. */
        plait_ref found = search(&cursor, key);
        if (found)
            return found;
        if (!fresh)
            fresh = create(module, key, cursor.hash);
        if (intern_try_link(&cursor, &fresh->node))
            return entity_ref(fresh);
    }
}

entity *entity_create_nominal(plait_module *module, const entity_key *key)
{
    entity *fresh = create(module, key, 0);
    fresh->flags |= ENTITY_NOMINAL;
    return fresh;
}

void entity_inherit(plait_module *module, const plait_module *base)
{
    assert(!entity_index_limit(module) && !base->base);
    module->base = base;
    atomic_store_explicit(&module->entity_limit, entity_index_limit(base), memory_order_relaxed);
    for (uint32_t i = 0; i < ENTITY_SEGMENT_COUNT; i++) {
        entity **segment = atomic_load_explicit(&base->segments[i], memory_order_relaxed);
        uint32_t top_bit = ENTITY_FIRST_SEGMENT_BITS + i;
        if (segment)
            memcpy(segment_for(module, top_bit), segment, sizeof(entity *) << top_bit);
    }
}

entity_key entity_key_of(const entity *source)
{
    return (entity_key){
        .kind = (entity_kind)source->kind,
        .flags = source->flags & (uint8_t)~ENTITY_NOMINAL,
        .code = source->code,
        .type = source->type,
        .decorations = source->decorations,
        .extent = source->extent,
        .child_count = source->child_count,
        .data_size = source->data_size,
        .children = source->children,
        .data = entity_data(source),
    };
}

plait_ref literal_intern(plait_module *module, int64_t value)
{
    return entity_intern(module,
                         &(entity_key){.kind = ENTITY_LITERAL, .data = &value, .data_size = sizeof value});
}
