/* The handles that every part of the API shares, and the rules that hold wherever a function says no other.
 *
 * Ownership: what a `_create`, `_parse` or `_read` function returns is the caller's, until it goes to the
 * matching `_destroy`. Any other pointer that is returned is borrowed from the handle that was asked.
 * Arguments are borrowed only for the call, and may be NULL only where that is said.
 *
 * Threads: calls on different objects may run at once, and so may calls that only take an object as const.
 * Otherwise one thread at a time uses an object, unless the comment on its type allows more. */
#ifndef PLAIT_TYPES_H
#define PLAIT_TYPES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define PLAIT_API extern "C" __attribute__((visibility("default")))
#else
#define PLAIT_API extern __attribute__((visibility("default")))
#endif

/* A pool of threads and the registries of passes and dialects. Any number of threads may share one. */
typedef struct plait_context plait_context;

/* One SPIR-V or MLIR module and all its memory. */
typedef struct plait_module plait_module;

/* What one isolated op (a module, a function) contains. Pipelines and analyses are anchored on bodies. Only
 * one thread at a time may change a body; different bodies may be changed at once. */
typedef struct plait_body plait_body;

/* Makes every change to one body. */
typedef struct plait_rewriter plait_rewriter;

/* An op, a value or an edge of some body, an entity (type, constant, attribute) of its module, or a literal.
 * An op is also its own first result. 0 is none. */
typedef uint32_t plait_ref;

/* Dense numbers within a body. 0 is none. */
typedef uint32_t plait_block;
typedef uint32_t plait_region;

#endif
