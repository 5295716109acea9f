/* Writes a module with all workers.
 *
 * One printer goes through the outermost ops and, instead of printing what they hold, cuts it into pieces.
 * Workers take the pieces in order, and whoever finishes the one that is due writes it, and any that wait
 * behind it, while the others go on. So the output streams, even into a pipe, through a few reused buffers.
 */
#include "mlir/printer/printer.h"

enum {
    PIECE_WEIGHT = 1024,
    LIGHTEST_CUT = 2 * PIECE_WEIGHT,
    HEAVIEST_PIECE = 64 * PIECE_WEIGHT,
    DEFINITIONS_PER_PIECE = 512,
    /* Weighing the ops of a region is a walk over them, so this bounds how often each is walked. */
    DEEPEST_CUT = 16,
    OPS_PER_TEMPLATE = 16,
    MOST_TEMPLATE_BUCKETS = 1 << 16
};

typedef void range_printer(mlir_printer *printer, uint32_t first, uint32_t end);

/* Some of the planner's own text, and then ops, blocks, alias definitions or text from the source. */
typedef struct {
    size_t own_text_end;
    range_printer *print; /* or NULL */
    const body_names *names;
    const char *default_dialect;
    uint32_t indentation;
    uint32_t first;
    uint32_t end;
    text_span source_text;

    buffer text;
    bool is_printed;
} output_piece;

struct piece_planner {
    mlir_printer model;
    buffer own_text;
    VECTOR(output_piece) pieces;
    int64_t weight_left; /* roughly, of what is in no piece yet */
    unsigned shares;     /* two for each thread, since weights are rough */
    output_sink *sink;

    pthread_mutex_t lock; /* guards what follows, and `text` and `is_printed` in the pieces */
    uint32_t next_to_print;
    uint32_t next_to_write;
    bool is_writing;
    VECTOR(buffer) spare_buffers;
};

/* Planning. */

static void add_piece(piece_planner *planner, output_piece piece)
{
    piece.own_text_end = planner->own_text.size;
    VECTOR_PUSH(NULL, &planner->pieces, piece);
}

void print_source_text(mlir_printer *printer, text_span text)
{
    if (text.length < PIECE_WEIGHT)
        buffer_append_text(printer->out, text);
    else
        add_piece(printer->planner, (output_piece){.source_text = text});
}

static void add_definitions(piece_planner *planner, uint32_t first, uint32_t end)
{
    for (; first < end; first += DEFINITIONS_PER_PIECE)
        add_piece(planner, (output_piece){.print = print_alias_definitions,
                                          .first = first,
                                          .end = MIN(first + DEFINITIONS_PER_PIECE, end)});
}

/* A list of ops or of blocks. */
typedef struct {
    range_printer *print;
    uint32_t (*next)(const plait_body *body, uint32_t item);
    uint32_t (*weight)(const body_names *names, uint32_t item);
} list_kind;

static uint32_t next_op(const plait_body *body, plait_ref op)
{
    return node_at(body, op)->next;
}

static uint32_t next_block(const plait_body *body, plait_block block)
{
    return block_at(body, block)->next;
}

static uint32_t op_weight(const body_names *names, plait_ref op)
{
    const plait_body *body = names->body;
    uint32_t weight = 0;
    for (plait_ref nested = op; nested;
         nested = op_first_region(body, op) ? op_next_nested(body, op, nested) : 0) {
        uint32_t child = op_has(body, nested, PLAIT_TRAIT_ISOLATED) ? node_at(body, nested)->regions : 0;
        weight += 1 + (child ? names->survey->children[child].weight : 0);
    }
    return weight;
}

static uint32_t block_weight(const body_names *names, plait_block block)
{
    uint32_t weight = 1;
    FOR_EACH_OP(op, names->body, block)
        weight += op_weight(names, op);
    return weight;
}

