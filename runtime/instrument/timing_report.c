/* Writes the timing report, as a tree or a list and as text or JSON, laid out as mlir-opt's is. */
#include "runtime/instrument/json_text.h"
#include "runtime/instrument/report_text.h"
#include "runtime/instrument/timing.h"

enum {
    FUNCTIONS_SHOWN = 10
};

typedef struct {
    char *name;
    unsigned depth;
    elapsed_time time;
} report_line;

typedef struct {
    timing_record *record;
    VECTOR(report_line) lines;
    elapsed_time total;
    buffer text;
} timing_printer;

static elapsed_time time_of(timing_record *record, const report_row *row)
{
    return *TABLE_AT(&record->times, row->number);
}

static void add_line(timing_printer *self, const char *name, unsigned depth, elapsed_time time)
{
    VECTOR_PUSH(NULL, &self->lines, (report_line){memory_copy_text(name, strlen(name)), depth, time});
}

/* In a list, rows of one name are added up, unless one lies in another. */
static void add_to_list(timing_printer *self, const report_row *row, const char *name)
{
    for (const report_row *outer = row->parent; outer; outer = outer->parent)
        if (outer->kind == row->kind && strcmp(outer->name, row->name) == 0)
            return;
    elapsed_time time = time_of(self->record, row);
    for (uint32_t i = 0; i < self->lines.count; i++) {
        report_line *line = &self->lines.items[i];
        if (strcmp(line->name, name) == 0) {
            line->time = (elapsed_time){line->time.wall + time.wall, line->time.cpu + time.cpu};
            return;
        }
    }
    add_line(self, name, 0, time);
}

static void gather_lines(timing_printer *self, const report_row *row, unsigned depth)
{
    bool as_list = self->record->options.as_list;
    if (row_is_shown(row) && !(as_list && row->kind == PLAIT_EVENT_PIPELINE)) {
        buffer name = {0};
        row_append_name(&name, row);
        if (as_list)
            add_to_list(self, row, buffer_string(&name));
        else
            add_line(self, buffer_string(&name), depth++, time_of(self->record, row));
        buffer_free(&name);
    }
    for (uint32_t i = 0; i < row->children.count; i++)
        gather_lines(self, row->children.items[i], depth);
}

static elapsed_time time_in_shown_rows(timing_record *record, const report_row *row)
{
    if (row_is_shown(row))
        return time_of(record, row);
    elapsed_time sum = {0};
    for (uint32_t i = 0; i < row->children.count; i++) {
        elapsed_time part = time_in_shown_rows(record, row->children.items[i]);
        sum = (elapsed_time){sum.wall + part.wall, sum.cpu + part.cpu};
    }
    return sum;
}

static int compare_lines(const void *left, const void *right)
{
    const report_line *a = left, *b = right;
    return a->time.wall != b->time.wall ? (a->time.wall < b->time.wall ? 1 : -1) : strcmp(a->name, b->name);
}

static void make_lines(timing_printer *self)
{
    timing_record *record = self->record;
    uint64_t wall = clock_now() - record->start;
    row_tree_sort(&record->rows);
    gather_lines(self, &record->rows.root, 0);
    if (record->options.as_list && self->lines.count)
        qsort(self->lines.items, self->lines.count, sizeof(report_line), compare_lines);
    elapsed_time shown = time_in_shown_rows(record, &record->rows.root);
    uint64_t rest = wall - MIN(wall, shown.wall);
    self->total = (elapsed_time){wall, shown.cpu + rest};
    add_line(self, "Rest", 0, (elapsed_time){rest, rest});
    add_line(self, "Total", 0, self->total);
}

static int compare_function_names(const void *left, const void *right)
{
    const function_time *a = left, *b = right;
    int by_file = strcmp(a->file, b->file);
    return by_file ? by_file : strcmp(a->name, b->name);
}

static int compare_function_times(const void *left, const void *right)
{
    const function_time *a = left, *b = right;
    return (a->time < b->time) - (a->time > b->time);
}

