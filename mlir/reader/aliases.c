/* Alias definitions. All are indexed and decoded, in parallel, before the first op is parsed.
 *
 * The scan may take a use for a definition (`: !name = ...`). That does no harm: the first of a name counts,
 * and a real definition comes before its uses. */
#include "mlir/reader/parser.h"

enum {
    /* How many undecoded aliases a thread follows, one within another, before it leaves them for later. */
    LONGEST_DESCENT = 200,
    /* Depth counts as size, so that what is printed in place stays within the nesting limit. */
    EXPANSION_PER_LEVEL = 2 * LARGEST_ALIAS_EXPANSION / MLIR_NESTING_LIMIT,
    SLOTS_PER_LINE = CACHE_LINE / sizeof(uint32_t),
    ALIASES_PER_TASK = 64,
    TASK_WEIGHT = 4 * ALIASES_PER_TASK
};

/* Double hashing. Numbered names start at consecutive slots, since they tend to be used in order. */
typedef struct {
    uint32_t slot;
    uint32_t step;
} name_probe;

static name_probe first_probe(text_span name)
{
    uint64_t stem = 0;
    uint32_t number = 0;
    size_t length = name.length;
    for (uint32_t scale = 1; is_digit(name.bytes[length - 1]); scale *= 10)
        number += scale * (uint32_t)(name.bytes[--length] - '0');
    for (size_t i = 0; i < length; i += sizeof stem) {
        uint64_t word;
        memcpy(&word, name.bytes + i, sizeof word);
        stem = hash_mix(stem, word & UINT64_MAX >> 8 * (sizeof word - MIN(length - i, sizeof word)));
    }
    return (name_probe){(uint32_t)stem + number, (uint32_t)hash_mix(stem, number / SLOTS_PER_LINE) | 1};
}

static void index_alias(alias_index *index, const mlir_alias *aliases, uint32_t alias)
{
    for (name_probe probe = first_probe(aliases[alias].name);; probe.slot += probe.step) {
        _Atomic uint32_t *slot = &index->slots[probe.slot & index->mask];
        uint32_t held = atomic_load_explicit(slot, memory_order_relaxed);
        while (!held || text_equal(aliases[held - 1].name, aliases[alias].name)) {
            if (held)
                atomic_store_explicit(&index->has_duplicates, true, memory_order_relaxed);
            if ((held && held <= alias) ||
                atomic_compare_exchange_weak_explicit(slot, &held, alias + 1, memory_order_relaxed,
                                                      memory_order_relaxed))
                return;
        }
    }
}

static void index_aliases(worker *self, void *context, size_t begin, size_t end)
{
    (void)self;
    source_reader *reader = context;
    for (size_t i = begin; i < end; i++)
        index_alias(&reader->aliases, module_data(reader->module)->aliases.items, (uint32_t)i);
}

mlir_alias *find_alias(const mlir_parser *parser, text_span name)
{
    const alias_index *index = &parser->reader->aliases;
    if (!index->slots)
        return NULL;
    mlir_alias *aliases = module_data(parser->module)->aliases.items;
    for (name_probe probe = first_probe(name);; probe.slot += probe.step) {
        uint32_t held = atomic_load_explicit(&index->slots[probe.slot & index->mask], memory_order_relaxed);
        if (!held || text_equal(aliases[held - 1].name, name))
            return held ? &aliases[held - 1] : NULL;
    }
}

/* Whether it is the one that its name stands for. */
static bool is_first_of_name(const mlir_parser *parser, const mlir_alias *alias)
{
    return !atomic_load_explicit(&parser->reader->aliases.has_duplicates, memory_order_relaxed) ||
           find_alias(parser, alias->name) == alias;
}

static plait_ref value_of(const mlir_alias *alias)
{
    return atomic_load_explicit(&alias->value, memory_order_acquire);
}

static plait_ref publish(const mlir_parser *parser, mlir_alias *alias, plait_ref value)
{
    const entity *decoded = entity_at(parser->module, value);
    bool stays = (decoded->code == MLIR_DIALECT_ATTRIBUTE && decoded->flags & MLIR_HAS_ALIASES) ||
                 parser->needs.expansion > LARGEST_ALIAS_EXPANSION;
    atomic_store_explicit(&alias->end, offset_of(parser, parser->at), memory_order_relaxed);
    atomic_store_explicit(&alias->expansion, parser->needs.expansion, memory_order_relaxed);
    atomic_store_explicit(&alias->stays, stays, memory_order_relaxed);
    plait_ref first = 0;
    return atomic_compare_exchange_strong_explicit(&alias->value, &first, value, memory_order_acq_rel,
                                                   memory_order_acquire)
               ? value
               : first;
}

