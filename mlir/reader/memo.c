/* Remembers what pieces of text mean, so that each is parsed once, by whichever thread meets it first. In
 * front of that shared table each thread has a small one, which finds text by its first bytes. */
#include "mlir/reader/parser.h"

enum {
    /* Text that never repeats must not cost much memory. */
    MOST_MEMO_BYTES_PER_THREAD = 4 << 20,
    LONGEST_KEY = 16 << 10,
    RECENT_PREFIX = 4 * sizeof(uint64_t)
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

/* False if what a remembered text needs is not defined yet. */
static bool take_needs(mlir_parser *parser, text_needs needs)
{
    if (needs.latest_alias > offset_of(parser, parser->at))
        return false;
    add_needs(parser, needs);
    return true;
}

const void *memo_find(mlir_parser *parser, text_span key, uint32_t hash)
{
    intern_cursor cursor = intern_begin(&parser->reader->memo, hash);
    const memo_entry *entry = search(&cursor, key);
    return entry && take_needs(parser, entry->needs) ? (const char *)entry + value_offset(key.length) : NULL;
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
        memo_entry *entry = arena_allocate(heap_arena(&parser->module->heap), size);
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

static recent_text *recent_slot(const mlir_parser *parser, const char *start)
{
    uint64_t words[RECENT_PREFIX / sizeof(uint64_t)];
    memcpy(words, start, sizeof words);
    uint64_t hash = hash_mix(hash_mix(words[0], words[1] * 3), hash_mix(words[2], words[3] * 5));
    return &parser->thread->recent_texts[hash % RECENT_TEXTS];
}

const mlir_entry *accept_recent_text(mlir_parser *parser, const char *followers)
{
    const recent_text *recent = recent_slot(parser, parser->at);
    if (!recent->length || recent->length > parser->end - parser->at)
        return NULL;
    const char *end = parser->at + recent->length;
    if ((followers && *end != followers[0] && *end != followers[1]) ||
        memcmp(parser->text + recent->offset, parser->at, recent->length) != 0 ||
        !take_needs(parser, recent->needs))
        return NULL;
    advance_to(parser, end);
    return &recent->meaning;
}

void add_recent_text(mlir_parser *parser, text_needs outer, text_span text, mlir_entry meaning)
{
    if (meaning.value && text.length <= LONGEST_KEY)
        *recent_slot(parser, text.bytes) =
            (recent_text){offset_of(parser, text.bytes), (uint32_t)text.length, parser->needs, meaning};
    add_needs(parser, outer);
}
