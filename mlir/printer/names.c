/* Names a body's values and blocks as mlir-opt does. A region's own values come first, and then its nested
 * regions, last to first. In custom form each of those starts where the region left off; in generic form the
 * numbers run on through the whole module. */
#include "mlir/printer/printer.h"

/* A region to be named, or for none a child body to be given its numbers. */
typedef struct {
    plait_region region;
    uint32_t child;
    uint32_t depth;
    name_counters start;
} pending_region;

typedef struct {
    body_names *names;
    const plait_body *body;
    arena *memory;
    bool is_generic;
    bool runs_on;
    name_counters next;
    VECTOR(pending_region) pending;
    u32_vector path;        /* the regions around the current one, and then itself */
    uint32_t *region_depth; /* by region: its place on the path, when it is there */
    buffer text;
} namer;

static const char *long_name(const value_name *name)
{
    const char *text;
    memcpy(&text, name->text, sizeof text);
    return text;
}

static text_span name_text(const value_name *name)
{
    return name->length ? (text_span){name->text, name->length} : text_of(long_name(name));
}

void append_long_name(buffer *out, const value_name *name)
{
    buffer_append_string(out, long_name(name));
}

static void set_name(namer *self, plait_ref value, text_span text)
{
    value_name *name = &self->names->values[value];
    name->length = text.length <= SHORT_NAME ? (uint8_t)text.length : 0;
    if (name->length) {
        memcpy(name->text, text.bytes, text.length);
        return;
    }
    char *copy = arena_zeroed(self->memory, text.length + 1);
    memcpy(copy, text.bytes, text.length);
    memcpy(name->text, &copy, sizeof copy);
}

static inline void set_number(value_name *name, const char *prefix, uint32_t number)
{
    size_t length = strlen(prefix);
    memcpy(name->text, prefix, length);
    for (uint64_t limit = 1; limit <= number || limit == 1; limit *= 10)
        length++;
    name->length = (uint8_t)length;
    do
        name->text[--length] = (char)('0' + number % 10);
    while (number /= 10);
}

static hash_index_slot *find_taken(const body_names *names, text_span text, uint32_t hash)
{
    hash_index_slot *slot;
    for (uint32_t probe = 0; (slot = hash_index_next(&names->taken, hash, &probe));) {
        text_span held = name_text(&names->values[slot->value]);
        if (text_equal(held, text) || (held.length == text.length + 2 && held.bytes[text.length] == '#' &&
                                       memcmp(held.bytes, text.bytes, text.length) == 0))
            break;
    }
    return slot;
}

static bool is_in_scope(const namer *self, plait_ref value)
{
    plait_region region = block_at(self->body, node_block(self->body, value))->region;
    uint32_t depth = self->region_depth[region];
    return depth < self->path.count && self->path.items[depth] == region;
}

static bool try_taking(namer *self, plait_ref value)
{
    text_span text = {self->text.bytes, self->text.size};
    uint32_t hash = (uint32_t)hash_bytes(text.bytes, text.length, 0);
    for (const body_names *outer = self->names->outer; outer; outer = outer->outer)
        if (find_taken(outer, text, hash))
            return false;
    hash_index_slot *slot = find_taken(self->names, text, hash);
    if (slot && is_in_scope(self, slot->value))
        return false;
    set_name(self, value, text);
    if (slot)
        slot->value = value;
    else
        hash_index_add(self->memory, &self->names->taken, hash, value);
    return true;
}

/* False if the dialect has no name for it. */
static bool give_own_name(namer *self, plait_ref op, uint32_t result)
{
    self->text.size = 1;
    if (self->is_generic || !mlir_result_name(self->body, op, result, &self->text))
        return false;
    for (size_t length = self->text.size; !try_taking(self, op + result);) {
        self->text.size = length;
        buffer_append_char(&self->text, '_');
        buffer_append_unsigned(&self->text, self->next.conflict++);
    }
    return true;
}

/* Turns the name of the first into `%name#0`, `%name#1` and so on. */
static void name_group(namer *self, plait_ref first, uint32_t count)
{
    body_names *names = self->names;
    if (count == 1)
        return;
    if (!names->groups)
        names->groups = ARENA_ZEROED(self->memory, uint32_t, body_node_limit(self->body));
    names->groups[first] = count;
    self->text.size = 0;
    append_value_name(&self->text, &names->values[first]);
    buffer_append_char(&self->text, '#');
    size_t length = self->text.size;
    for (uint32_t i = 0; i < count; i++) {
        self->text.size = length;
        buffer_append_unsigned(&self->text, i);
        set_name(self, first + i, (text_span){self->text.bytes, self->text.size});
    }
}

