/* Rounding to narrow and wide floating-point formats. */
#include "support/float_format.h"

#include <criterion/criterion.h>
#include <math.h>

static const float_format e4m3 = {8, 4, 4, SPECIALS_NAN_ALL_ONES, 7};

Test(float_format, rounds_between_every_pair_of_neighbours)
{
    const float_format formats[] = {float_ieee_format(16, 7),
                                    e4m3,
                                    {8, 5, 3, SPECIALS_NAN_NEGATIVE_ZERO, 16},
                                    {4, 2, 2, SPECIALS_NONE, 1}};
    bool right = true;
    for (size_t i = 0; i < sizeof formats / sizeof *formats; i++) {
        for (float_bits bits = 0; bits < float_largest_magnitude(formats[i]); bits++) {
            double low = float_decode(formats[i], bits),
                   middle = (low + float_decode(formats[i], bits + 1)) / 2;
            right &= float_encode(formats[i], low) == bits;
            right &= float_encode(formats[i], nextafter(middle, 0)) == bits;
            right &= float_encode(formats[i], middle) == bits + (bits & 1);
            right &= float_encode(formats[i], nextafter(middle, INFINITY)) == bits + 1;
        }
    }
    cr_assert(right);
}

Test(float_format, overflows_to_what_the_format_has)
{
    cr_assert(float_encode(float_ieee_format(16, 10), 1e6) == 0x7c00);
    cr_assert(float_encode(e4m3, 448) == 0x7e && float_encode(e4m3, 1e6) == 0x7f);
    cr_assert(isnan(float_decode(e4m3, 0x7f)));
    cr_assert(float_encode((float_format){4, 2, 2, SPECIALS_NONE, 1}, -1e6) == 0xf);
}

Test(float_format, stores_a_leading_one_where_there_is_room)
{
    float_format extended = {80, 15, 64, SPECIALS_IEEE, 16383};
    float_bits one_and_a_half = (float_bits)0x3fffc << 60;
    cr_assert(float_encode(extended, 1.5) == one_and_a_half);
    cr_assert_eq(float_decode(extended, one_and_a_half), 1.5);
}
