/* Works out which files a batch reads and writes, before anything is written. */
#include "driver/batch.h"
#include "driver/flag_file.h"
#include "driver/input.h"
#include "support/arena_printf.h"
#include "support/hash_map.h"
#include "support/path.h"

typedef struct {
    const job_settings *settings;
    arena *memory;
    batch_plan *plan;
    hash_index by_output; /* one more than a file's place in the plan */
    plait_diagnostics *out;
} planner;

/* An output has its input's name, but .spv and .spvasm follow what is written. */
static const char *output_path(const planner *self, const char *input)
{
    static const char *const suffixes[] = {".spv", ".spvasm"};
    const char *right = suffixes[self->settings->writing.assembly];
    const char *wrong = suffixes[!self->settings->writing.assembly];
    text_span name = text_of(path_base_name(input));
    bool renames = path_has_suffix(input, wrong);
    name.length -= renames ? strlen(wrong) : 0;
    return arena_printf(self->memory, "%s/%.*s%s", self->settings->output_directory, TEXT_ARGUMENTS(name),
                        renames ? right : "");
}

static void add_file(planner *self, const char *input)
{
    if (strcmp(input, "-") == 0) {
        diagnose(self->out, PLAIT_ERROR, NULL, "standard input has no name to use in --out-dir");
        return;
    }
    batch_file file = {.input = input, .output = output_path(self, input)};
    uint32_t hash = (uint32_t)hash_bytes(file.output, strlen(file.output), 0), probe = 0;
    for (hash_index_slot *slot; (slot = hash_index_next(&self->by_output, hash, &probe));) {
        const batch_file *other = &self->plan->items[slot->value - 1];
        if (strcmp(other->output, file.output) == 0) {
            diagnose(self->out, PLAIT_ERROR, NULL, "'%s' and '%s' would both be written to '%s'",
                     other->input, input, file.output);
            return;
        }
    }
    VECTOR_PUSH(self->memory, self->plan, file);
    hash_index_add(self->memory, &self->by_output, hash, self->plan->count);
}

bool batch_prepare(const job_settings *settings, arena *memory, batch_plan *plan, plait_diagnostics *out)
{
    planner self = {settings, memory, plan, .out = out};
    uint32_t errors_before = out->error_count;
    string_list inputs = {0};
    expand_input_lists(&settings->inputs, memory, &inputs, out);
    for (uint32_t i = 0; i < inputs.count; i++)
        add_file(&self, inputs.items[i]);
    const char *folder = settings->output_directory;
    return out->error_count == errors_before &&
           check_file_error(make_folders(folder), "make the folder", folder, out);
}
