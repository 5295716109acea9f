/* What the libFuzzer targets share. `./dev fuzz` builds and runs them. */
#pragma once

#include "plait/plait.h"
#include "support/buffer.h"

#include <stdio.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

/* libFuzzer hands a target nothing but the bytes. */
static inline plait_context *fuzz_context(void)
{
    static plait_context *context;
    return context ? context : (context = plait_context_create(1));
}

static inline void require(bool condition, const plait_result *result)
{
    if (condition)
        return;
    (void)fputs(plait_diagnostics_render(result->diagnostics), stderr);
    abort();
}

static inline bool has_error(const plait_diagnostics *list)
{
    for (size_t i = 0; i < plait_diagnostics_count(list); i++)
        if (plait_diagnostics_at(list, i)->severity == PLAIT_ERROR)
            return true;
    return false;
}

/* Reads, runs the flags and writes. A failure must say why. */
static inline void fuzz_job(const void *bytes, size_t size, const char *const *flags, size_t flag_count)
{
    plait_result result = plait_optimize(fuzz_context(), bytes, size, flags, flag_count);
    require(result.succeeded || has_error(result.diagnostics), &result);
    free(plait_diagnostics_render(result.diagnostics));
    plait_result_free(&result);
}
