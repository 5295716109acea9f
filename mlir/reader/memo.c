/* Remembers what pieces of text mean, so that each is parsed once, by whichever thread meets it first. */
#include "mlir/reader/parser.h"

enum {
    /* Text that never repeats must not cost much memory. */
    MOST_MEMO_BYTES_PER_THREAD = 4 << 20,
    LONGEST_KEY = 16 << 10,
    RECENT_PREFIX = 3 * sizeof(uint64_t)
};

typedef struct memo_entry {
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

static const void *use_entry(mlir_parser *parser, const memo_entry *entry)
{
    if (!entry || entry->needs.latest_alias > offset_of(parser, parser->at))
        return NULL;
    add_needs(parser, entry->needs);
    return (const char *)entry + value_offset(entry->node.value);
}

const void *memo_find(mlir_parser *parser, text_span key, uint32_t hash)
{
    intern_cursor cursor = intern_begin(&parser->reader->memo, hash);
    return use_entry(parser, search(&cursor, key));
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
        memo_entry *entry = arena_allocate(thread->memory, size);
        *entry = (memo_entry){.node = {.hash = hash, .value = (uint32_t)key.length}, .needs = parser->needs};
        memcpy(entry->key, key.bytes, key.length);
        memcpy((char *)entry + value_offset(key.length), value.bytes, value.length);
        intern_cursor cursor = intern_begin(&parser->reader->memo, hash);
        while (!search(&cursor, key) && !intern_try_link(&cursor, &entry->node)) {
        }
    }
    add_needs(parser, outer);
}

static const memo_entry **recent_slot(const mlir_parser *parser)
{
    uint64_t words[RECENT_PREFIX / sizeof(uint64_t)];
    memcpy(words, parser->at, sizeof words);
    return &parser->thread->recent_texts[hash_mix(hash_mix(words[0], words[1] * 3), words[2]) % RECENT_TEXTS];
}

/* None unless the entry may be used here. */
static plait_ref accept_entry(mlir_parser *parser, const memo_entry *entry)
{
    const plait_ref *value = use_entry(parser, entry);
    if (value)
        advance_to(parser, parser->at + entry->node.value);
    return value ? *value : 0;
}

plait_ref accept_recent_text(mlir_parser *parser)
{
    const memo_entry *entry = *recent_slot(parser);
    bool is_here = entry && entry->node.value <= parser->end - parser->at &&
                   memcmp(entry->key, parser->at, entry->node.value) == 0;
    return is_here ? accept_entry(parser, entry) : 0;
}

plait_ref parse_once(mlir_parser *parser, text_span text, plait_ref (*parse)(mlir_parser *, text_span))
{
    if (text.length > LONGEST_KEY)
        return parse(parser, text);
    uint32_t hash = (uint32_t)hash_bytes(text.bytes, text.length, 0);
    intern_cursor cursor = intern_begin(&parser->reader->memo, hash);
    const memo_entry *entry = search(&cursor, text);
    if (entry && text.length >= RECENT_PREFIX && (span_end(text)[-1] == '>' || span_end(text)[-1] == ']'))
        *recent_slot(parser) = entry;
    plait_ref known = accept_entry(parser, entry);
    if (known)
        return known;
    text_needs outer = memo_begin(parser);
    plait_ref result = parse(parser, text);
    if (result && parser->at == skip_trivia(span_end(text)))
        memo_add(parser, outer, text, hash, (text_span){(const char *)&result, sizeof result});
    else
        memo_drop(parser, outer);
    return result;
}
