/* Formatted strings that live in an arena. */
#pragma once

#include "support/arena.h"

PRINTF_LIKE(2, 3) __attribute__((returns_nonnull)) char *arena_printf(arena *memory, const char *format, ...);
