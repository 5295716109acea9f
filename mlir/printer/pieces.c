/* Cuts the output into pieces that can be printed at once.
 *
 * A printer goes through an op and, instead of printing what its regions hold, lists that as pieces. An op or
 * a block that would be too large a piece is cut up in the same way, each by a task of its own. */
#include "mlir/printer/printer.h"

enum {
    PIECE_WEIGHT = 1024,
    /* What is cut up has its names kept until the end, so that is done only to a good share of the module. */
    LARGEST_SHARE = 128,
    LIGHTEST_CUT = 2 * PIECE_WEIGHT,
    HEAVIEST_PIECE = 16 * PIECE_WEIGHT,
    DEFINITIONS_PER_PIECE = 512,
    /* Weighing the ops of a region is a walk over them, so this bounds how often each is walked. */
    DEEPEST_CUT = 16
};

/* A piece that is to be replaced by smaller ones. */
typedef struct {
    uint32_t index;
    uint32_t weight;
    piece_list parts;
} heavy_piece;

/* What its printer prints waits in `text` to become the opening of the next piece. */
struct piece_planner {
    module_writer *writer;
    arena *memory;
    buffer text;
    buffer name_text;
    piece_list pieces;
    VECTOR(heavy_piece) heavy;
};

mlir_printer writing_printer(worker *self, module_writer *writer, buffer *out, buffer *name_text)
{
    return (mlir_printer){.out = out,
                          .scratch = worker_scratch(self),
                          .name_text = name_text,
                          .module = writer->module,
                          .options = writer->options,
                          .writer = writer,
                          .thread = writer_thread_of(writer)};
}

void print_piece(mlir_printer *printer, const output_piece *piece)
{
    printer->names = piece->names;
    printer->default_dialect = piece->default_dialect;
    printer->indentation = piece->indentation;
    if (piece->print)
        piece->print(printer, piece->first, piece->end);
}

static void add_piece(piece_planner *planner, output_piece piece)
{
    piece.opening =
        (text_span){arena_copy(planner->memory, planner->text.bytes, planner->text.size), planner->text.size};
    planner->text.size = 0;
    VECTOR_PUSH(planner->memory, &planner->pieces, piece);
}

void print_source_text(mlir_printer *printer, text_span text)
{
    if (text.length < PIECE_WEIGHT)
        buffer_append_text(printer->out, text);
    else
        add_piece(printer->planner, (output_piece){.source_text = text});
}

/* Ops and blocks. */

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

static bool is_bulky(const plait_body *body, plait_ref ref)
{
    return ref_is_entity(ref) && entity_at(body->module, ref)->flags & MLIR_IS_BULKY;
}

/* A constant holds its value as its first operand. */
static bool has_bulk(const plait_body *body, plait_ref op)
{
    return is_bulky(body, node_at(body, op)->attributes) ||
           (op_operand_count(body, op) && is_bulky(body, op_operand(body, op, 0)));
}