static void name_results(namer *self, plait_ref op)
{
    bool has_own_names = give_own_name(self, op, 0);
    if (!has_own_names)
        set_number(&self->names->values[op], "%", self->next.value++);
    if (LIKELY(!(node_at(self->body, op)->flags & NODE_MORE_RESULTS)))
        return;
    uint32_t count = op_result_count(self->body, op), first = 0;
    for (uint32_t i = 1; i <= count; i++) {
        if (i == count || (has_own_names && give_own_name(self, op, i))) {
            name_group(self, op + first, i - first);
            first = i;
        }
    }
}

static void push_regions(namer *self, plait_region first)
{
    FOR_EACH_REGION(region, self->body, first)
        VECTOR_PUSH(self->memory, &self->pending,
                    (pending_region){.region = region, .depth = self->path.count});
}

static void name_block(namer *self, plait_block block)
{
    const plait_body *body = self->body;
    FOR_EACH_ARGUMENT(argument, body, block) {
        if (block_is_entry(body, block))
            set_number(&self->names->values[argument], "%arg", self->next.argument++);
        else
            set_number(&self->names->values[argument], "%", self->next.value++);
    }
    FOR_EACH_OP(op, body, block) {
        const ir_node *node = node_at(body, op);
        if (node->type)
            name_results(self, op);
        if (LIKELY(!node->regions))
            continue;
        if (!op_has(body, op, PLAIT_TRAIT_ISOLATED))
            push_regions(self, node->regions);
        else if (self->runs_on)
            VECTOR_PUSH(self->memory, &self->pending, (pending_region){.child = node->regions});
    }
}

static void name_region(namer *self, pending_region item)
{
    if (!self->runs_on)
        self->next = item.start;
    self->path.count = self->region_depth[item.region] = item.depth;
    VECTOR_PUSH(self->memory, &self->path, item.region);
    uint32_t first_nested = self->pending.count, number = 0;
    FOR_EACH_BLOCK(block, self->body, item.region) {
        self->names->blocks[block] = number++;
        name_block(self, block);
    }
    for (uint32_t i = first_nested; i < self->pending.count; i++)
        self->pending.items[i].start = self->next;
    self->names->region_ends[item.region] = self->next;
}

static name_counters starting_counters(const body_names *outer, const plait_body *body)
{
    if (!outer)
        return (name_counters){0};
    if (outer->child_starts)
        return outer->child_starts[body->child_index];
    return outer->region_ends[block_at(outer->body, node_block(outer->body, body->anchor))->region];
}

body_names *name_body(const mlir_printer *printer, const plait_body *body, const body_names *outer,
                      arena *memory)
{
    const body_survey *survey = !printer->writer ? NULL
                                : !outer         ? &printer->writer->survey
                                                 : &outer->survey->children[body->child_index];
    body_names *names = arena_allocate(memory, sizeof *names);
    *names = (body_names){.body = body,
                          .outer = outer,
                          .survey = survey,
                          .values = ARENA_ARRAY(memory, value_name, body_node_limit(body)),
                          .blocks = ARENA_ARRAY(memory, uint32_t, body_block_limit(body)),
                          .region_ends = ARENA_ARRAY(memory, name_counters, body->region_size.count)};
    namer self = {.names = names,
                  .body = body,
                  .memory = memory,
                  .is_generic = printer->options.generic,
                  .runs_on = printer->options.generic && survey,
                  .next = starting_counters(outer, body),
                  .region_depth = ARENA_ARRAY(memory, uint32_t, body->region_size.count),
                  .text = *printer->name_text};
    if (self.runs_on)
        names->child_starts = ARENA_ARRAY(memory, name_counters, body->child_size.count);
    *buffer_reserve(&self.text, 1) = '%';
    push_regions(&self, body->first_region);
    for (uint32_t i = 0; i < self.pending.count; i++)
        self.pending.items[i].start = self.next;
    while (self.pending.count) {
        pending_region item = VECTOR_POP(&self.pending);
        if (item.region) {
            name_region(&self, item);
        } else if (self.runs_on) {
            names->child_starts[item.child] = self.next;
            self.next.value += survey->children[item.child].value_names;
            self.next.argument += survey->children[item.child].argument_names;
        }
    }
    self.text.size = 0;
    *printer->name_text = self.text;
    return names;
}
