/* Reads a module: the scan, the aliases, the ops, and then verification, each shared out among the workers.
 */
#include "mlir/reader/parser.h"

enum {
    /* How many levels of nested modules are parsed in runs. */
    MOST_FORKS = 15,
    BYTES_PER_ENTITY = 512,
    ENTITIES_PER_REGION = 3,
    BYTES_PER_MEMO = 2048,
    MOST_MEMO_BUCKETS = 1 << 14
};

static const char byte_order_mark[] = "\xef\xbb\xbf";

mlir_parser parser_create(worker *self, source_reader *reader, plait_diagnostics *out)
{
    text_span source = module_data(reader->module)->source;
    return (mlir_parser){.at = source.bytes,
                         .text = source.bytes,
                         .end = span_end(source),
                         .module = reader->module,
                         .reader = reader,
                         .thread = per_thread_get(&reader->threads, sizeof(reader_thread)),
                         .self = self,
                         .scratch = worker_scratch(self),
                         .out = out,
                         .default_dialect = "builtin",
                         .forks_left = MOST_FORKS};
}

void parser_destroy(mlir_parser *parser)
{
    free(parser->bindings.items);
    free(parser->buckets.items);
    free(parser->forwards.items);
    free(parser->edges.items);
    free(parser->edge_values.items);
}

static bool parse_top_level(mlir_parser *parser)
{
    advance_to(parser, parser->text);
    if (!parse_block_items_in_runs(parser))
        return false;
    while (!at_end(parser)) {
        if (strncmp(parser->at, "{-#", 3) != 0)
            return expected(parser, "operation name in quotes");
        if (!parse_file_metadata(parser) || !parse_block_items(parser))
            return false;
    }
    if (!parser->undefined_location)
        return check_distinct_uses(parser);
    atomic_store_explicit(&parser->reader->misses_aliases, true, memory_order_relaxed);
    return syntax_error(parser, parser->undefined_location, "operation location alias was never defined");
}

/* A file's ops go in a module, unless they are just one module. */
static void make_root(plait_module *module, plait_body *file)
{
    plait_body *top = module->top, *root = file;
    const ir_block *ops = block_at(file, region_at(file, file->first_region)->first_block);
    const ir_node *only = node_at(file, ops->first_op == ops->last_op ? ops->first_op : 0);
    op_state state = {.code = MLIR_CODE_MODULE};
    if (only->code == MLIR_CODE_MODULE && !only->operand_count && !only->type) {
        state = (op_state){.code = only->code,
                           .flags = only->flags,
                           .attributes = only->attributes,
                           .location = only->location};
        root = file->children[only->regions];
        file->children[only->regions] = NULL;
        body_destroy(file);
    } else {
        state.location = mlir_file_location(module, module_data(module)->file_name, (mlir_file_range){0});
    }
    body_adopt(top, body_append_op(top, region_at(top, top->first_region)->first_block, &state), root);
}

static bool parse_file(worker *self, source_reader *reader, plait_diagnostics *out)
{
    mlir_parser parser = parser_create(self, reader, out);
    arena_mark mark = arena_save(parser.scratch);
    plait_body *file = body_create(reader->module);
    body_scope outer_body = enter_body(&parser, file);
    region_scope outer_region = enter_region(&parser, body_append_region(file, 0));
    parser.region.block = body_append_block(file, parser.region.region);
    bool parsed =
        leave_body(&parser, outer_body, leave_region(&parser, outer_region, parse_top_level(&parser)));
    if (parsed)
        make_root(reader->module, file);
    arena_restore(parser.scratch, mark);
    parser_destroy(&parser);
    return parsed;
}

static mlir_module_data *create_data(const mlir_source *source, const mlir_read_options *options)
{
    text_span text = source->text;
    if (text_starts_with(text, byte_order_mark))
        text = span_between(text.bytes + strlen(byte_order_mark), span_end(text));
    mlir_module_data *data = memory_zeroed(1, sizeof *data);
    data->dialects = options->dialects;
    intern_table_init(&data->symbol_tables, 0);
    data->lines_before = source->lines_before;
    data->source = text;
    if (!source->borrowed) {
        data->source.bytes = data->owned_source = memory_bulk(text.length + MLIR_SOURCE_PADDING);
        copy_bytes(data->owned_source, text.bytes, text.length);
        memset(data->owned_source + text.length, 0, MLIR_SOURCE_PADDING);
    }
    return data;
}

static void create_module(worker *self, source_reader *reader, const mlir_source *source, bool is_thorough)
{
    mlir_module_data *data = create_data(source, reader->options);
    reader->outline = scan_source(self, data->source, is_thorough);
    size_t entity_count =
        data->source.length / BYTES_PER_ENTITY + reader->outline.region_count * ENTITIES_PER_REGION;
    uint32_t count;
    const plait_op_description *descriptions = mlir_descriptions(data->dialects, &count);
    reader->module = module_create(&mlir_format, descriptions, count, source->file_name, entity_count);
    reader->module->format_data = data;
    intern_table_init(&reader->memo, MIN(data->source.length / BYTES_PER_MEMO, MOST_MEMO_BUCKETS));
    make_common_types(reader);
    data->file_name = mlir_string(reader->module, text_of(source->file_name));
}

static void destroy_reader(source_reader *reader)
{
    for (reader_thread *thread = NULL; (thread = per_thread_next(&reader->threads, thread));)
        free(thread->distinct_uses.items);
    per_thread_free(&reader->threads);
    intern_table_destroy(&reader->memo);
    outline_destroy(&reader->outline);
}

/* If the scan missed an alias, a second attempt looks everywhere. */
static plait_module *parse_module(worker *self, const mlir_source *source, const mlir_read_options *options,
                                  plait_diagnostics *out)
{
    for (bool is_thorough = false;; is_thorough = true) {
        source_reader reader = {.options = options};
        plait_diagnostics problems = {0};
        create_module(self, &reader, source, is_thorough);
        read_aliases(self, &reader);
        bool parsed = parse_file(self, &reader, &problems);
        destroy_reader(&reader);
        if (parsed)
            return reader.module;
        module_destroy(reader.module);
        if (is_thorough || !atomic_load_explicit(&reader.misses_aliases, memory_order_relaxed)) {
            diagnostics_move(out, &problems);
            return NULL;
        }
        diagnostics_clear(&problems);
    }
}

static const char *refusal(text_span text)
{
    if (text_starts_with(text, "ML\xefR"))
        return "this is MLIR bytecode; print it as text with mlir-opt --mlir-print-op-generic";
    if (text_starts_with(text, "\xff\xfe") || text_starts_with(text, "\xfe\xff"))
        return "this is UTF-16 or UTF-32 text; save it as UTF-8";
    return text.length >= REF_INDEX_LIMIT ? "MLIR text may be at most 1 GiB" : NULL;
}

plait_module *mlir_read(worker *self, const mlir_source *source, const mlir_read_options *options,
                        plait_diagnostics *out)
{
    const char *problem = refusal(source->text);
    if (problem) {
        diagnose(out, PLAIT_ERROR, &(source_place){.file = text_of(source->file_name)}, "%s", problem);
        return NULL;
    }
    plait_module *module = parse_module(self, source, options, out);
    if (!module || verify_bodies(self, module_root(module), out))
        return module;
    module_destroy(module);
    return NULL;
}
