#include "driver/stress_journal.h"

#include "runtime/instrument/events.h"
#include "runtime/pipeline/symbols.h"
#include "support/hash.h"

#include <sys/mman.h>

enum {
    LONGEST_NAME = 2047
};

typedef struct {
    char pass[LONGEST_NAME + 1]; /* empty for none */
    char function[LONGEST_NAME + 1];
} pass_under_way;

struct passes_under_way {
    const pass_under_way *crashed; /* or NULL */
    pass_under_way by_worker[THREAD_LIMIT];
};

static uint64_t hash_ir(const plait_body *body, uint64_t hash)
{
    buffer text = {0};
    arena scratch = {0};
    body->module->format->print(body, &(print_options){.generic = true, .debug_info = true}, &scratch, &text);
    hash = hash_bytes(text.bytes, text.size, hash);
    arena_free(&scratch);
    buffer_free(&text);
    return hash;
}

static text_span function_of(const plait_event *event)
{
    bool is_function = body_description(event->anchor)->traits & PLAIT_TRAIT_FUNCTION;
    text_span name = is_function ? body_symbol(event->anchor).name : text_of("");
    return name.length ? name : text_of("");
}

static void write_entry(const plait_hook_call *call, const char *pass, uint64_t hash)
{
    buffer entry = {0};
    buffer_printf(&entry, "%s%c%.*s%c%llx%c", pass, 0, TEXT_ARGUMENTS(function_of(call->event)), 0,
                  (unsigned long long)hash, 0);
    plait_hook_write(call, entry.bytes, entry.size);
    buffer_free(&entry);
}

static void journal_input(const plait_hook_call *call)
{
    if (call->event->anchor)
        write_entry(call, "", hash_ir(call->event->anchor, 0));
}

static pass_under_way *slot_of(const plait_hook_call *call)
{
    return &((passes_under_way *)call->data)->by_worker[call->event->worker];
}

static void begin_pass(const plait_hook_call *call)
{
    pass_under_way *slot = *(pass_under_way **)call->worker_state = slot_of(call);
    if (call->event->pass) {
        (void)snprintf(slot->pass, sizeof slot->pass, "%s", call->event->name);
        (void)snprintf(slot->function, sizeof slot->function, "%.*s",
                       TEXT_ARGUMENTS(function_of(call->event)));
    }
    *(uint32_t *)call->event_state = frame_of(call->event)->outlet->diagnostics->list.count;
}

static void end_pass(const plait_hook_call *call)
{
    const plait_event *event = call->event;
    if (!event->pass)
        return;
    slot_of(call)->pass[0] = '\0';
    uint64_t hash =
        hash_bytes(event->statistics, event->pass->statistic_count * sizeof(uint64_t), event->failed);
    const plait_diagnostics *said = frame_of(event)->outlet->diagnostics;
    for (uint32_t i = *(uint32_t *)call->event_state; i < said->list.count; i++)
        hash = hash_bytes(said->list.items[i].message, strlen(said->list.items[i].message), hash);
    write_entry(call, event->name, event->changed ? hash_ir(event->anchor, hash) : hash);
}

static void note_crash(void *data, void *worker_state)
{
    ((passes_under_way *)data)->crashed = *(pass_under_way **)worker_state;
}

bool journal_open(stress_journal *self)
{
    self->entries = tmpfile();
    self->under_way = self->entries ? memory_shared(sizeof *self->under_way) : NULL;
    return self->entries;
}

void journal_attach(stress_journal *self, plait_pass_manager *manager)
{
    static const plait_instrumentation hooks = {.before_stage = journal_input,
                                                .before_pass = begin_pass,
                                                .after_pass = end_pass,
                                                .after_pass_failed = end_pass,
                                                .crashed = note_crash,
                                                .worker_state_size = sizeof(pass_under_way *),
                                                .event_state_size = sizeof(uint32_t),
                                                .separates_passes = true};
    plait_pass_manager_set_transcript(manager, self->entries);
    atomic_store_explicit(&manager->needs_valid_ir, true, memory_order_relaxed);
    plait_add_instrumentation(manager, &hooks, self->under_way);
}

/* By the time that a run is given up as hung, the other threads have finished their passes. */
static const pass_under_way *last_pass(const passes_under_way *passes)
{
    if (passes->crashed)
        return passes->crashed->pass[0] ? passes->crashed : NULL;
    for (size_t i = 0; i < COUNT_OF(passes->by_worker); i++)
        if (passes->by_worker[i].pass[0])
            return &passes->by_worker[i];
    return NULL;
}

buffer journal_close(stress_journal *self, bool *was_cut_short)
{
    buffer text = {0};
    const pass_under_way *last = last_pass(self->under_way);
    *was_cut_short = last;
    rewind(self->entries);
    if (last)
        buffer_printf(&text, "%s%c%s%c%c", last->pass, 0, last->function, 0, 0);
    for (size_t got; !last && (got = fread(buffer_reserve(&text, BUFSIZ), 1, BUFSIZ, self->entries));)
        text.size += got;
    buffer_string(&text);
    (void)fclose(self->entries);
    munmap(self->under_way, sizeof *self->under_way);
    return text;
}

const char *journal_first_difference(const buffer *serial, const buffer *other)
{
    size_t entry = 0;
    for (size_t at = 0, strings = 0; at < serial->size; at++) {
        if (at == other->size || serial->bytes[at] != other->bytes[at])
            return serial->bytes + entry;
        if (!serial->bytes[at] && ++strings % 3 == 0)
            entry = at + 1;
    }
    return NULL;
}
