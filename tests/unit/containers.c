/* The support library's containers and allocators, against simple models. */
#include "support/bitset.h"
#include "support/hash_map.h"
#include "support/heap.h"
#include "tests/support/random.h"

#include <criterion/criterion.h>

enum {
    RANGE = 1000
};

Test(containers, hash_map_agrees_with_an_array)
{
    random_source random = {1, 0};
    uint32_t model[RANGE] = {0};
    hash_map map = {0};
    for (uint32_t step = 0; step < 5 * RANGE; step++) {
        uint32_t key = random_below(&random, RANGE);
        cr_assert_eq(hash_map_get(&map, (key + UINT64_C(1)) << 32), model[key]);
        *hash_map_at(NULL, &map, (key + UINT64_C(1)) << 32) = model[key] = step;
    }
    free(map.slots);
}

Test(containers, hash_index_yields_every_value_of_a_hash)
{
    arena memory = {0};
    hash_index index = {0};
    for (uint32_t value = 1; value <= RANGE; value++)
        hash_index_add(&memory, &index, value % 10, value);
    uint32_t probe = 0, sum = 0;
    for (hash_index_slot *slot; (slot = hash_index_next(&index, 3, &probe));)
        sum += slot->value;
    cr_assert_eq(sum, 100 * 3 + 10 * 99 * 100 / 2);
    arena_free(&memory);
}

Test(containers, bitset_finds_its_members_in_order)
{
    random_source random = {2, 0};
    arena memory = {0};
    bitset set = bitset_create(&memory, RANGE);
    bool model[RANGE] = {0};
    for (uint32_t step = 0; step < 40; step++) {
        uint32_t member = random_below(&random, RANGE);
        cr_assert_eq(bitset_add(&set, member), !model[member]);
        model[member] = true;
    }
    for (uint32_t from = RANGE, next = RANGE; from-- > 0;) {
        next = model[from] ? from : next;
        cr_assert_eq(bitset_next(&set, from), next);
    }
    cr_assert_not(bitset_has(&set, RANGE + 64));
    arena_free(&memory);
}

Test(containers, arena_keeps_what_lies_before_a_mark)
{
    arena memory = {0};
    char *kept = arena_copy(&memory, "kept", 5);
    arena_mark mark = arena_save(&memory);
    char *first = arena_allocate(&memory, 8);
    for (size_t size = 1; size < 1 << 22; size *= 3)
        memset(arena_allocate(&memory, size), 0xff, size);
    arena_restore(&memory, mark);
    cr_assert_eq(arena_allocate(&memory, 8), first);
    cr_assert_str_eq(kept, "kept");
    arena_free(&memory);
}

Test(containers, heap_blocks_never_overlap)
{
    random_source random = {3, 0};
    shared_heap heap;
    heap_init(&heap, true);
    struct {
        unsigned char *bytes;
        size_t size;
    } blocks[64] = {0};
    for (uint32_t step = 0; step < RANGE; step++) {
        uint32_t slot = random_below(&random, COUNT_OF(blocks));
        size_t intact = 0;
        while (intact < blocks[slot].size && blocks[slot].bytes[intact] == slot)
            intact++;
        cr_assert_eq(intact, blocks[slot].size);
        heap_release(&heap, blocks[slot].bytes, blocks[slot].size);
        blocks[slot].size = heap_usable_size(1 + random_below(&random, 2u << random_below(&random, 20)));
        blocks[slot].bytes = memset(heap_allocate(&heap, blocks[slot].size), (int)slot, blocks[slot].size);
    }
    heap_destroy(&heap, NULL);
}
