/* Neither strings nor comments span lines, so any run of whole lines can be scanned by itself, and a prefix
 * sum turns the depths within slices into depths within the file. Strings are masked out 64 bytes at a time
 * by a prefix XOR of the quotes (Langdale and Lemire, 2019). */
#include "mlir/reader/scan.h"

#include "mlir/reader/lexer.h"

enum {
    SLICE_SIZE = 16 << 10,
    BLOCK_SIZE = 64,
    BYTES_PER_WEIGHT = 128
};

typedef struct {
    text_span source;
    source_outline outline;
    bool trusts_braces;
} source_scan;

/* A walk over the braces and the marks of one slice that are outside strings and comments. */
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

/* A backslash or a comment ends a block early, and the next begins after it. */
static inline void read_block(event_cursor *cursor, signed char mark, signed char other_mark)
{
    uint64_t quotes = 0, backslashes = 0, slashes = 0, events = 0;
    cursor->block = cursor->next;
#pragma GCC unroll 4
    for (unsigned i = 0; i < BLOCK_SIZE; i += LANE_COUNT) {
        byte_lanes text = load_lanes(cursor->block + i);
        quotes |= (uint64_t)lane_mask(text == '"') << i;
        backslashes |= (uint64_t)lane_mask(text == '\\') << i;
        slashes |= (uint64_t)lane_mask(text == '/') << i;
        events |= (uint64_t)lane_mask((text == '{') | (text == '}') | (text == mark) | (text == other_mark))
                  << i;
    }
    uint64_t strings = prefix_xor(quotes) ^ cursor->in_string;
    uint64_t stops = (backslashes & strings) | (slashes & ~strings);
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
static inline const char *next_event(event_cursor *cursor, signed char mark, signed char other_mark)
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

static int32_t depth_change(char event)
{
    return (event == '{') - (event == '}');
}

static bool may_start_op(const char *line)
{
    return *line == '"' || *line == '#' || *line == '!' || starts_identifier(*line);
}

/* Leaves depths relative to the slice's start, and in `depth` the one at its end. */
static void outline_slice(const source_scan *scan, source_slice *slice)
{
    event_cursor cursor = events_of(scan, slice);
    int32_t depth = 0, lowest = 0, cut_depth = INT32_MAX;
    uint32_t region_count = 0;
    for (const char *event; (event = next_event(&cursor, '\n', '\n'));) {
        depth += depth_change(*event);
        lowest = MIN(lowest, depth);
        region_count += (*event == '{') & (event[1] <= '\r');
        if (LIKELY(depth >= cut_depth) || *event != '\n')
            continue;
        const char *line = event + 1 + strspn(event + 1, " \t");
        if (line < cursor.end && may_start_op(line)) {
            slice->cut = (uint32_t)(line - scan->source.bytes);
            cut_depth = depth;
        }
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
    return !scan->trusts_braces || scan->outline.slices[slice].lowest_depth <= 0;
}

static void find_aliases_in_slice(const source_scan *scan, size_t index)
{
    const source_slice *slice = &scan->outline.slices[index];
    event_cursor cursor = events_of(scan, slice);
    u32_vector found = {0};
    int32_t depth = slice->depth;
    for (const char *event; (event = next_event(&cursor, '#', '!'));) {
        depth += depth_change(*event);
        if ((depth > 0 && scan->trusts_braces) || depth_change(*event))
            continue;
        text_span name = sigil_name_at(event);
        if (*skip_trivia(span_end(name)) == '=' && name.length > 1 && !memchr(name.bytes, '.', name.length))
            VECTOR_PUSH(NULL, &found, (uint32_t)(event - scan->source.bytes));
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

source_outline scan_source(worker *self, text_span source, bool trusts_braces)
{
    uint32_t count = (uint32_t)MAX(source.length / SLICE_SIZE, 1);
    source_scan scan = {.source = source,
                        .outline = {.slices = memory_zeroed(count + 1, sizeof(source_slice)),
                                    .slice_count = count,
                                    .alias_offsets = memory_zeroed(count, sizeof(u32_vector))},
                        .trusts_braces = trusts_braces};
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
    for (const char *event; depth >= 0 && (event = next_event(&cursor, '{', '{'));)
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