static void add_range(const mlir_printer *printer, const list_kind *kind, uint32_t first, uint32_t end)
{
    if (first != end)
        add_piece(printer->planner, (output_piece){.print = kind->print,
                                                   .names = printer->names,
                                                   .default_dialect = printer->default_dialect,
                                                   .indentation = printer->indentation,
                                                   .first = first,
                                                   .end = end});
}

/* Cutting an op up means naming its values on one thread, which pays only if the other workers would run out
 * of pieces before it is printed. */
static bool is_worth_cutting(const mlir_printer *printer, int64_t weight)
{
    const piece_planner *planner = printer->planner;
    return weight >= LIGHTEST_CUT && printer->indentation < 2 * DEEPEST_CUT &&
           (weight >= HEAVIEST_PIECE || weight * planner->shares > planner->weight_left);
}

static inline void share_out(mlir_printer *printer, const list_kind *kind, uint32_t first, uint32_t end)
{
    uint64_t weight = 0;
    for (uint32_t item = first, next; item != end; item = next) {
        next = kind->next(printer->names->body, item);
        uint32_t own_weight = kind->weight(printer->names, item);
        weight += own_weight;
        bool is_cut = is_worth_cutting(printer, own_weight);
        printer->planner->weight_left -= is_cut ? 0 : own_weight;
        if (is_cut) {
            add_range(printer, kind, first, item);
            kind->print(printer, item, next);
        } else if (weight >= PIECE_WEIGHT) {
            add_range(printer, kind, first, next);
        } else {
            continue;
        }
        first = next;
        weight = 0;
    }
    add_range(printer, kind, first, end);
}

void share_out_ops(mlir_printer *printer, plait_ref first, plait_ref end)
{
    share_out(printer, &(list_kind){print_ops, next_op, op_weight}, first, end);
}

void share_out_blocks(mlir_printer *printer, plait_block first, plait_block end)
{
    share_out(printer, &(list_kind){print_blocks, next_block, block_weight}, first, end);
}

static void plan_and_print_aliases(mlir_printer *printer, uint32_t first, uint32_t end)
{
    (void)first;
    (void)end;
    module_writer *writer = printer->writer;
    writer->aliases = plan_aliases(printer->module, writer->survey, writer->planning_memory);
    print_alias_definitions(printer, 0, writer->aliases.definitions.count);
}

/* Where nothing else needs the alias plan, making it is part of the first piece, and the others need not
 * wait. */
static void add_early_definitions(piece_planner *planner)
{
    const mlir_printer *model = &planner->model;
    module_writer *writer = model->writer;
    if (!writer->survey->makes_up_aliases && !model->options.debug_info &&
        !module_data(model->module)->resources.count) {
        add_piece(planner, (output_piece){.print = plan_and_print_aliases});
        return;
    }
    writer->aliases = plan_aliases(model->module, writer->survey, writer->planning_memory);
    add_definitions(planner, 0, writer->aliases.early_count);
}

static void plan_pieces(piece_planner *planner, const plait_body *root, arena *scratch)
{
    buffer name_text = {0};
    mlir_printer printer = planner->model;
    printer.out = &planner->own_text;
    printer.scratch = scratch;
    printer.name_text = &name_text;
    printer.planner = planner;
    const alias_plan *aliases = &printer.writer->aliases;
    add_early_definitions(planner);
    print_anchor(&printer, root, printer.writer->planning_memory);
    add_definitions(planner, aliases->early_count, aliases->definitions.count);
    print_resources(&printer);
    put(&printer, "\n");
    add_piece(planner, (output_piece){0});
    buffer_free(&name_text);
}

/* Printing and writing. */

static void print_piece(mlir_printer *printer, const piece_planner *planner, uint32_t index)
{
    const output_piece *piece = &planner->pieces.items[index];
    size_t start = index ? piece[-1].own_text_end : 0;
    buffer_append(printer->out, planner->own_text.bytes + start, piece->own_text_end - start);
    printer->names = piece->names;
    printer->default_dialect = piece->default_dialect;
    printer->indentation = piece->indentation;
    if (piece->print)
        piece->print(printer, piece->first, piece->end);
}