/* Leaves the parser where it was. */
static plait_ref decode(mlir_parser *parser, mlir_alias *alias)
{
    const char *at = parser->at;
    uint32_t depth = parser->entity_depth, defining = parser->defining;
    text_needs outer = memo_begin(parser);
    arena_mark mark = arena_save(parser->scratch);
    parser->at = parser->text + alias->start;
    parser->entity_depth = 0;
    parser->defining = alias->start;
    plait_ref value = alias->name.bytes[0] == '!' ? mlir_parse_type(parser) : mlir_parse_attribute(parser, 0);
    if (value)
        value = publish(parser, alias, value);
    arena_restore(parser->scratch, mark);
    parser->at = at;
    parser->entity_depth = depth;
    parser->defining = defining;
    parser->needs = outer;
    return value;
}

/* The depth of the use counts too, since both take stack. */
static plait_ref decode_for_use(mlir_parser *parser, mlir_alias *alias)
{
    uint32_t cost = 1 + parser->entity_depth / 4;
    if (parser->alias_descent < cost)
        return 0;
    parser->alias_descent -= cost;
    plait_ref value = decode(parser, alias);
    parser->alias_descent += cost;
    return value;
}

plait_ref use_alias(mlir_parser *parser, mlir_alias *alias, text_span name)
{
    uint32_t offset = offset_of(parser, name.bytes);
    plait_ref value = 0;
    if (alias && alias->start < offset && alias->start != parser->defining)
        value = value_of(alias) ? value_of(alias) : decode_for_use(parser, alias);
    if (!value)
        return syntax_error(parser, name.bytes, "undefined symbol alias id '%.*s'", (int)name.length - 1,
                            name.bytes + 1);
    parser->needs.latest_alias = MAX(parser->needs.latest_alias, alias->start);
    if (!atomic_load_explicit(&alias->stays, memory_order_relaxed)) {
        uint32_t size = atomic_load_explicit(&alias->end, memory_order_relaxed) - alias->start +
                        atomic_load_explicit(&alias->expansion, memory_order_relaxed);
        parser->needs.expansion =
            MIN(parser->needs.expansion + size + parser->entity_depth * EXPANSION_PER_LEVEL, REF_INDEX_LIMIT);
    }
    return value;
}

static uint64_t task_weight(void *context, size_t index)
{
    (void)context;
    (void)index;
    return TASK_WEIGHT;
}

static void decode_aliases(worker *self, void *context, size_t begin, size_t end)
{
    mlir_parser parser = parser_create(self, context, NULL);
    parser.alias_descent = LONGEST_DESCENT;
    mlir_alias *aliases = module_data(parser.module)->aliases.items;
    /* After one failure, those that follow would most likely go down the same long chain. */
    for (size_t i = begin * ALIASES_PER_TASK;
         i < MIN(end * ALIASES_PER_TASK, module_data(parser.module)->aliases.count); i++)
        if (!value_of(&aliases[i]) && !decode(&parser, &aliases[i]))
            parser.alias_descent = 0;
    parser_destroy(&parser);
}

/* In source order an alias finds all that it needs decoded. One that fails here is reported when the parser
 * comes to its definition. */
static void finish_aliases(worker *self, source_reader *reader)
{
    mlir_module_data *data = module_data(reader->module);
    mlir_parser parser = parser_create(self, reader, NULL);
    for (uint32_t i = 0; i < data->aliases.count; i++) {
        mlir_alias *alias = &data->aliases.items[i];
        if ((!value_of(alias) && !decode(&parser, alias)) ||
            !atomic_load_explicit(&alias->stays, memory_order_relaxed))
            continue;
        uint32_t index = ref_index(value_of(alias));
        if (index >= data->kept_aliases.count)
            u32_vector_extend(NULL, &data->kept_aliases, entity_index_limit(reader->module));
        if (!data->kept_aliases.items[index] && is_first_of_name(&parser, alias))
            data->kept_aliases.items[index] = i + 1;
        data->has_large_aliases |=
            atomic_load_explicit(&alias->expansion, memory_order_relaxed) > LARGEST_ALIAS_EXPANSION;
    }
    parser_destroy(&parser);
}

typedef struct {
    const source_outline *outline;
    mlir_module_data *data;
    uint32_t *first_alias; /* by slice */
} alias_listing;

static uint64_t listing_weight(void *context, size_t slice)
{
    return ((const alias_listing *)context)->outline->alias_offsets[slice].count;
}

