#include "support/memory.h"

#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

void out_of_memory(void)
{
    (void)fputs("plait: error: out of memory\n", stderr);
    _exit(1);
}

static void *checked(void *memory)
{
    if (!memory)
        out_of_memory();
    return memory;
}

void *memory_allocate(size_t size)
{
    return checked(malloc(MAX(size, 1)));
}

void *memory_zeroed(size_t count, size_t size)
{
    return checked(calloc(MAX(count, 1), MAX(size, 1)));
}

void *memory_resize(void *memory, size_t size)
{
    return checked(realloc(memory, MAX(size, 1)));
}

void *memory_aligned(size_t alignment, size_t size)
{
    return checked(aligned_alloc(alignment, align_up(MAX(size, 1), alignment)));
}

char *memory_copy_text(const char *text, size_t length)
{
    char *copy = memory_allocate(length + 1);
    copy_bytes(copy, text, length);
    copy[length] = '\0';
    return copy;
}

void *memory_bulk(size_t size)
{
    if (size < HUGE_PAGE / 2)
        return memory_allocate(size);
    size = align_up(size, HUGE_PAGE);
    void *memory = memory_aligned(HUGE_PAGE, size);
    (void)madvise(memory, size, MADV_HUGEPAGE);
    return memory;
}

void *memory_shared(size_t size)
{
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    return checked(memory == MAP_FAILED ? NULL : memory);
}
