/* Seeded schedules of nested and dynamic pipelines, with failures, cancellation, instrumentations that come
 * while a run is under way, and several host threads on one pool. Whatever finishes must give the serial
 * run's bytes, diagnostics, dumps and statistics.
 *
 *     stress-soak [SCHEDULES [FIRST_SEED]]
 */
#include "support/buffer.h"
#include "support/hash.h"
#include "tests/plugins/probes.h"

#include <pthread.h>
#include <stdatomic.h>

#define REQUIRE(condition) ((condition) ? (void)0 : give_up(#condition, __LINE__))

enum {
    HOST_LIMIT = 3,
    SHORT_SOAK = 150,
    FULL_SOAK = 10000
};

static const char *const pipelines[] = {
    "any(func.func(test-derived,canonicalize,test-hello),builtin.module(any(cse,test-hello)),test-hello-"
    "each)",
    "any(any(test-erase-one,test-ancestor,test-shift),test-total,cse,builtin.module(test-total,test-copy-all)"
    ")",
    "any(composite-fixed-point-pass{pipeline={test-erase-one,builtin.module(test-nested-rounds)}},symbol-"
    "dce)",
    "any(test-dynamic{on=m0,m2 "
    "pipeline={test-dynamic{pipeline={func.func(test-tag,test-count-tagged)}}}},cse)",
    "any(any(test-hello,test-fail{on=f3,f11},test-shift),builtin.module(any(test-break{on=f2})),test-hello)",
    "any(builtin.module(any(test-hello,test-fail{on=f1},test-erase-one)),test-hello)",
    "any(inline,canonicalize,sccp,cse,symbol-dce)",
};

static _Noreturn void give_up(const char *condition, int line)
{
    (void)fprintf(stderr, "soak.c:%d: failed: %s\n", line, condition);
    abort();
}

static void write_functions(buffer *out, unsigned count)
{
    for (unsigned i = 0; i < count; i++) {
        buffer_printf(out, "func.func %s @f%u(%%v0: i32) -> i32 {\n", i % 3 == 1 ? "private" : "", i);
        unsigned length = 1 + i * i % 7;
        for (unsigned op = 1; op <= length; op++)
            buffer_printf(out, "%%v%u = arith.addi %%v%u, %%v%u : i32\n", op, op / 2, (op - 1) / 2);
        buffer_printf(out, "%%r = call @f%u(%%v%u) : (i32) -> i32\nreturn %%r : i32\n}\n", i / 2, length);
    }
}

static const char *make_input(buffer *out)
{
    write_functions(out, 12);
    for (unsigned i = 0; i < 3; i++) {
        buffer_printf(out, "module @m%u {\n", i);
        write_functions(out, 3 + i);
        buffer_append_string(out, "module @deep {\n");
        write_functions(out, 2);
        buffer_append_string(out, "}\n}\n");
    }
    return buffer_string(out);
}

/* Sees that hooks are paired, and may cancel the run or add another like itself after so many. */
typedef struct witness {
    plait_pass_manager *manager;
    atomic_int open;
    atomic_uint seen;
    unsigned cancels_after;
    unsigned adds_after;
    struct witness *latecomer;
    unsigned serialized_calls; /* under the instrumentation's own lock */
} witness;

static void add_witness(witness *self, bool serialized);

static void before(const plait_hook_call *call)
{
    witness *self = call->data;
    REQUIRE(!*(const void **)call->event_state);
    *(const void **)call->event_state = call->event;
    REQUIRE(!call->parent_state || *(const void *const *)call->parent_state == call->event->parent);
    atomic_fetch_add_explicit(&self->open, 1, memory_order_relaxed);
    unsigned seen = atomic_fetch_add_explicit(&self->seen, 1, memory_order_relaxed) + 1;
    if (!self->latecomer)
        self->serialized_calls++;
    if (seen == self->cancels_after)
        plait_pass_manager_cancel(self->manager);
    if (seen == self->adds_after)
        add_witness(self->latecomer, true);
}

static void after(const plait_hook_call *call)
{
    REQUIRE(*(const void **)call->event_state == call->event);
    atomic_fetch_sub_explicit(&((witness *)call->data)->open, 1, memory_order_relaxed);
}

static void add_witness(witness *self, bool serialized)
{
    plait_instrumentation hooks = {.before_pipeline = before,
                                   .after_pipeline = after,
                                   .before_pass = before,
                                   .after_pass = after,
                                   .after_pass_failed = after,
                                   .before_analysis = before,
                                   .after_analysis = after,
                                   .before_stage = before,
                                   .after_stage = after,
                                   .event_state_size = sizeof(void *),
                                   .serialized = serialized};
    plait_add_instrumentation(self->manager, &hooks, self);
}

typedef struct {
    plait_context *context;
    plait_pipeline *const *pipelines;
    const char *input;
    size_t pipeline;
    uint64_t choices; /* 0 for the plain run */
    const uint64_t *expected;
    uint64_t result;
} host_job;

static void enable_reports(plait_pass_manager *manager, FILE *compared, FILE *ignored, uint64_t choices)
{
    plait_diagnostics *unused = plait_diagnostics_create();
    REQUIRE(plait_enable_ir_printing(
        manager, &(plait_ir_printing_options){compared, .after = "test-shift,cse", .functions = "f1,f4"},
        unused));
    plait_diagnostics_destroy(unused);
    plait_enable_statistics(manager, compared, false);
    if (choices % 3 == 1)
        plait_enable_timing(manager, &(plait_timing_options){.stream = ignored});
    if (choices % 5 == 1)
        plait_enable_trace(manager, "/dev/null");
}

