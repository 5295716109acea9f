/* Remembers what pieces of text mean, so that each is parsed once, by whichever thread meets it first. */
#include "mlir/reader/parser.h"

enum {
    /* Text that never repeats must not cost much memory. */
    MOST_MEMO_BYTES_PER_THREAD = 8 << 20,
    LONGEST_KEY = 16 << 10
};

typedef struct {
    intern_node node; /* `value` is the length of the key */
    text_needs needs;
    char key[]; /* the value follows, aligned */
} memo_entry;

static size_t value_offset(size_t key_length)
{
    return align_up(sizeof(memo_entry) + key_length, sizeof(void *));
}

static const memo_entry *search(intern_cursor *cursor, text_span key)
{
    for (const intern_node *node; (node = intern_next(cursor));) {
        const memo_entry *entry = (const memo_entry *)node;
        if (node->value == key.length && memcmp(entry->key, key.bytes, key.length) == 0)
            return entry;
    }
    return NULL;
}

static void add_needs(mlir_parser *parser, text_needs more)
{
    parser->needs.latest_alias = MAX(parser->needs.latest_alias, more.latest_alias);
    parser->needs.expansion = MIN(parser->needs.expansion + more.expansion, REF_INDEX_LIMIT);
}

const void *memo_find(mlir_parser *parser, text_span key, uint32_t hash)
{
    intern_cursor cursor = intern_begin(&parser->reader->memo, hash);
    const memo_entry *entry = search(&cursor, key);
    if (!entry || entry->needs.latest_alias > offset_of(parser, parser->at))
        return NULL;
    add_needs(parser, entry->needs);
    return (const char *)entry + value_offset(key.length);
}

text_needs memo_begin(mlir_parser *parser)
{
    text_needs outer = parser->needs;
    parser->needs = (text_needs){0};
    return outer;
}

void memo_drop(mlir_parser *parser, text_needs outer)
{
    add_needs(parser, outer);
}

void memo_add(mlir_parser *parser, text_needs outer, text_span key, uint32_t hash, text_span value)
{
    reader_thread *thread = parser->thread;
    if (thread->memo_size < MOST_MEMO_BYTES_PER_THREAD && parser->needs.latest_alias != UINT32_MAX) {
        size_t size = value_offset(key.length) + value.length;
        thread->memo_size += size;
        memo_entry *entry = arena_allocate(&thread->memo_memory, size);
        *entry = (memo_entry){.node = {.hash = hash, .value = (uint32_t)key.length}, .needs = parser->needs};
        memcpy(entry->key, key.bytes, key.length);
        memcpy((char *)entry + value_offset(key.length), value.bytes, value.length);
        intern_cursor cursor = intern_begin(&parser->reader->memo, hash);
        while (!search(&cursor, key) && !intern_try_link(&cursor, &entry->node)) {
        }
    }
    add_needs(parser, outer);
}

plait_ref parse_once(mlir_parser *parser, text_span text, plait_ref (*parse)(mlir_parser *, text_span))
{
    if (text.length > LONGEST_KEY)
        return parse(parser, text);
    uint32_t hash = (uint32_t)hash_bytes(text.bytes, text.length, 0);
    const plait_ref *known = memo_find(parser, text, hash);
    if (known) {
        advance_to(parser, span_end(text));
        return *known;
    }
    text_needs outer = memo_begin(parser);
    plait_ref result = parse(parser, text);
    if (result && parser->at == skip_trivia(span_end(text)))
        memo_add(parser, outer, text, hash, (text_span){(const char *)&result, sizeof result});
    else
        memo_drop(parser, outer);
    return result;
}
