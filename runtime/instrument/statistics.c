/* Adds up what passes count, and how often each analysis is computed. */
#include "plait/reports.h"
#include "runtime/instrument/report_text.h"
#include "runtime/instrument/rows.h"

/* By row number, each on malloc or NULL: a pass's counters, or an analysis's one. */
typedef VECTOR(uint64_t *) counter_table;

typedef struct {
    FILE *stream;
    bool as_list;
    row_tree rows;
    counter_table totals;
} statistics_record;

typedef struct {
    counter_table counters;
    row_cache cache;
} thread_statistics;

static size_t counter_count(const report_row *row)
{
    return row->pass ? row->pass->statistic_count : row->analysis != NULL;
}

static void add_counters(counter_table *table, const report_row *row, const uint64_t *amounts)
{
    size_t count = counter_count(row);
    uint64_t **counters = TABLE_AT(table, row->number);
    if (!*counters)
        *counters = memory_zeroed(count, sizeof(uint64_t));
    for (size_t i = 0; amounts && i < count; i++)
        (*counters)[i] += amounts[i];
}

/* What an `each_body` pass does in nested bodies counts for the pass as it was written. */
static void begin(const plait_hook_call *call)
{
    statistics_record *record = call->data;
    thread_statistics *thread = call->worker_state;
    const report_row *const *outer = call->parent_state;
    const report_row *parent = outer ? *outer : NULL;
    const plait_event *event = call->event;
    bool folds = event->inherited && parent && parent->pass && (!event->pass || event->pass == parent->pass);
    *(const report_row **)call->event_state =
        folds ? parent : row_for_event(&record->rows, &thread->cache, parent, event);
}

static void end_pass(const plait_hook_call *call)
{
    thread_statistics *thread = call->worker_state;
    if (call->event->pass)
        add_counters(&thread->counters, *(const report_row **)call->event_state, call->event->statistics);
}

/* Which pass happens to compute a shared analysis depends on the schedule, so analyses stand apart. */
static void end_analysis(const plait_hook_call *call)
{
    statistics_record *record = call->data;
    thread_statistics *thread = call->worker_state;
    if (!call->event->discarded)
        add_counters(&thread->counters, row_for_event(&record->rows, &thread->cache, NULL, call->event),
                     &(uint64_t){1});
}

static void merge(void *data, void *worker_state)
{
    statistics_record *record = data;
    const thread_statistics *thread = worker_state;
    for (uint32_t row = 0; row < thread->counters.count; row++)
        if (thread->counters.items[row])
            add_counters(&record->totals, record->rows.rows.items[row], thread->counters.items[row]);
}

static const uint64_t *totals_of(statistics_record *record, const report_row *row)
{
    add_counters(&record->totals, row, NULL);
    return record->totals.items[row->number];
}

static void print_pass(buffer *out, const plait_pass_info *pass, const uint64_t *counters, int indent)
{
    int number_width = 0, name_width = 0;
    for (size_t i = 0; i < pass->statistic_count; i++) {
        number_width = MAX(number_width, snprintf(NULL, 0, "%llu", (unsigned long long)counters[i]));
        name_width = MAX(name_width, (int)strlen(pass->statistics[i].name));
    }
    buffer_printf(out, "%*s%s\n", indent, "", pass->name);
    for (size_t i = 0; i < pass->statistic_count; i++)
        buffer_printf(out, "%*s  (S) %*llu %-*s - %s\n", indent, "", number_width,
                      (unsigned long long)counters[i], name_width, pass->statistics[i].name,
                      pass->statistics[i].help ? pass->statistics[i].help : "");
}

static void print_tree(buffer *out, statistics_record *record, const report_row *row, int indent)
{
    if (row->pass) {
        print_pass(out, row->pass, totals_of(record, row), indent);
        indent += 2;
    } else if (row_is_shown(row) && (row->kind == PLAIT_EVENT_ADAPTOR || row->kind == PLAIT_EVENT_PIPELINE)) {
        buffer_append_repeated(out, ' ', (size_t)indent);
        row_append_name(out, row);
        buffer_append_char(out, '\n');
        indent += 2;
    }
    for (uint32_t i = 0; i < row->children.count; i++)
        print_tree(out, record, row->children.items[i], indent);
}

static int compare_names(const void *left, const void *right)
{
    return strcmp((*(report_row *const *)left)->name, (*(report_row *const *)right)->name);
}

static void print_list(buffer *out, statistics_record *record)
{
    VECTOR(const report_row *) passes = {0};
    for (uint32_t i = 0; i < record->rows.rows.count; i++)
        if (record->rows.rows.items[i]->pass && counter_count(record->rows.rows.items[i]))
            VECTOR_PUSH(NULL, &passes, record->rows.rows.items[i]);
    if (passes.count)
        qsort(passes.items, passes.count, sizeof(report_row *), compare_names);
    for (uint32_t i = 0; i < passes.count; i++) {
        const report_row *row = passes.items[i];
        if (i + 1 < passes.count && passes.items[i + 1]->pass == row->pass)
            add_counters(&record->totals, passes.items[i + 1], totals_of(record, row));
        else
            print_pass(out, row->pass, totals_of(record, row), 2);
    }
    free(passes.items);
}

static void print_analyses(buffer *out, statistics_record *record)
{
    const char *heading = "Analyses\n";
    for (uint32_t i = 0; i < record->rows.root.children.count; i++) {
        const report_row *row = record->rows.root.children.items[i];
        if (!row->analysis)
            continue;
        buffer_printf(out, "%s  (A) %llu %s\n", heading, (unsigned long long)*totals_of(record, row),
                      row->name);
        heading = "";
    }
}

static bool finish(void *data, plait_diagnostics *diagnostics)
{
    statistics_record *record = data;
    buffer text = {0};
    row_tree_sort(&record->rows);
    report_begin(&text, "Pass statistics report");
    if (record->as_list)
        print_list(&text, record);
    else
        print_tree(&text, record, &record->rows.root, 0);
    print_analyses(&text, record);
    return report_to_stream(&text, record->stream, diagnostics);
}

static void free_counters(counter_table *table)
{
    for (uint32_t i = 0; i < table->count; i++)
        free(table->items[i]);
    free(table->items);
}

static void destroy_thread(void *worker_state)
{
    free_counters(&((thread_statistics *)worker_state)->counters);
}

static void destroy(void *data)
{
    statistics_record *record = data;
    free_counters(&record->totals);
    row_tree_destroy(&record->rows);
    free(record);
}

void plait_enable_statistics(plait_pass_manager *manager, FILE *stream, bool as_list)
{
    plait_instrumentation hooks = {
        .before_pipeline = begin,
        .before_pass = begin,
        .after_pass = end_pass,
        .after_pass_failed = end_pass,
        .after_analysis = end_analysis,
        .worker_state_size = sizeof(thread_statistics),
        .event_state_size = sizeof(report_row *),
        .separates_passes = !as_list,
        .merge = merge,
        .finish = finish,
        .destroy_worker_state = destroy_thread,
        .destroy = destroy,
    };
    statistics_record *record = memory_zeroed(1, sizeof *record);
    record->stream = stream;
    record->as_list = as_list;
    row_tree_init(&record->rows);
    plait_add_instrumentation(manager, &hooks, record);
}
