/* Writes the scalability report for people and as JSON. */
#include "runtime/instrument/json_text.h"
#include "runtime/instrument/report_text.h"
#include "runtime/scalability/findings.h"

static double seconds(uint64_t nanoseconds)
{
    return (double)nanoseconds / 1e9;
}

static double ratio(uint64_t part, uint64_t whole)
{
    return (double)part / (double)MAX(whole, 1);
}

static uint64_t idle_time(const scalability_findings *self)
{
    uint64_t available = self->wall * self->threads;
    return available - MIN(available, self->graph.root.work);
}

static void write_shares(buffer *out, const char *heading, const time_shares *shares, uint64_t whole)
{
    buffer_printf(out, "\n  %s\n", heading);
    for (uint32_t i = 0; i < shares->count; i++) {
        const time_share *share = &shares->items[i];
        buffer_printf(out, "  %9.4f s (%5.1f%%)  %s%s%s\n", seconds(share->time),
                      100 * ratio(share->time, whole), share->activity, share->subject ? " on " : "",
                      share->subject ? share->subject : "");
    }
}

void findings_write_text(const scalability_findings *findings, buffer *out)
{
    uint64_t work = findings->graph.root.work, span = findings->graph.root.span;
    report_begin(out, "Scalability report");
    buffer_printf(out, "  Wall time     %9.4f s on %u thread%s\n", seconds(findings->wall), findings->threads,
                  findings->threads == 1 ? "" : "s");
    buffer_printf(out, "  Work          %9.4f s in %llu tasks\n", seconds(work),
                  (unsigned long long)findings->graph.strand_count);
    buffer_printf(out, "  Span          %9.4f s, the longest chain of work\n", seconds(span));
    buffer_printf(out, "  Parallelism   %9.1f\n", ratio(work, span));
    buffer_printf(out, "  Serial share  %9.1f%%\n", 100 * ratio(findings->serial, work));
    buffer_printf(out, "  Idle          %9.4f s\n", seconds(idle_time(findings)));
    buffer_printf(out, "  Steals        %9llu\n", (unsigned long long)findings->graph.steals);
    write_shares(out, "Serial time by stage, as a share of the work", &findings->serial_by_stage, work);
    write_shares(out, "Critical path, as a share of the span", &findings->critical_path, span);

    buffer_append_string(out, "\n  Cores  Predicted speed-up  Measured (work / wall time)\n");
    for (uint32_t i = 0; i < findings->predictions.count; i++) {
        const prediction *predicted = &findings->predictions.items[i];
        buffer_printf(out, "  %5u  %17.2fx", predicted->cores, predicted->speedup);
        if (predicted->cores == findings->cores)
            buffer_printf(out, "  %7.2fx", ratio(work, findings->wall));
        buffer_append_char(out, '\n');
    }
    buffer_append_string(out,
                         "\n  Predictions replay this run's tasks, and leave out contention for memory.\n");
    buffer_printf(out, "  A steal costs %.1f us and a wake-up %.1f us, %s.\n",
                  (double)findings->costs.steal / 1e3, (double)findings->costs.wake / 1e3,
                  findings->costs.are_measured ? "as measured" : "assumed since no second core was free");
}

static void write_json_shares(buffer *out, const char *key, const time_shares *shares, uint64_t whole)
{
    buffer_printf(out, "  \"%s\": [", key);
    for (uint32_t i = 0; i < shares->count; i++) {
        const time_share *share = &shares->items[i];
        buffer_printf(out, "%s\n    {\"name\": ", i ? "," : "");
        json_append_string(out, text_of(share->activity));
        if (share->subject) {
            buffer_append_string(out, ", \"function\": ");
            json_append_string(out, text_of(share->subject));
        }
        buffer_printf(out, ", \"time_s\": %.6f, \"share\": %.5f}", seconds(share->time),
                      ratio(share->time, whole));
    }
    buffer_append_string(out, "\n  ],\n");
}

void findings_write_json(const scalability_findings *findings, buffer *out)
{
    uint64_t work = findings->graph.root.work, span = findings->graph.root.span;
    const struct {
        const char *key;
        double value;
    } numbers[] = {
        {"version", 1},
        {"threads", findings->threads},
        {"cores", findings->cores},
        {"wall_s", seconds(findings->wall)},
        {"work_s", seconds(work)},
        {"span_s", seconds(span)},
        {"parallelism", ratio(work, span)},
        {"serial_share", ratio(findings->serial, work)},
        {"idle_s", seconds(idle_time(findings))},
        {"tasks", (double)findings->graph.strand_count},
        {"steals", (double)findings->graph.steals},
        {"steal_cost_s", seconds(findings->costs.steal)},
        {"wake_cost_s", seconds(findings->costs.wake)},
        {"measured_speedup", ratio(work, findings->wall)},
    };
    buffer_append_string(out, "{\n");
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        buffer_printf(out, "  \"%s\": %.9g,\n", numbers[i].key, numbers[i].value);
    buffer_printf(out, "  \"costs_measured\": %s,\n", findings->costs.are_measured ? "true" : "false");
    write_json_shares(out, "serial_by_stage", &findings->serial_by_stage, work);
    write_json_shares(out, "critical_path", &findings->critical_path, span);
    buffer_append_string(out, "  \"predicted_speedup\": {");
    for (uint32_t i = 0; i < findings->predictions.count; i++)
        buffer_printf(out, "%s\"%u\": %.3f", i ? ", " : "", findings->predictions.items[i].cores,
                      findings->predictions.items[i].speedup);
    buffer_append_string(out, "}\n}\n");
}
