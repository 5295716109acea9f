#include "support/intern_table.h"

enum {
    FEWEST_BUCKETS = 64,
    MOST_BUCKETS = 1 << 22 /* leaves the trees enough of the hash's bits */
};

void intern_table_init(intern_table *table, size_t expected)
{
    uint32_t count = FEWEST_BUCKETS;
    while (count < expected && count < MOST_BUCKETS)
        count *= 2;
    /* Not calloc: a page that is read before it is written faults twice, and the second time stops every
     * thread. */
    size_t size = count * sizeof *table->buckets;
    table->buckets = memset(memory_bulk(size), 0, size);
    table->mask = count - 1;
}

void intern_table_destroy(intern_table *table)
{
    free(table->buckets);
}