static void list_alias(mlir_alias *alias, const char *text, uint32_t offset)
{
    text_span name = sigil_name_at(text + offset);
    const char *value = skip_trivia(skip_trivia(span_end(name)) + 1);
    *alias = (mlir_alias){.is_location = memcmp(value, "loc(", 4) == 0,
                          .name = name,
                          .name_offset = offset,
                          .start = (uint32_t)(value - text)};
    memcpy(alias->short_name, name.bytes, SHORT_ALIAS_NAME);
    if (name.length <= SHORT_ALIAS_NAME)
        alias->name.bytes = alias->short_name;
}

static void list_slices(worker *self, void *context, size_t begin, size_t end)
{
    (void)self;
    const alias_listing *listing = context;
    for (size_t slice = begin; slice < end; slice++) {
        const u32_vector *offsets = &listing->outline->alias_offsets[slice];
        mlir_alias *aliases = listing->data->aliases.items + listing->first_alias[slice];
        for (uint32_t i = 0; i < offsets->count; i++)
            list_alias(&aliases[i], listing->data->source.bytes, offsets->items[i]);
    }
}

/* Returns how many there are. */
static uint32_t list_aliases(worker *self, const source_reader *reader)
{
    const source_outline *outline = &reader->outline;
    mlir_module_data *data = module_data(reader->module);
    alias_listing listing = {outline, data, memory_allocate(outline->slice_count * sizeof(uint32_t))};
    for (uint32_t i = 0; i < outline->slice_count; i++) {
        listing.first_alias[i] = data->aliases.count;
        data->aliases.count += outline->alias_offsets[i].count;
    }
    data->aliases.items = ARENA_ARRAY(heap_arena(&reader->module->heap), mlir_alias, data->aliases.count);
    if (data->aliases.count)
        parallel_for(self, &(parallel_range){outline->slice_count, listing_weight, list_slices, &listing});
    free(listing.first_alias);
    return data->aliases.count;
}

void read_aliases(worker *self, source_reader *reader)
{
    uint32_t count = list_aliases(self, reader);
    if (!count)
        return;
    uint32_t slot_count = 4u << (31 - __builtin_clz(count));
    reader->aliases.slots = ARENA_ZEROED(heap_arena(&reader->module->heap), _Atomic uint32_t, slot_count);
    reader->aliases.mask = slot_count - 1;
    parallel_for(self, &(parallel_range){.count = count, .run = index_aliases, .context = reader});
    parallel_for(self,
                 &(parallel_range){(count - 1) / ALIASES_PER_TASK + 1, task_weight, decode_aliases, reader});
    finish_aliases(self, reader);
}

/* Definitions mostly follow one another, and are decoded already. */
static bool skip_next_definition(mlir_parser *parser)
{
    const mlir_module_data *data = module_data(parser->module);
    const mlir_alias *alias =
        parser->next_alias < data->aliases.count ? &data->aliases.items[parser->next_alias] : NULL;
    if (!alias || alias->name_offset != offset_of(parser, parser->at) || !value_of(alias) ||
        !is_first_of_name(parser, alias))
        return false;
    parser->at = parser->text + atomic_load_explicit(&alias->end, memory_order_relaxed);
    parser->next_alias++;
    return true;
}

bool parse_alias_definition(mlir_parser *parser)
{
    if (skip_next_definition(parser))
        return true;
    text_span name = sigil_name_at(parser->at);
    const char *kind = name.bytes[0] == '!' ? "type" : "attribute";
    if (name.length == 1)
        return syntax_error(parser, name.bytes, "invalid %s name", kind);
    if (memchr(name.bytes, '.', name.length))
        return syntax_error(parser, name.bytes, "%s names with a '.' are reserved for dialect-defined names",
                            kind);
    advance_to(parser, span_end(name));
    if (!accept_char(parser, '='))
        return expected(parser, arena_printf(parser->scratch, "'=' in %s alias definition", kind));

    mlir_alias *alias = find_alias(parser, name);
    if (!alias || alias->name_offset > offset_of(parser, name.bytes)) {
        atomic_store_explicit(&parser->reader->misses_aliases, true, memory_order_relaxed);
        return syntax_error(parser, name.bytes, "this alias definition needs a line of its own");
    }
    if (alias->name_offset < offset_of(parser, name.bytes))
        return syntax_error(parser, name.bytes, "redefinition of %s alias id '%.*s'", kind,
                            (int)name.length - 1, name.bytes + 1);
    if (!value_of(alias) && !decode(parser, alias))
        return false;
    parser->at = name.bytes;
    parser->next_alias = (uint32_t)(alias - module_data(parser->module)->aliases.items);
    return skip_next_definition(parser);
}
