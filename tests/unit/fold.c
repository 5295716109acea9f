/* The folder's arithmetic on single lanes. */
#include "ir/query.h"
#include "passes/fold/lanes.h"

#include <criterion/criterion.h>
#include <math.h>

#define UNDEFINED INT64_C(0x5eed5eed5eed)

static int64_t fold_signed(plait_meaning meaning, uint32_t width, int64_t a, int64_t b)
{
    lane_operation operation = {
        meaning, width, width, 0, (uint64_t)a & low_bits(width), (uint64_t)b & low_bits(width), 0};
    uint64_t result;
    return fold_integer_lane(&operation, &result) ? sign_extend(result, width) : UNDEFINED;
}

Test(fold, signed_division_rounds_as_named)
{
    bool right = true;
    for (int a = -128; a < 128; a++) {
        for (int b = -128; b < 128; b++) {
            bool defined = b && !(a == -128 && b == -1);
            double exact = defined ? (double)a / b : 0;
            const int64_t expected[] = {[PLAIT_MEANING_SDIV] = (int64_t)exact,
                                        [PLAIT_MEANING_SREM] = a - b * (int64_t)exact,
                                        [PLAIT_MEANING_SMOD] = a - b * (int64_t)floor(exact),
                                        [PLAIT_MEANING_CEIL_SDIV] = (int64_t)ceil(exact),
                                        [PLAIT_MEANING_FLOOR_SDIV] = (int64_t)floor(exact)};
            const plait_meaning meanings[] = {PLAIT_MEANING_SDIV, PLAIT_MEANING_SREM, PLAIT_MEANING_SMOD,
                                              PLAIT_MEANING_CEIL_SDIV, PLAIT_MEANING_FLOOR_SDIV};
            for (size_t i = 0; i < COUNT_OF(meanings); i++)
                right &= fold_signed(meanings[i], 8, a, b) == (defined ? expected[meanings[i]] : UNDEFINED);
        }
    }
    cr_assert(right);
}

Test(fold, undefined_cases_are_left_alone)
{
    cr_assert_eq(fold_signed(PLAIT_MEANING_SDIV, 64, INT64_MIN, -1), UNDEFINED);
    cr_assert_eq(fold_signed(PLAIT_MEANING_SREM, 64, INT64_MIN, -1), UNDEFINED);
    cr_assert_eq(fold_signed(PLAIT_MEANING_UREM, 32, 5, 0), UNDEFINED);
    cr_assert_eq(fold_signed(PLAIT_MEANING_SHL, 32, 1, 32), UNDEFINED);
    cr_assert_eq(fold_signed(PLAIT_MEANING_ASHR, 64, -1, 64), UNDEFINED);
    cr_assert_eq(fold_signed(PLAIT_MEANING_ASHR, 16, -32768, 15), -1);
    cr_assert_eq(fold_signed(PLAIT_MEANING_ROTATE_LEFT, 8, 0x81, 9), 3);
    cr_assert_eq(fold_signed(PLAIT_MEANING_LEADING_ZEROS, 16, 0, 0), 16);
}

Test(fold, halves_round_to_nearest_even)
{
    bool right = true;
    for (uint64_t bits = 0; bits < 0x7bff; bits++) {
        double low = float_decode_lane(bits, 16), middle = (low + float_decode_lane(bits + 1, 16)) / 2;
        right &= float_encode_lane(low, 16) == bits && float_encode_lane(-low, 16) == (bits | 0x8000);
        right &= float_encode_lane(middle, 16) == bits + (bits & 1);
        right &= float_encode_lane(nextafter(middle, 0), 16) == bits;
        right &= float_encode_lane(nextafter(middle, INFINITY), 16) == bits + 1;
    }
    cr_assert(right);
    cr_assert_eq(float_decode_lane(0x3c00, 16), 1);
    cr_assert_eq(float_encode_lane(65519, 16), 0x7bff);
    cr_assert_eq(float_encode_lane(65520, 16), 0x7c00);
}

Test(fold, conversions_round_once_and_stay_in_range)
{
    uint64_t result;
    lane_operation to_single = {PLAIT_MEANING_U_TO_F, 32, 64, FLOAT_FOLD,
                                .a = (UINT64_C(1) << 60) + (UINT64_C(1) << 36) + 1};
    cr_assert(fold_float_lane(&to_single, &result));
    cr_assert_eq(float_decode_lane(result, 32), 0x1.000002p60);

    lane_operation to_integer = {PLAIT_MEANING_F_TO_S, 32, 64, FLOAT_FOLD,
                                 .a = float_encode_lane(0x1p31, 64)};
    cr_assert_not(fold_float_lane(&to_integer, &result));
    to_integer.a = float_encode_lane(-0x1p31 - 0.5, 64);
    cr_assert(fold_float_lane(&to_integer, &result));
    cr_assert_eq((uint32_t)result, 0x80000000);
    to_integer.float_rules = 0;
    cr_assert_not(fold_float_lane(&to_integer, &result));
}
