/* Reduces an op's line to its shape. Most lines of a large module differ only in their names and locations,
 * so most ops are built from a remembered recipe without being parsed. */
#include "mlir/reader/parser.h"

enum {
    PREFETCH_DISTANCE = 1024
};

/* Custom syntax may go on in the next line, and looks at one token to know. No keyword has a dot in it. */
static char *append_next_token(char *key, const char *token)
{
    text_span word = identifier_at(token);
    *key++ = '\n';
    if (word.length <= LANE_COUNT && word.length && !memchr(word.bytes, '.', word.length))
        return mempcpy(key, word.bytes, word.length);
    *key++ = (char)(word.length ? '.' : *token);
    return key;
}

static bool at_location(const char *at)
{
    return at[-1] == ' ' && memcmp(at, "loc(", 4) == 0;
}

bool read_op_shape(const char *at, op_shape *shape)
{
    bool is_generic = *at == '"';
    for (size_t ahead = PREFETCH_DISTANCE; ahead < PREFETCH_DISTANCE + 3 * CACHE_LINE; ahead += CACHE_LINE)
        __builtin_prefetch((const char *)((uintptr_t)at + ahead));
    char *key = shape->key;
    uint32_t name_count = 0;
    for (*key++ = *at++;;) {
        if (UNLIKELY(key - shape->key >= LONGEST_SHAPE))
            return false;
        byte_lanes text = load_lanes(at);
        memcpy(key, &text, sizeof text);
        uint32_t stops = lane_mask((text == '%') | (text == '^') | (text == '\n') | (text == 0) |
                                   ((text == 'l') & (load_lanes(at + 3) == '(')));
        if (!stops) {
            at += LANE_COUNT;
            key += LANE_COUNT;
            continue;
        }
        at += __builtin_ctz(stops);
        key += __builtin_ctz(stops);
        if (*at == '\n' || !*at || (*at == 'l' && at_location(at)))
            break;
        key++;
        if (*at == 'l') {
            at++;
            continue;
        }
        text_span name = sigil_name_at(at);
        if (UNLIKELY(name_count == MOST_SHAPE_NAMES || name.length == 1))
            return false;
        shape->names[name_count++] = name;
        at = span_end(name);
    }
    if (key[-1] == '{')
        return false;
    shape->end = skip_trivia(at);
    if (is_generic)
        *key++ = '\n';
    else
        key = append_next_token(key, shape->end);
    shape->name_count = name_count;
    shape->length = (uint32_t)(key - shape->key);
    shape->hash = (uint32_t)hash_bytes(shape->key, shape->length, 0);
    return true;
}