/* Puts the slowest first, each with the sum of its lists, and returns how many to show. */
static uint32_t rank_functions(timing_record *record)
{
    function_time *functions = record->functions.items;
    uint32_t count = record->functions.count, distinct = count;
    if (!count)
        return 0;
    qsort(functions, count, sizeof *functions, compare_function_names);
    for (uint32_t i = 1; i < count; i++) {
        if (compare_function_names(&functions[i - 1], &functions[i]) == 0) {
            functions[i].time += functions[i - 1].time;
            functions[i - 1].time = 0;
            distinct--;
        }
    }
    qsort(functions, count, sizeof *functions, compare_function_times);
    return MIN(distinct, FUNCTIONS_SHOWN);
}

static double seconds(uint64_t nanoseconds)
{
    return (double)nanoseconds / 1e9;
}

static double percentage(uint64_t part, uint64_t whole)
{
    return 100.0 * (double)part / (double)MAX(whole, 1);
}

static void print_text(timing_printer *self, uint32_t function_count)
{
    buffer *out = &self->text;
    report_begin(out, "Execution time report");
    buffer_printf(out, "  Total Execution Time: %.4f seconds\n\n", seconds(self->total.wall));
    buffer_append_string(out, "  ----User Time----  ----Wall Time----  ----Name----\n");
    for (uint32_t i = 0; i < self->lines.count; i++) {
        const report_line *line = &self->lines.items[i];
        buffer_printf(out, "  %8.4f (%5.1f%%)  %8.4f (%5.1f%%)  %*s%s\n", seconds(line->time.cpu),
                      percentage(line->time.cpu, self->total.cpu), seconds(line->time.wall),
                      percentage(line->time.wall, self->total.wall), (int)line->depth * 2, "", line->name);
    }
    if (function_count)
        buffer_append_string(out, "\n  ----User Time----  ----Slowest functions----\n");
    for (uint32_t i = 0; i < function_count; i++) {
        const function_time *function = &self->record->functions.items[i];
        buffer_printf(out, "  %8.4f (%5.1f%%)  %s in %s\n", seconds(function->time),
                      percentage(function->time, self->total.cpu), function->name, function->file);
    }
}

static void print_json_functions(timing_printer *self, uint32_t count)
{
    buffer *out = &self->text;
    buffer_append_string(out, ", \"slowest_functions\": [");
    for (uint32_t i = 0; i < count; i++) {
        const function_time *function = &self->record->functions.items[i];
        buffer_printf(out, "%s\n  {\"duration\": %.6f, \"name\": ", i ? "," : "", seconds(function->time));
        json_append_string(out, text_of(function->name));
        buffer_append_string(out, ", \"file\": ");
        json_append_string(out, text_of(function->file));
        buffer_append_char(out, '}');
    }
    buffer_append_char(out, ']');
}

/* The last line is the total, at depth 0. */
static void print_json(timing_printer *self, uint32_t function_count)
{
    buffer *out = &self->text;
    buffer_append_string(out, "[\n");
    for (uint32_t i = 0; i < self->lines.count; i++) {
        const report_line *line = &self->lines.items[i];
        buffer_printf(out,
                      "%*s{\"user\": {\"duration\": %.6f, \"percentage\": %.1f}, "
                      "\"wall\": {\"duration\": %.6f, \"percentage\": %.1f}, \"name\": ",
                      (int)line->depth * 2, "", seconds(line->time.cpu),
                      percentage(line->time.cpu, self->total.cpu), seconds(line->time.wall),
                      percentage(line->time.wall, self->total.wall));
        json_append_string(out, text_of(line->name));
        if (i + 1 == self->lines.count)
            break;
        if (line[1].depth > line->depth) {
            buffer_append_string(out, ", \"passes\": [\n");
            continue;
        }
        for (unsigned depth = line->depth; depth > line[1].depth; depth--)
            buffer_append_string(out, "}]");
        buffer_append_string(out, "},\n");
    }
    print_json_functions(self, function_count);
    buffer_append_string(out, "}\n]\n");
}

bool timing_report(void *record, plait_diagnostics *diagnostics)
{
    timing_printer self = {.record = record};
    make_lines(&self);
    (self.record->options.as_json ? print_json : print_text)(&self, rank_functions(record));
    for (uint32_t i = 0; i < self.lines.count; i++)
        free(self.lines.items[i].name);
    free(self.lines.items);
    return report_to_stream(&self.text, self.record->options.stream, diagnostics);
}
