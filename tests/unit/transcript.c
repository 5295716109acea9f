/* Text from sections that are written and closed in any order comes out in theirs. */
#include "runtime/instrument/transcript.h"

#include "runtime/instrument/json_text.h"
#include "tests/support/random.h"

#include <criterion/criterion.h>

enum {
    SECTION_COUNT = 24
};

/* Each section gets `size` bytes of its own letter in two writes, with a forked section's between them. */
static void check_order(uint64_t seed, size_t size)
{
    buffer got = {0}, expected = {0};
    FILE *stream = open_memstream(&got.bytes, &got.size);
    transcript *whole = transcript_create(stream);
    transcript_section *sections[SECTION_COUNT];
    size_t order[SECTION_COUNT];
    random_source random = {seed, 0};
    for (size_t i = 0; i < SECTION_COUNT; i++) {
        sections[i] = transcript_append(whole);
        size_t other = random_below(&random, (uint32_t)i + 1);
        order[i] = i;
        order[i] = order[other];
        order[other] = i;
        buffer_append_repeated(&expected, (char)('a' + i), size);
        buffer_printf(&expected, "(%c)", (int)('A' + i));
    }
    for (size_t i = 0; i < SECTION_COUNT; i++) {
        const char *text = expected.bytes + order[i] * (size + 3);
        transcript_write(sections[order[i]], (text_span){text, size + 1});
        transcript_section *inner = transcript_fork(sections[order[i]]);
        transcript_write(sections[order[i]], text_of(")"));
        transcript_close(sections[order[i]]);
        transcript_write(inner, (text_span){text + size + 1, 1});
        transcript_close(inner);
    }
    transcript_destroy(whole);
    cr_assert_eq(fclose(stream), 0);
    cr_assert(got.size == expected.size && memcmp(got.bytes, expected.bytes, got.size) == 0);
    buffer_free(&got);
    buffer_free(&expected);
}

Test(transcript, keeps_order)
{
    for (uint64_t seed = 0; seed < 200; seed++)
        check_order(seed, seed % 5);
}

Test(transcript, keeps_order_past_its_memory)
{
    check_order(1, 3 << 19);
}

Test(transcript, streams_as_soon_as_it_may)
{
    buffer got = {0};
    FILE *stream = open_memstream(&got.bytes, &got.size);
    transcript *whole = transcript_create(stream);
    transcript_section *first = transcript_append(whole), *second = transcript_append(whole);
    transcript_write(second, text_of("b"));
    transcript_write(first, text_of("a"));
    transcript_close(first);
    cr_assert_str_eq(got.bytes, "ab");
    transcript_close(second);
    transcript_destroy(whole);
    cr_assert_eq(fclose(stream), 0);
    buffer_free(&got);
}

Test(json_text, stays_text)
{
    buffer out = {0};
    static const char text[] = "a\"\\\0\xC3\xA9\xF0\x9F\x98\x80|\xC0\x80|\xED\xA0\x80|\xE2\x82";
    json_append_string(&out, (text_span){text, sizeof text - 1});
    cr_assert_str_eq(buffer_string(&out), "\"a\\u0022\\u005c\\u0000\xC3\xA9\xF0\x9F\x98\x80|\\ufffd\\ufffd|"
                                          "\\ufffd\\ufffd\\ufffd|\\ufffd\\ufffd\"");
    buffer_free(&out);
}
