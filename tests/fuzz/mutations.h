/* Mutations that keep an input well formed but make it ill typed, so that it gets past the reader to the
 * passes. An input is a list of parts (words or tokens) in statements (instructions or lines). */
#pragma once

#include "support/hash.h"
#include "support/vector.h"

size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t capacity);
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t capacity, unsigned seed);

typedef struct {
    uint32_t begin, end;
    uint32_t kind; /* a part is replaced only by one of its own kind */
} piece;

typedef VECTOR(piece) piece_list;

typedef struct {
    uint8_t *bytes;
    size_t size, capacity;
    uint64_t random;
    piece_list parts, statements;
} mutation;

static inline uint32_t random_below(mutation *self, uint32_t limit)
{
    self->random = hash_mix(self->random, 1);
    return (uint32_t)(self->random % limit);
}

static inline void replace_piece(mutation *self, piece old, piece fresh)
{
    size_t length = fresh.end - fresh.begin, size = self->size - (old.end - old.begin) + length;
    if (size > self->capacity)
        return;
    char *copy = memory_copy_text((const char *)self->bytes + fresh.begin, length);
    memmove(self->bytes + old.begin + length, self->bytes + old.end, self->size - old.end);
    memcpy(self->bytes + old.begin, copy, length);
    free(copy);
    self->size = size;
}

/* What comes shortly before a part is the likeliest to be in scope. */
static inline void swap_in_part(mutation *self)
{
    uint32_t at = random_below(self, self->parts.count),
             reach = random_below(self, 2) ? 40 : self->parts.count;
    for (int attempt = 0; attempt < 20; attempt++) {
        piece other =
            self->parts.items[(at + 40 * self->parts.count - random_below(self, reach)) % self->parts.count];
        if (other.kind == self->parts.items[at].kind) {
            replace_piece(self, self->parts.items[at], other);
            return;
        }
    }
}

/* Frees the lists, and returns the new size. */
static inline size_t mutate(mutation *self)
{
    uint32_t choice = self->parts.count && self->statements.count ? random_below(self, 8) : 0;
    if (choice < 2) {
        self->size = LLVMFuzzerMutate(self->bytes, self->size, self->capacity);
    } else if (choice < 4) { /* erases a statement, or repeats one elsewhere */
        piece place = self->statements.items[random_below(self, self->statements.count)];
        piece empty = {place.begin, place.begin, 0};
        piece other = self->statements.items[random_below(self, self->statements.count)];
        replace_piece(self, choice == 2 ? place : empty, choice == 2 ? empty : other);
    } else {
        swap_in_part(self);
    }
    free(self->parts.items);
    free(self->statements.items);
    return self->size;
}

static inline size_t mutate_text(uint8_t *bytes, size_t size, size_t capacity, unsigned seed)
{
    mutation self = {bytes, size, capacity, .random = seed};
    for (uint32_t at = 0, token = 0, line = 0; at < size; at++) {
        if (!strchr(" \n,:=()[]{}<>\"", bytes[at]))
            continue;
        uint32_t first = bytes[token], is_op = memchr(bytes + token, '.', at - token) || first == 'O';
        if (at > token)
            VECTOR_PUSH(NULL, &self.parts,
                        (piece){token, at,
                                strchr("%^@#!", (int)first) ? first
                                : is_op                     ? 1
                                                            : 2u + (first <= '9')});
        token = at + 1;
        if (bytes[at] == '\n') {
            VECTOR_PUSH(NULL, &self.statements, (piece){line, at + 1, 0});
            line = at + 1;
        }
    }
    return mutate(&self);
}