/* Called, and returns, with the lock held. */
static void write_due_pieces(piece_planner *planner)
{
    planner->is_writing = true;
    while (planner->next_to_write < planner->pieces.count &&
           planner->pieces.items[planner->next_to_write].is_printed) {
        output_piece *piece = &planner->pieces.items[planner->next_to_write++];
        pthread_mutex_unlock(&planner->lock);
        output_append(planner->sink, piece->text.bytes, piece->text.size);
        output_append(planner->sink, piece->source_text.bytes, piece->source_text.length);
        pthread_mutex_lock(&planner->lock);
        piece->text.size = 0;
        VECTOR_PUSH(NULL, &planner->spare_buffers, piece->text);
    }
    planner->is_writing = false;
}

/* The range says only how many pieces to take. */
static void print_pieces(worker *self, void *context, size_t begin, size_t end)
{
    piece_planner *planner = context;
    buffer text = {0}, name_text = {0};
    mlir_printer printer = planner->model;
    printer.out = &text;
    printer.scratch = worker_scratch(self);
    printer.name_text = &name_text;
    pthread_mutex_lock(&planner->lock);
    for (size_t i = begin; i < end; i++) {
        uint32_t index = planner->next_to_print++;
        text = planner->spare_buffers.count ? VECTOR_POP(&planner->spare_buffers) : (buffer){0};
        pthread_mutex_unlock(&planner->lock);
        print_piece(&printer, planner, index);
        pthread_mutex_lock(&planner->lock);
        planner->pieces.items[index].text = text;
        planner->pieces.items[index].is_printed = true;
        if (!planner->is_writing)
            write_due_pieces(planner);
    }
    pthread_mutex_unlock(&planner->lock);
    buffer_free(&name_text);
}

static uint64_t piece_weight(void *context, size_t index)
{
    (void)index;
    const piece_planner *planner = context;
    const module_writer *writer = planner->model.writer;
    return ((uint64_t)writer->survey->weight + writer->aliases.definitions.count) / planner->pieces.count;
}

static void free_arenas(per_thread *set)
{
    for (arena *memory = NULL; (memory = per_thread_next(set, memory));)
        arena_free(memory);
    per_thread_free(set);
}

void mlir_write(worker *self, const plait_module *module, const print_options *options, output_sink *sink)
{
    const plait_body *root = module_root(module);
    arena *scratch = worker_scratch(self), planning_memory = {0};
    arena_mark mark = arena_save(scratch);
    body_survey survey;
    module_writer writer = {.survey = &survey, .planning_memory = &planning_memory};
    survey_body(self, root, options, &writer.survey_memory, &survey);
    intern_table_init(&writer.templates, MIN(survey.weight / OPS_PER_TEMPLATE, MOST_TEMPLATE_BUCKETS));

    piece_planner planner = {.model = {.module = module, .options = *options, .writer = &writer},
                             .weight_left = survey.weight,
                             .shares = 2 * worker_thread_count(self),
                             .sink = sink,
                             .lock = PTHREAD_MUTEX_INITIALIZER};
    plan_pieces(&planner, root, scratch);
    parallel_for(self, &(parallel_range){planner.pieces.count, piece_weight, print_pieces, &planner});

    while (planner.spare_buffers.count)
        buffer_free(&VECTOR_POP(&planner.spare_buffers));
    free(planner.spare_buffers.items);
    free(planner.pieces.items);
    buffer_free(&planner.own_text);
    pthread_mutex_destroy(&planner.lock);
    intern_table_destroy(&writer.templates);
    free_arenas(&writer.threads);
    free_arenas(&writer.survey_memory);
    arena_free(&planning_memory);
    arena_restore(scratch, mark);
}
