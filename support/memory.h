/* Allocation that never returns NULL, and the few macros that every file uses. */
#pragma once

#include <assert.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define PRINTF_LIKE(text, first) __attribute__((__format__(printf, text, first)))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

enum {
    CACHE_LINE = 64,
    HUGE_PAGE = 2 << 20
};

/* Says so on standard error and ends the process with status 1. */
_Noreturn void out_of_memory(void);

/* All of these are released with free(). */
__attribute__((returns_nonnull)) void *memory_allocate(size_t size);
__attribute__((returns_nonnull)) void *memory_zeroed(size_t count, size_t size);
__attribute__((returns_nonnull)) void *memory_resize(void *memory, size_t size);
__attribute__((returns_nonnull)) void *memory_aligned(size_t alignment, size_t size);
__attribute__((returns_nonnull)) char *memory_copy_text(const char *text, size_t length);

/* For big blocks that will be touched all over: from half of HUGE_PAGE up they are backed by huge pages.
 */
__attribute__((returns_nonnull)) void *memory_bulk(size_t size);

/* Zeroed, shared with the processes forked later, and released with munmap(). */
__attribute__((returns_nonnull)) void *memory_shared(size_t size);

/* memcpy that accepts null pointers when there is nothing to copy. */
static inline void copy_bytes(void *to, const void *from, size_t size)
{
    if (size)
        memcpy(to, from, size);
}

static inline size_t align_up(size_t size, size_t alignment)
{
    return (size + alignment - 1) & ~(alignment - 1);
}
