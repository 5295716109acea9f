/* Chooses the schedules for --stress, and traces a difference back to the first pass that shows it. */
#include "driver/stress.h"

#include "driver/context.h"

#include <signal.h>
#include <sys/wait.h>

enum {
    /* With threads a seed does not replay exactly, so a difference may take several tries to show again. */
    TRIES_TO_LOCATE = 16,
    SEED_SIZE = 24
};

typedef struct {
    const stress_request *request;
    plait_diagnostics *out;
    trial_outcome serial;
    trial_plan plan;
    char seed[SEED_SIZE];
} stress_search;

/* NULL if the two agree. */
static const char *difference(const trial_outcome *serial, const trial_outcome *trial)
{
    if (trial->ending != serial->ending && WIFSIGNALED(trial->ending))
        return WTERMSIG(trial->ending) == SIGALRM ? "hangs" : "crashes";
    if (trial->ending != serial->ending || trial->succeeded != serial->succeeded)
        return "ends differently";
    if (trial->output != serial->output)
        return "writes different output";
    if (trial->diagnostics != serial->diagnostics)
        return "gives different diagnostics";
    return trial->statistics != serial->statistics ? "counts different statistics" : NULL;
}

/* A hundred times as long as the serial run took, and time for a busy machine. */
static unsigned patience_after(uint64_t serial_start)
{
    return 20 + (unsigned)((clock_now() - serial_start) / 10000000);
}

static buffer read_journal(stress_search *self, trial_plan plan, bool *was_cut_short)
{
    stress_journal journal;
    *was_cut_short = false;
    if (!journal_open(&journal))
        return (buffer){0};
    plan.journal = &journal;
    stress_run_trial(self->request, &plan, &(trial_outcome){0}, self->out);
    return journal_close(&journal, was_cut_short);
}

static void append_word(buffer *out, const char *prefix, const char *word)
{
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_=./,:+@";
    const char *quote = *word && !word[strspn(word, plain)] ? "" : "'";
    buffer_printf(out, " %s%s", prefix, quote);
    for (; *word; word++)
        buffer_printf(out, *word == '\'' ? "'\\'%c" : "%c", *word);
    buffer_append_string(out, quote);
}

/* How many arguments, from this one on, are a flag that the command to show sets for itself. */
static size_t words_to_skip(const char *argument)
{
    static const char *const flags[] = {"stress", "stress-seed", "o", "j", "threads"};
    if (argument[0] != '-')
        return 0;
    const char *name = argument + strspn(argument, "-");
    text_span key = {name, strcspn(name, "=0123456789")};
    for (size_t i = 0; i < COUNT_OF(flags); i++)
        if (text_is(key, flags[i]))
            return name[key.length] ? 1 : 2;
    return 0;
}

static void append_run(buffer *out, const stress_search *self, const trial_plan *plan, const char *entry)
{
    const stress_request *request = self->request;
    buffer_printf(out, " <(plait-opt -j %u", plan->threads);
    if (plan->seed)
        append_word(out, "--stress-seed=", plan->seed);
    if (entry && *entry) {
        const char *function = entry + strlen(entry) + 1;
        append_word(out, "--mlir-print-ir-after=", entry);
        if (*function)
            append_word(out, "--mlir-print-ir-function=", function);
        buffer_append_string(out, " --mlir-pass-statistics -o /dev/null");
    } else {
        buffer_append_string(out, " --mlir-pass-statistics -S");
    }
    for (size_t i = 0; i < request->argument_count;) {
        size_t skipped = words_to_skip(request->arguments[i]);
        if (!skipped)
            append_word(out, "", request->arguments[i]);
        i += MAX(skipped, 1);
    }
    buffer_append_string(out, " 2>&1)");
}

static void report_place(const stress_search *self, const char *entry)
{
    const char *function = entry ? entry + strlen(entry) + 1 : NULL;
    if (!entry)
        diagnose(self->out, PLAIT_NOTE, NULL, "no pass differed in %d more runs that watched each one",
                 TRIES_TO_LOCATE);
    else if (!*entry)
        diagnose(self->out, PLAIT_NOTE, NULL, "the module differs as soon as it is read");
    else if (*function)
        diagnose(self->out, PLAIT_NOTE, NULL, "the first difference is in pass '%s' on '%s'", entry,
                 function);
    else
        diagnose(self->out, PLAIT_NOTE, NULL, "the first difference is in pass '%s'", entry);
    buffer command = {0};
    append_run(&command, self, &(trial_plan){.threads = 1}, entry);
    append_run(&command, self, &self->plan, entry);
    diagnose(self->out, PLAIT_NOTE, NULL, "to see it%s: diff%s",
             self->plan.threads > 1 ? ", which may take several tries" : "", buffer_string(&command));
    buffer_free(&command);
}

static void set_seed(stress_search *self, uint64_t seed)
{
    (void)snprintf(self->seed, sizeof self->seed, "%llu", (unsigned long long)seed);
}

/* Tries one thread first, where a seed replays exactly. */
static void locate(stress_search *self, uint64_t seed)
{
    bool was_cut_short;
    uint64_t began = clock_now();
    buffer serial = read_journal(self, (trial_plan){.threads = 1}, &was_cut_short), other = {0};
    self->plan.patience = patience_after(began);
    unsigned threads = self->plan.threads;
    const char *entry = NULL;
    for (unsigned tried = 0; tried < TRIES_TO_LOCATE && !entry; tried++) {
        self->plan.threads = tried < TRIES_TO_LOCATE / 4 ? 1 : threads;
        set_seed(self, seed + tried);
        buffer_free(&other);
        other = read_journal(self, self->plan, &was_cut_short);
        entry = was_cut_short ? other.bytes : journal_first_difference(&serial, &other);
    }
    if (!entry)
        set_seed(self, seed);
    report_place(self, entry);
    buffer_free(&other);
    buffer_free(&serial);
}

/* Every other run has one thread, since what differs there can be replayed. */
static unsigned threads_for(const job_settings *settings, uint32_t run)
{
    static const unsigned counts[] = {2, 4, 3, 8, 2, 16};
    if (run % 2 == 0)
        return 1;
    return settings->threads ? settings->threads : counts[run / 2 % COUNT_OF(counts)];
}

bool stress_compare(const stress_request *request, plait_diagnostics *out)
{
    const job_settings *settings = request->settings;
    stress_search self = {.request = request, .out = out};
    uint64_t began = clock_now(), first_seed = 1;
    if ((settings->stress_seed && !read_seed(settings->stress_seed, &first_seed, out)) ||
        !stress_run_trial(request, &(trial_plan){.threads = 1}, &self.serial, out))
        return false;
    if (!self.serial.was_set_up) /* the real run will say why */
        return true;
    unsigned patience = patience_after(began);
    source_place place = {.file = text_of(input_name(request->path))};
    for (uint32_t run = 0; run < settings->stress_runs; run++) {
        set_seed(&self, first_seed + run);
        self.plan = (trial_plan){threads_for(settings, run), self.seed, patience, NULL};
        trial_outcome outcome;
        if (!stress_run_trial(request, &self.plan, &outcome, out))
            return false;
        const char *how = difference(&self.serial, &outcome);
        if (how) {
            diagnose(out, PLAIT_ERROR, &place,
                     "unlike the serial run, the one with -j %u --stress-seed=%s %s", self.plan.threads,
                     self.seed, how);
            locate(&self, first_seed + run);
            return false;
        }
    }
    diagnose(out, PLAIT_REMARK, &place, "%u schedules gave the same result as the serial run",
             settings->stress_runs);
    return true;
}
