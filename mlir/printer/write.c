/* Writes a module with all workers.
 *
 * Workers take the pieces of the output in order, and whoever finishes the one that is due writes it, and any
 * that wait behind it, while the others go on. So the output streams, even into a pipe, through a few reused
 * buffers. */
#include "mlir/printer/printer.h"

enum {
    OPS_PER_TEMPLATE = 16,
    MOST_TEMPLATE_BUCKETS = 1 << 16
};

typedef struct {
    buffer text;
    bool is_printed;
} printed_piece;

typedef struct {
    module_writer *writer;
    piece_list pieces;
    output_sink *sink;

    pthread_mutex_t lock;   /* guards what follows */
    printed_piece *printed; /* by piece */
    uint32_t next_to_print;
    uint32_t next_to_write;
    bool is_writing;
    VECTOR(buffer) spare_buffers;
} piece_stream;

/* Called, and returns, with the lock held. */
static void write_due_pieces(piece_stream *stream)
{
    stream->is_writing = true;
    while (stream->next_to_write < stream->pieces.count &&
           stream->printed[stream->next_to_write].is_printed) {
        buffer text = stream->printed[stream->next_to_write].text;
        text_span source_text = stream->pieces.items[stream->next_to_write++].source_text;
        pthread_mutex_unlock(&stream->lock);
        output_append(stream->sink, text.bytes, text.size);
        output_append(stream->sink, source_text.bytes, source_text.length);
        pthread_mutex_lock(&stream->lock);
        text.size = 0;
        VECTOR_PUSH(NULL, &stream->spare_buffers, text);
    }
    stream->is_writing = false;
}

/* The range says only how many pieces to take. */
static void print_pieces(worker *self, void *context, size_t begin, size_t end)
{
    piece_stream *stream = context;
    buffer text = {0}, name_text = {0};
    mlir_printer printer = writing_printer(self, stream->writer, &text, &name_text);
    pthread_mutex_lock(&stream->lock);
    for (size_t i = begin; i < end; i++) {
        uint32_t index = stream->next_to_print++;
        text = stream->spare_buffers.count ? VECTOR_POP(&stream->spare_buffers) : (buffer){0};
        pthread_mutex_unlock(&stream->lock);
        buffer_append_text(&text, stream->pieces.items[index].opening);
        print_piece(&printer, &stream->pieces.items[index]);
        pthread_mutex_lock(&stream->lock);
        stream->printed[index] = (printed_piece){text, true};
        if (!stream->is_writing)
            write_due_pieces(stream);
    }
    pthread_mutex_unlock(&stream->lock);
    buffer_free(&name_text);
}

static uint64_t piece_weight(void *context, size_t index)
{
    (void)index;
    const piece_stream *stream = context;
    const module_writer *writer = stream->writer;
    return ((uint64_t)writer->survey.weight + writer->aliases.definitions.count) / stream->pieces.count;
}

static void write_pieces(worker *self, module_writer *writer, piece_list pieces, output_sink *sink)
{
    piece_stream stream = {writer, pieces, sink, PTHREAD_MUTEX_INITIALIZER,
                           .printed = ARENA_ZEROED(worker_scratch(self), printed_piece, pieces.count)};
    parallel_for(self, &(parallel_range){pieces.count, piece_weight, print_pieces, &stream});
    while (stream.spare_buffers.count)
        buffer_free(&VECTOR_POP(&stream.spare_buffers));
    free(stream.spare_buffers.items);
    pthread_mutex_destroy(&stream.lock);
}

void mlir_write(worker *self, const plait_module *module, const print_options *options, output_sink *sink)
{
    arena_mark mark = arena_save(worker_scratch(self));
    module_writer writer = {.module = module, .options = *options};
    survey_body(self, &writer, module_root(module), &writer.survey);
    intern_table_init(&writer.templates, MIN(writer.survey.weight / OPS_PER_TEMPLATE, MOST_TEMPLATE_BUCKETS));
    write_pieces(self, &writer, plan_pieces(self, &writer), sink);

    intern_table_destroy(&writer.templates);
    for (writer_thread *thread = NULL; (thread = per_thread_next(&writer.threads, thread));)
        arena_free(&thread->memory);
    per_thread_free(&writer.threads);
    arena_restore(worker_scratch(self), mark);
}