static uint64_t hash_outcome(plait_context *context, plait_module *module, plait_run_status status,
                             plait_diagnostics *said, const buffer *reports)
{
    size_t size = 0;
    void *bytes =
        status == PLAIT_RUN_SUCCEEDED ? plait_module_write(context, module, NULL, &size, said) : NULL;
    char *text = plait_diagnostics_render(said);
    uint64_t hash = hash_bytes(bytes, size, hash_bytes(text, strlen(text), status));
    free(bytes);
    free(text);
    return hash_bytes(reports->bytes, reports->size, hash);
}

/* Every pipeline is run in two ways: with reports, which keep passes apart, and without. */
static void *run_job(void *argument)
{
    host_job *job = argument;
    plait_diagnostics *said = plait_diagnostics_create();
    plait_module *module = plait_module_read(job->context, job->input, strlen(job->input), NULL, said);
    REQUIRE(module);
    plait_pass_manager *manager = plait_pass_manager_create(job->context);
    buffer reports = {0};
    FILE *compared = open_memstream(&reports.bytes, &reports.size), *ignored = fopen("/dev/null", "w");
    if (job->pipeline % 2)
        enable_reports(manager, compared, ignored, job->choices);
    witness late = {.manager = manager};
    witness early = {manager, .adds_after = (unsigned)(job->choices >> 8) % 64, .latecomer = &late};
    early.cancels_after = job->choices % 7 == 1 ? (unsigned)(job->choices >> 16) % 64 : 0;
    if (job->choices >> 24 & 3)
        add_witness(&early, false);

    plait_run_status status =
        plait_pass_manager_run(manager, job->pipelines[job->pipeline / 2], module, said);
    REQUIRE(early.open == 0 && late.open == 0 && late.serialized_calls == late.seen);
    REQUIRE((status == PLAIT_RUN_CANCELLED) == (early.cancels_after && early.seen >= early.cancels_after));
    REQUIRE(plait_pass_manager_finish(manager, said));
    plait_pass_manager_destroy(manager);
    REQUIRE(fclose(compared) == 0 && fclose(ignored) == 0);
    job->result = hash_outcome(job->context, module, status, said, &reports);
    REQUIRE(!job->expected || status == PLAIT_RUN_CANCELLED || job->result == job->expected[job->pipeline]);
    buffer_free(&reports);
    plait_module_destroy(module);
    plait_diagnostics_destroy(said);
    return NULL;
}

typedef struct {
    plait_context *context;
    plait_pipeline *pipelines[COUNT_OF(pipelines)];
} workshop;

static workshop open_workshop(unsigned threads)
{
    workshop self = {.context = plait_context_create(threads)};
    REQUIRE(register_probes(self.context));
    REQUIRE(plait_register_pipeline(self.context, "test-copy-all", "", "func.func(test-copy,test-shift)"));
    REQUIRE(plait_register_pipeline(self.context, "test-nested-rounds", "",
                                    "composite-fixed-point-pass{pipeline=any(test-erase-one,test-derived)}"));
    plait_diagnostics *said = plait_diagnostics_create();
    for (size_t i = 0; i < COUNT_OF(pipelines); i++)
        REQUIRE(self.pipelines[i] = plait_pipeline_parse(self.context, pipelines[i], said));
    plait_diagnostics_destroy(said);
    return self;
}

static void close_workshop(workshop *self)
{
    for (size_t i = 0; i < COUNT_OF(pipelines); i++)
        plait_pipeline_destroy(self->pipelines[i]);
    plait_context_destroy(self->context);
}

static void run_schedule(uint64_t seed, const char *input, const uint64_t *expected)
{
    uint64_t choices = hash_mix(0, seed);
    workshop shop = open_workshop(1 + (unsigned)(choices % (seed % 16 ? 8 : 64)));
    plait_context_set_stress_seed(shop.context, seed);
    unsigned host_count = 1 + (unsigned)(choices >> 32) % HOST_LIMIT;
    host_job jobs[HOST_LIMIT];
    pthread_t hosts[HOST_LIMIT];
    for (unsigned i = 0; i < host_count; i++) {
        choices = hash_mix(choices, i);
        /* Hosts often share a pipeline, and so race to plan it. */
        size_t pipeline = (seed + (choices >> 40 & 1)) % (2 * COUNT_OF(pipelines));
        jobs[i] = (host_job){shop.context, shop.pipelines, input, pipeline, choices, expected, 0};
        REQUIRE(pthread_create(&hosts[i], NULL, run_job, &jobs[i]) == 0);
    }
    for (unsigned i = 0; i < host_count; i++)
        pthread_join(hosts[i], NULL);
    close_workshop(&shop);
}

int main(int argc, char **argv)
{
    const char *full = getenv("PLAIT_FULL");
    uint64_t count = argc > 1 ? strtoull(argv[1], NULL, 10) : full && *full == '1' ? FULL_SOAK : SHORT_SOAK;
    uint64_t first = argc > 2 ? strtoull(argv[2], NULL, 10) : 1;
    buffer text = {0};
    const char *input = make_input(&text);
    uint64_t expected[2 * COUNT_OF(pipelines)];
    workshop serial = open_workshop(1);
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        host_job job = {serial.context, serial.pipelines, input, .pipeline = i};
        run_job(&job);
        expected[i] = job.result;
    }
    close_workshop(&serial);
    for (uint64_t seed = first; seed < first + count; seed++) {
        (void)fprintf(stderr, "\rseed %llu ", (unsigned long long)seed);
        run_schedule(seed, input, expected);
    }
    (void)fputs("and all before it agree with the serial run\n", stderr);
    buffer_free(&text);
    return 0;
}
