/* Remembers the text of ops without regions, with holes for the names in it. Ops that agree in all but their
 * values and successors then cost one look-up and a few copies. */
#include "mlir/printer/printer.h"

enum {
    MOST_PARTS = 24, /* operands, results and values passed along edges, together */
    HEADER_WORDS = 5,
    LONGEST_TEMPLATE = 2048,
    MOST_TEMPLATE_BYTES_PER_THREAD = 8 << 20,
    COPY_STEP = 32,
    MOST_HOLES = 2 * MOST_PARTS,
    TEMPLATE_ROOM = LONGEST_TEMPLATE + MOST_HOLES * sizeof(value_name) + COPY_STEP
};

/* All that an op's text depends on, and what goes in its holes. */
typedef struct {
    uint32_t hash;
    uint32_t length;
    uint32_t name_count;
    uint32_t words[HEADER_WORDS + 2 * MOST_PARTS];
    uint32_t names[MOST_PARTS]; /* values, and blocks under REF_EDGE */
} op_key;

/* Text, and then a hole. */
typedef struct {
    uint16_t length;
    uint8_t hole;
    uint8_t name;
} template_segment;

/* `node.value` is the length of the key. After the key come the segments, then their text. */
typedef struct {
    intern_node node;
    uint32_t segment_count;
    uint32_t words[];
} op_template;

struct template_recorder {
    const op_key *key;
    size_t text_start; /* of the segment being printed */
    bool is_usable;
    uint32_t count;
    template_segment segments[MOST_HOLES];
    size_t starts[MOST_HOLES];
};

/* How far a key is filled. Apart from the key, it can stay in registers. */
typedef struct {
    uint32_t *word;
    uint32_t *name;
    uint64_t hash;
} key_cursor;

static inline void add_word(key_cursor *cursor, uint32_t word)
{
    *cursor->word++ = word;
    cursor->hash = cursor->hash * UINT64_C(0x9e3779b1) + word;
}

static inline void add_value(key_cursor *cursor, const plait_body *body, plait_ref value)
{
    add_word(cursor, ref_index(node_at(body, value)->type));
    *cursor->name++ = value;
}

/* False if the op cannot have a template. `parts` counts them. */
static inline bool add_edge(key_cursor *cursor, const plait_body *body, plait_ref op, plait_ref edge,
                            uint32_t *parts)
{
    plait_block target = edge_target(body, edge);
    uint32_t count = meaning_of(body, op) ? block_argument_count(body, target) : 0;
    *parts += count;
    if (*parts > MOST_PARTS || (count && !mlir_fits_custom_syntax(body, op)))
        return false;
    add_word(cursor, ref_make(REF_EDGE, count));
    *cursor->name++ = ref_make(REF_EDGE, target);
    if (count)
        FOR_EACH_ARGUMENT(argument, body, target)
            add_value(cursor, body, edge_value(body, edge, argument));
    return true;
}

/* False if the op has too many parts. */
static inline bool make_key(const mlir_printer *printer, plait_ref op, op_key *key)
{
    const plait_body *body = printer->names->body;
    const ir_node *node = node_at(body, op);
    uint32_t result_count = op_result_count(body, op), parts = result_count + node->operand_count;
    if (UNLIKELY(parts > MOST_PARTS))
        return false;
    key_cursor cursor = {key->words, key->names, 0};
    uint64_t dialect = (uintptr_t)printer->default_dialect;
    add_word(&cursor, (uint32_t)node->code << 16 | node->flags);
    add_word(&cursor, node->attributes);
    add_word(&cursor, result_count);
    add_word(&cursor, (uint32_t)dialect);
    add_word(&cursor, (uint32_t)(dialect >> 32));
    for (uint32_t i = 0; i < result_count; i++)
        add_word(&cursor, node[i].type);
    const plait_ref *operands = op_operands(body, op);
    for (uint32_t i = 0, count = node->operand_count; i < count; i++) {
        if (LIKELY(ref_is_local(operands[i])))
            add_value(&cursor, body, operands[i]);
        else if (!ref_is_edge(operands[i]))
            add_word(&cursor, operands[i]);
        else if (!add_edge(&cursor, body, op, operands[i], &parts))
            return false;
    }
    key->length = (uint32_t)(cursor.word - key->words);
    key->name_count = (uint32_t)(cursor.name - key->names);
    key->hash = (uint32_t)hash_mix(0, cursor.hash);
    return true;
}

/* The first of the key's names that is this one; `name_count` if none is. */
static uint32_t find_name(const op_key *key, uint32_t name)
{
    uint32_t index = 0;
    while (index < key->name_count && key->names[index] != name)
        index++;
    return index;
}

/* The text of an op that has a name twice does not show which of the two a hole is for. So its template is
 * only for ops that repeat the same names, and its key says which. Returns whether there are any. */
static bool add_repeats(op_key *key)
{
    uint32_t length = key->length;
    for (uint32_t i = 1; i < key->name_count; i++) {
        uint32_t first = find_name(key, key->names[i]);
        if (first == i)
            continue;
        /* No edge passes this many values. */
        uint32_t word = ref_make(REF_EDGE, (i + 1) * MOST_PARTS + first);
        key->words[key->length++] = word;
        key->hash = (uint32_t)hash_mix(key->hash, word);
    }
    return key->length > length;
}

