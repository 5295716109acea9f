/* Neither strings nor comments span lines, so any run of whole lines can be scanned by itself, and a prefix
 * sum turns the depths within slices into depths within the file. Strings are masked out 64 bytes at a time
 * by a prefix XOR of the quotes (Langdale and Lemire, 2019). */
#include "mlir/reader/scan.h"

#include "mlir/reader/lexer.h"

enum {
    SLICE_SIZE = 16 << 10,
    BLOCK_SIZE = 64,
    BYTES_PER_WEIGHT = 128,
    PREFETCH_DISTANCE = 1024
};

typedef struct {
    text_span source;
    source_outline outline;
    bool is_thorough;
} source_scan;

/* A walk over the places of two characters, outside strings and comments. */
typedef struct {
    const char *block;
    const char *next;
    const char *end;
    uint64_t in_string; /* all ones or all zeros, at `next` */
    uint64_t events;
} event_cursor;

static uint64_t prefix_xor(uint64_t bits)
{
    bits ^= bits << 1;
    bits ^= bits << 2;
    bits ^= bits << 4;
    bits ^= bits << 8;
    bits ^= bits << 16;
    return bits ^ bits << 32;
}

static inline uint64_t block_mask(const char *block, signed char one, signed char other)
{
    uint64_t mask = 0;
#pragma GCC unroll 4
    for (unsigned i = 0; i < BLOCK_SIZE; i += LANE_COUNT) {
        byte_lanes text = load_lanes(block + i);
        mask |= (uint64_t)lane_mask((text == one) | (text == other)) << i;
    }
    return mask;
}

static inline bool has_any_slash(const char *block)
{
    byte_lanes found = {0};
#pragma GCC unroll 4
    for (unsigned i = 0; i < BLOCK_SIZE; i += LANE_COUNT)
        found |= (load_lanes(block + i) == '/') | (load_lanes(block + i) == '\\');
    return lane_mask(found) != 0;
}

/* A backslash or a comment ends a block early, and the next begins after it. */
static inline __attribute__((always_inline)) void read_block(event_cursor *cursor, signed char mark,
                                                             signed char other_mark)
{
    const char *block = cursor->block = cursor->next;
    __builtin_prefetch((const char *)((uintptr_t)block + PREFETCH_DISTANCE));
    uint64_t strings = prefix_xor(block_mask(block, '"', '"')) ^ cursor->in_string;
    uint64_t events = block_mask(block, mark, other_mark), stops = 0;
    if (UNLIKELY(has_any_slash(block)))
        stops = (block_mask(block, '\\', '\\') & strings) | (block_mask(block, '/', '/') & ~strings);
    if (cursor->end - cursor->block < BLOCK_SIZE)
        stops |= UINT64_C(1) << (cursor->end - cursor->block);
    cursor->events = events & ~strings & ((stops & -stops) - 1);
    if (LIKELY(!stops)) {
        cursor->in_string = -(strings >> (BLOCK_SIZE - 1));
        cursor->next += BLOCK_SIZE;
        return;
    }
    const char *stop = cursor->block + __builtin_ctzll(stops);
    cursor->in_string = -(uint64_t)(*stop == '\\');
    bool is_comment = stop < cursor->end && stop[0] == '/' && stop[1] == '/';
    cursor->next = stop + (is_comment ? strcspn(stop, "\n\r") : *stop == '\\' ? 2 : 1);
}

/* NULL at the end. */
static inline __attribute__((always_inline)) const char *next_event(event_cursor *cursor, signed char mark,
                                                                    signed char other_mark)
{
    while (!cursor->events) {
        if (cursor->next >= cursor->end)
            return NULL;
        read_block(cursor, mark, other_mark);
    }
    const char *event = cursor->block + __builtin_ctzll(cursor->events);
    cursor->events &= cursor->events - 1;
    return event;
}

static event_cursor events_of(const source_scan *scan, const source_slice *slice)
{
    return (event_cursor){.next = scan->source.bytes + slice[0].begin,
                          .end = scan->source.bytes + slice[1].begin};
}

static int32_t depth_change(char brace)
{
    return brace == '{' ? 1 : -1;
}

/* The first character that is no blank in the first line that starts after `at` and before `end`. NULL if
 * there is no such line. */
static const char *next_line(const char *at, const char *end)
{
    const char *line = memchr(at, '\n', (size_t)(end - at));
    return line ? line + 1 + strspn(line + 1, " \t") : NULL;
}

/* The first line between two braces that looks like the start of an op; NULL if none does. */
static const char *find_cut(const char *at, const char *end)
{
    while ((at = next_line(at, end)) && at < end)
        if (*at == '"' || *at == '#' || *at == '!' || starts_identifier(*at))
            return at;
    return NULL;
}

/* Leaves depths relative to the slice's start, and in `depth` the one at its end. */
static void outline_slice(const source_scan *scan, source_slice *slice)
{
    event_cursor cursor = events_of(scan, slice);
    int32_t depth = 0, lowest = 0, cut_depth = INT32_MAX;
    uint32_t region_count = 0;
    for (const char *previous = cursor.next, *brace;; previous = brace) {
        brace = next_event(&cursor, '{', '}');
        const char *cut = UNLIKELY(depth < cut_depth) ? find_cut(previous, brace ? brace : cursor.end) : NULL;
        if (cut) {
            slice->cut = (uint32_t)(cut - scan->source.bytes);
            cut_depth = depth;
        }
        if (!brace)
            break;
        depth += depth_change(*brace);
        lowest = MIN(lowest, depth);
        region_count += (*brace == '{') & (brace[1] <= '\r');
    }
    slice->depth = depth;
    slice->region_count = region_count;
    slice->lowest_depth = lowest;
    slice->cut_depth = slice->cut ? cut_depth : 0;
}