static uint32_t op_weight(const body_names *names, plait_ref op)
{
    const plait_body *body = names->body;
    uint32_t weight = 0;
    for (plait_ref nested = op; nested;
         nested = op_first_region(body, op) ? op_next_nested(body, op, nested) : 0) {
        uint32_t child = op_has(body, nested, PLAIT_TRAIT_ISOLATED) ? node_at(body, nested)->regions : 0;
        weight += 1 + (child ? names->survey->children[child].weight : 0);
        if (UNLIKELY(names->survey->has_bulk) && has_bulk(body, nested))
            weight += BULK_WEIGHT;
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

static uint32_t lightest_cut(const mlir_printer *printer)
{
    if (printer->indentation >= 2 * DEEPEST_CUT)
        return UINT32_MAX;
    return MAX(MIN(printer->writer->survey.weight / LARGEST_SHARE, HEAVIEST_PIECE), LIGHTEST_CUT);
}

static inline void share_out(mlir_printer *printer, const list_kind *kind, uint32_t first, uint32_t end)
{
    piece_planner *planner = printer->planner;
    uint32_t weight = 0, limit = lightest_cut(printer);
    for (uint32_t item = first, next; item != end; item = next) {
        next = kind->next(printer->names->body, item);
        uint32_t own_weight = kind->weight(printer->names, item);
        weight += own_weight;
        if (weight < PIECE_WEIGHT)
            continue;
        if (own_weight >= limit) {
            add_range(printer, kind, first, item);
            VECTOR_PUSH(planner->memory, &planner->heavy,
                        (heavy_piece){.index = planner->pieces.count, .weight = own_weight});
            first = item;
        }
        add_range(printer, kind, first, next);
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

/* Cutting up. */

static piece_list cut_up(worker *self, module_writer *writer, const output_piece *whole);

static uint64_t heavy_weight(void *context, size_t index)
{
    return ((const piece_planner *)context)->heavy.items[index].weight;
}

static void cut_heavy_pieces(worker *self, void *context, size_t begin, size_t end)
{
    const piece_planner *planner = context;
    for (heavy_piece *heavy = planner->heavy.items + begin; heavy < planner->heavy.items + end; heavy++)
        heavy->parts = cut_up(self, planner->writer, &planner->pieces.items[heavy->index]);
}

/* A heavy piece keeps only its opening, and its parts follow. */
static piece_list with_parts(const piece_planner *planner)
{
    piece_list all = {0};
    for (uint32_t i = 0, next_heavy = 0; i < planner->pieces.count; i++) {
        VECTOR_PUSH(planner->memory, &all, planner->pieces.items[i]);
        if (next_heavy == planner->heavy.count || planner->heavy.items[next_heavy].index != i)
            continue;
        VECTOR_LAST(&all).print = NULL;
        const piece_list *parts = &planner->heavy.items[next_heavy++].parts;
        for (uint32_t part = 0; part < parts->count; part++)
            VECTOR_PUSH(planner->memory, &all, parts->items[part]);
    }
    return all;
}

static piece_list cut_up(worker *self, module_writer *writer, const output_piece *whole)
{
    piece_planner planner = {.writer = writer, .memory = &writer_thread_of(writer)->memory};
    mlir_printer printer = writing_printer(self, writer, &planner.text, &planner.name_text);
    printer.planner = &planner;
    print_piece(&printer, whole);
    add_piece(&planner, (output_piece){0});
    buffer_free(&planner.text);
    buffer_free(&planner.name_text);
    parallel_for(self, &(parallel_range){planner.heavy.count, heavy_weight, cut_heavy_pieces, &planner});
    return planner.heavy.count ? with_parts(&planner) : planner.pieces;
}

/* The whole file. */

static void add_definitions(piece_planner *planner, uint32_t first, uint32_t end)
{
    for (; first < end; first += DEFINITIONS_PER_PIECE)
        add_piece(planner, (output_piece){.print = print_alias_definitions,
                                          .first = first,
                                          .end = MIN(first + DEFINITIONS_PER_PIECE, end)});
}

static void make_alias_plan(const mlir_printer *printer)
{
    printer->writer->aliases =
        plan_aliases(printer->module, &printer->writer->survey, &printer->thread->memory);
}

static void plan_and_print_aliases(mlir_printer *printer, uint32_t first, uint32_t end)
{
    (void)first;
    (void)end;
    make_alias_plan(printer);
    print_alias_definitions(printer, 0, printer->writer->aliases.definitions.count);
}

static void print_file(mlir_printer *printer, uint32_t first, uint32_t end)
{
    (void)first;
    (void)end;
    const module_writer *writer = printer->writer;
    const alias_plan *aliases = &writer->aliases;
    if (writer->survey.makes_up_aliases || writer->options.debug_info ||
        module_data(writer->module)->resources.count) {
        make_alias_plan(printer);
        add_definitions(printer->planner, 0, aliases->early_count);
    } else {
        /* No other piece needs the plan, so none waits for it. */
        add_piece(printer->planner, (output_piece){.print = plan_and_print_aliases});
    }
    print_anchor(printer, module_root(writer->module), &printer->thread->memory);
    add_definitions(printer->planner, aliases->early_count, aliases->definitions.count);
    print_resources(printer);
    put(printer, "\n");
}

piece_list plan_pieces(worker *self, module_writer *writer)
{
    return cut_up(self, writer, &(output_piece){.print = print_file});
}
