/* Arithmetic on one lane. */
#pragma once

#include "ir/format.h"

typedef struct {
    plait_meaning meaning;
    uint32_t width;         /* of the result */
    uint32_t operand_width; /* of the first operand */
    uint32_t float_rules;
    uint64_t a, b, c; /* zero-extended */
} lane_operation;

/* Each returns false if the result is undefined or may not be computed. Bits past the width are left over. */
bool fold_integer_lane(const lane_operation *operation, uint64_t *result);
bool fold_float_lane(const lane_operation *operation, uint64_t *result);

/* For widths of 16, 32 and 64. Encoding rounds to nearest, ties to even. */
double float_decode_lane(uint64_t bits, uint32_t width);
uint64_t float_encode_lane(double value, uint32_t width);