static void outline_slices(worker *self, void *context, size_t begin, size_t end)
{
    (void)self;
    const source_scan *scan = context;
    for (size_t i = begin; i < end; i++)
        outline_slice(scan, &scan->outline.slices[i]);
}

/* A slice whose share of the text holds no line break takes all of that line, and those after it are empty:
 * here they get UINT32_MAX. */
static void find_slice_starts(worker *self, void *context, size_t begin, size_t end)
{
    (void)self;
    const source_scan *scan = context;
    for (size_t i = MAX(begin, 1); i < end; i++) {
        const char *line_end = memchr(scan->source.bytes + i * SLICE_SIZE, '\n', SLICE_SIZE);
        scan->outline.slices[i].begin = line_end ? (uint32_t)(line_end - scan->source.bytes) : UINT32_MAX;
    }
}

static bool may_define_aliases(const source_scan *scan, size_t slice)
{
    return scan->is_thorough || scan->outline.slices[slice].lowest_depth <= 0;
}

static void note_if_definition(const source_scan *scan, const char *at, u32_vector *found)
{
    if (*at != '#' && *at != '!')
        return;
    text_span name = sigil_name_at(at);
    if (*skip_trivia(span_end(name)) == '=' && name.length > 1 && !memchr(name.bytes, '.', name.length))
        VECTOR_PUSH(NULL, found, (uint32_t)(at - scan->source.bytes));
}

static void find_aliases_in_slice(const source_scan *scan, size_t index)
{
    event_cursor cursor = events_of(scan, &scan->outline.slices[index]);
    u32_vector found = {0};
    if (scan->is_thorough) {
        for (const char *sigil; (sigil = next_event(&cursor, '#', '!'));)
            note_if_definition(scan, sigil, &found);
    } else {
        for (const char *line = index ? next_line(cursor.next, cursor.end)
                                      : cursor.next + strspn(cursor.next, " \t");
             line; line = line < cursor.end ? next_line(line, cursor.end) : NULL)
            note_if_definition(scan, line, &found);
    }
    scan->outline.alias_offsets[index] = found;
}

static void find_aliases(worker *self, void *context, size_t begin, size_t end)
{
    (void)self;
    for (size_t i = begin; i < end; i++)
        if (may_define_aliases(context, i))
            find_aliases_in_slice(context, i);
}

static uint64_t slice_weight(void *context, size_t index)
{
    (void)context;
    (void)index;
    return SLICE_SIZE / BYTES_PER_WEIGHT;
}

static uint64_t alias_search_weight(void *context, size_t index)
{
    return may_define_aliases(context, index) ? slice_weight(context, index) : 0;
}

static void outline_source(worker *self, source_scan *scan)
{
    source_slice *slices = scan->outline.slices;
    uint32_t count = scan->outline.slice_count;
    parallel_for(self, &(parallel_range){count, slice_weight, find_slice_starts, scan});
    for (uint32_t i = count; i-- > 0;)
        slices[i].begin = MIN(slices[i].begin, slices[i + 1].begin);
    parallel_for(self, &(parallel_range){count, slice_weight, outline_slices, scan});
    int32_t depth = 0;
    for (uint32_t i = 0; i < count; i++) {
        int32_t change = slices[i].depth;
        slices[i].depth = depth;
        slices[i].lowest_depth += depth;
        slices[i].cut_depth += depth;
        depth += change;
        scan->outline.region_count += slices[i].region_count;
    }
}

source_outline scan_source(worker *self, text_span source, bool is_thorough)
{
    uint32_t count = (uint32_t)MAX(source.length / SLICE_SIZE, 1);
    source_scan scan = {.source = source,
                        .outline = {.slices = memory_zeroed(count + 1, sizeof(source_slice)),
                                    .slice_count = count,
                                    .alias_offsets = memory_zeroed(count, sizeof(u32_vector))},
                        .is_thorough = is_thorough};
    scan.outline.slices[count].begin = (uint32_t)source.length;
    if (count > 1)
        outline_source(self, &scan);
    parallel_for(self, &(parallel_range){count, alias_search_weight, find_aliases, &scan});
    return scan.outline;
}

void outline_destroy(source_outline *outline)
{
    for (uint32_t i = 0; i < outline->slice_count; i++)
        free(outline->alias_offsets[i].items);
    free(outline->alias_offsets);
    free(outline->slices);
}

bool closes_before(const char *at, const char *end)
{
    event_cursor cursor = {.next = at, .end = end};
    int32_t depth = 0;
    for (const char *event; depth >= 0 && (event = next_event(&cursor, '{', '}'));)
        depth += depth_change(*event);
    return depth < 0;
}

uint32_t slice_at(const source_outline *outline, uint32_t offset)
{
    uint32_t slice = MIN(offset / SLICE_SIZE, outline->slice_count - 1);
    while (outline->slices[slice].begin > offset)
        slice--;
    return slice;
}
