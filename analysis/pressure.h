/* Register pressure: how many 32-bit registers the live values take, at each point of analysis/liveness.h. */
#pragma once

#include "analysis/liveness.h"
#include "support/hash_map.h"

/* Remembers what types take. Zero-initialize all but the arena. */
typedef struct {
    arena *memory;
    hash_map by_type; /* of aggregates */
    struct {
        plait_ref type;
        uint32_t registers;
    } recent[32];
} register_sizes;

/* A number takes its bits and a vector those of its lanes, rounded up, but each boolean takes a register. A
 * struct or fixed array takes what its elements take, up to 2^20. A pointer takes its bytes where they are
 * known. The address of a local variable takes none, and anything else one. */
uint32_t value_registers(register_sizes *sizes, const plait_body *body, plait_ref value);

typedef struct {
    int64_t *at_point;
    int64_t *block_peaks; /* by block; the regions of its ops are blocks of their own */
    uint32_t block_limit;
    int64_t peak;
    uint32_t peak_point; /* the first that reaches it; NO_POINT in a body without points */
} register_pressure;

register_pressure pressure_compute(const plait_body *body, const liveness *live, register_sizes *sizes,
                                   arena *memory);

/* Gives a `register_pressure`. */
extern const plait_analysis_info pressure_analysis;