static inline const op_template *search(intern_cursor *cursor, const op_key *key)
{
    for (const intern_node *node; (node = intern_next(cursor));) {
        const op_template *candidate = (const op_template *)node;
        if (node->value == key->length &&
            memcmp(candidate->words, key->words, key->length * sizeof *key->words) == 0)
            return candidate;
    }
    return NULL;
}

/* Stores through a char pointer may change anything, so the loop works on copies of what it reads. */
static void expand(mlir_printer *printer, const op_template *known, const op_key *key)
{
    const template_segment *next = (const void *)(known->words + key->length);
    const char *text = (const char *)(next + known->segment_count);
    const value_name *values = printer->names->values;
    buffer *out = printer->out;
    for (char *to = buffer_reserve(out, TEMPLATE_ROOM);;) {
        template_segment segment = *next++;
        size_t done = 0;
        do
            memcpy(to + done, text + done, COPY_STEP);
        while ((done += COPY_STEP) < segment.length);
        to += segment.length;
        text += segment.length;
        if (LIKELY(segment.hole == HOLE_VALUE && values[key->names[segment.name]].length)) {
            value_name name = values[key->names[segment.name]];
            to = (char *)memcpy(to, &name, sizeof name) + name.length;
            continue;
        }
        out->size = (size_t)(to - out->bytes);
        if (segment.hole == HOLE_END)
            return;
        if (segment.hole == HOLE_VALUE)
            append_long_name(out, &values[key->names[segment.name]]);
        else if (segment.hole == HOLE_BLOCK)
            print_block_name(printer, ref_index(key->names[segment.name]));
        else
            print_indentation(printer);
        to = buffer_reserve(out, TEMPLATE_ROOM);
    }
}

void record_hole(mlir_printer *printer, size_t start, hole_kind kind, uint32_t value_or_block)
{
    template_recorder *recorder = printer->recorder;
    uint32_t wanted = kind == HOLE_BLOCK ? ref_make(REF_EDGE, value_or_block) : value_or_block;
    uint32_t name = find_name(recorder->key, wanted);
    template_segment segment = {(uint16_t)(start - recorder->text_start), (uint8_t)kind, (uint8_t)name};
    recorder->is_usable &= (!wanted || name < recorder->key->name_count) && recorder->count < MOST_HOLES;
    if (!recorder->is_usable)
        return;
    recorder->starts[recorder->count] = recorder->text_start;
    recorder->segments[recorder->count++] = segment;
    recorder->text_start = printer->out->size;
}

static void remember(mlir_printer *printer, const template_recorder *recorder, size_t text_size,
                     intern_cursor *cursor)
{
    const op_key *key = recorder->key;
    writer_thread *thread = printer->thread;
    if (thread->template_size > MOST_TEMPLATE_BYTES_PER_THREAD)
        return;
    size_t key_size = key->length * sizeof *key->words,
           segments_size = recorder->count * sizeof *recorder->segments;
    size_t size = sizeof(op_template) + key_size + segments_size + text_size + COPY_STEP;
    thread->template_size += size;
    op_template *fresh = arena_allocate(&thread->memory, size);
    *fresh =
        (op_template){.node = {.hash = key->hash, .value = key->length}, .segment_count = recorder->count};
    char *to = mempcpy(mempcpy(fresh->words, key->words, key_size), recorder->segments, segments_size);
    for (uint32_t i = 0; i < recorder->count; i++)
        to = mempcpy(to, printer->out->bytes + recorder->starts[i], recorder->segments[i].length);
    while (!intern_try_link(cursor, &fresh->node) && !search(cursor, key)) {
    }
}

static void print_and_remember(mlir_printer *printer, plait_ref op, const op_key *key, intern_cursor *cursor)
{
    size_t start = printer->out->size;
    template_recorder recorder;
    recorder.key = key;
    recorder.text_start = start;
    recorder.is_usable = true;
    recorder.count = 0;
    printer->recorder = &recorder;
    print_op_text(printer, op);
    record_hole(printer, printer->out->size, HOLE_END, 0);
    printer->recorder = NULL;
    if (recorder.is_usable && printer->out->size - start <= LONGEST_TEMPLATE)
        remember(printer, &recorder, printer->out->size - start, cursor);
}

void print_op_from_template(mlir_printer *printer, plait_ref op)
{
    op_key key;
    if (!make_key(printer, op, &key)) {
        print_op_text(printer, op);
        return;
    }
    intern_cursor cursor = intern_begin(&printer->writer->templates, key.hash);
    const op_template *known = search(&cursor, &key);
    if (UNLIKELY(!known) && add_repeats(&key)) {
        cursor = intern_begin(&printer->writer->templates, key.hash);
        known = search(&cursor, &key);
    }
    if (LIKELY(known))
        expand(printer, known, &key);
    else
        print_and_remember(printer, op, &key, &cursor);
}
