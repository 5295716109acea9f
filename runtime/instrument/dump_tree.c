#include "runtime/instrument/dump_tree.h"

#include "runtime/instrument/report_text.h"
#include "runtime/pipeline/symbols.h"
#include "support/hash_map.h"
#include "support/path.h"

#include <ctype.h>

enum {
    LONGEST_NAME = 100
};

struct dump_tree {
    char *directory;
    bool folder_per_module;
    pthread_mutex_t lock; /* guards the counts */
    hash_map counts;      /* by the hash of a folder's path */
    _Atomic(int) error;   /* the latest errno; publishes nothing */
};

dump_tree *dump_tree_create(const char *directory, bool folder_per_module)
{
    dump_tree *self = memory_zeroed(1, sizeof *self);
    self->directory = memory_copy_text(directory, strlen(directory));
    self->folder_per_module = folder_per_module;
    pthread_mutex_init(&self->lock, NULL);
    return self;
}

void dump_tree_destroy(dump_tree *self)
{
    pthread_mutex_destroy(&self->lock);
    free(self->counts.slots);
    free(self->directory);
    free(self);
}

/* Returns whether the name went in unchanged. */
static bool append_safely(buffer *path, text_span name)
{
    bool is_intact = name.length <= LONGEST_NAME;
    for (size_t i = 0; i < MIN(name.length, LONGEST_NAME); i++) {
        bool is_safe = isalnum((unsigned char)name.bytes[i]) || name.bytes[i] == '_' || name.bytes[i] == '-';
        buffer_append_char(path, is_safe ? name.bytes[i] : '_');
        is_intact &= is_safe;
    }
    return is_intact;
}

/* Where a name might not be unique, the body's number among its siblings follows it. */
static void append_folder(buffer *path, const plait_body *body)
{
    symbol_definition symbol = body_symbol(body);
    buffer_append_char(path, '/');
    append_safely(path, text_of(body_description(body)->name));
    buffer_append_char(path, '_');
    bool is_intact = append_safely(path, symbol.name.length ? symbol.name : text_of("no-symbol-name"));
    bool is_unique =
        is_intact && symbol.symbol && !(entity_at(body->module, symbol.symbol)->flags & ENTITY_NOMINAL);
    if (!is_unique && body->parent->parent)
        buffer_printf(path, ".%u", body->child_index);
}

static void append_place(dump_tree *self, const plait_body *body, bool is_dumped, buffer *path,
                         buffer *numbers)
{
    if (body->parent->parent)
        append_place(self, body->parent, false, path, numbers);
    append_folder(path, body);
    pthread_mutex_lock(&self->lock);
    uint32_t *count = hash_map_at(NULL, &self->counts, hash_bytes(path->bytes, path->size, 0) | 1);
    buffer_printf(numbers, "%u_", *count);
    *count += is_dumped;
    pthread_mutex_unlock(&self->lock);
}

void dump_tree_write(dump_tree *self, const plait_body *body, const char *pass, const buffer *text)
{
    buffer path = {0}, numbers = {0};
    buffer_append_string(&path, self->directory);
    if (self->folder_per_module)
        buffer_printf(&path, "/%s", path_base_name(body->module->file_name));
    append_place(self, body, true, &path, &numbers);
    int error = make_folders(buffer_string(&path));
    buffer_printf(&path, "/%s", buffer_string(&numbers));
    append_safely(&path, text_of(pass));
    const char *extension = body->module->format->text_extension;
    buffer_printf(&path, "%s%s", *extension == '.' ? "" : ".", extension);
    if (!error)
        error = write_whole_file(buffer_string(&path), text);
    if (error)
        atomic_store_explicit(&self->error, error, memory_order_relaxed);
    buffer_free(&path);
    buffer_free(&numbers);
}

bool dump_tree_was_written(const dump_tree *self, plait_diagnostics *out)
{
    return report_written(self->directory, atomic_load_explicit(&self->error, memory_order_relaxed), out);
}
