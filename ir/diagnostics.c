#include "ir/diagnostics.h"

#include "ir/format.h"

static char *copy_unless_empty(text_span text)
{
    return text.length ? memory_copy_text(text.bytes, text.length) : NULL;
}

void diagnose_with(plait_diagnostics *out, plait_severity severity, const source_place *place,
                   const char *format, va_list arguments)
{
    source_place at = place ? *place : (source_place){0};
    buffer message = {0};
    if (at.word)
        buffer_printf(&message, "word %u: ", at.word);
    if (at.function.length)
        buffer_printf(&message, "in function '%.*s': ", TEXT_ARGUMENTS(at.function));
    buffer_vprintf(&message, format, arguments);
    plait_diagnostic diagnostic = {
        .severity = severity,
        .file = copy_unless_empty(at.file),
        .line = at.line,
        .column = at.column,
        .message = buffer_string(&message),
        .excerpt = copy_unless_empty(at.excerpt),
    };
    VECTOR_PUSH(NULL, &out->list, diagnostic);
    out->error_count += severity == PLAIT_ERROR;
}

void diagnose(plait_diagnostics *out, plait_severity severity, const source_place *place, const char *format,
              ...)
{
    va_list arguments;
    va_start(arguments, format);
    diagnose_with(out, severity, place, format, arguments);
    va_end(arguments);
}

void diagnose_node(plait_diagnostics *out, plait_severity severity, const plait_body *body, plait_ref node,
                   const char *format, ...)
{
    source_place place = body->module->format->locate(body, node);
    va_list arguments;
    va_start(arguments, format);
    diagnose_with(out, severity, &place, format, arguments);
    va_end(arguments);
}

bool op_error(plait_diagnostics *out, const plait_body *body, plait_ref op, const char *format, ...)
{
    buffer message = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&message, format, arguments);
    va_end(arguments);
    text_span name = body->module->format->op_name(body, op);
    diagnose_node(out, PLAIT_ERROR, body, op, "'%.*s' op %s", TEXT_ARGUMENTS(name), buffer_string(&message));
    buffer_free(&message);
    return false;
}

void diagnostics_move(plait_diagnostics *to, plait_diagnostics *from)
{
    for (uint32_t i = 0; i < from->list.count; i++)
        VECTOR_PUSH(NULL, &to->list, from->list.items[i]);
    to->error_count += from->error_count;
    free(from->list.items);
    *from = (plait_diagnostics){0};
}

void diagnostics_clear(plait_diagnostics *out)
{
    for (uint32_t i = 0; i < out->list.count; i++) {
        free((char *)out->list.items[i].file);
        free((char *)out->list.items[i].message);
        free((char *)out->list.items[i].excerpt);
    }
    free(out->list.items);
    *out = (plait_diagnostics){0};
}

plait_diagnostics *plait_diagnostics_create(void)
{
    return memory_zeroed(1, sizeof(plait_diagnostics));
}

void plait_diagnostics_destroy(plait_diagnostics *list)
{
    if (list)
        diagnostics_clear(list);
    free(list);
}

size_t plait_diagnostics_count(const plait_diagnostics *list)
{
    return list->list.count;
}

const plait_diagnostic *plait_diagnostics_at(const plait_diagnostics *list, size_t index)
{
    return index < list->list.count ? &list->list.items[index] : NULL;
}

/* The caret's line repeats the source's tabs, so that the two line up at any tab width. */
static void render_excerpt(buffer *out, const char *excerpt, uint32_t column)
{
    buffer_printf(out, "%s\n", excerpt);
    if (!column)
        return;
    for (uint32_t i = 0; i + 1 < column && excerpt[i]; i++)
        buffer_append_char(out, excerpt[i] == '\t' ? '\t' : ' ');
    buffer_append_string(out, "^\n");
}

static void render(buffer *out, const plait_diagnostic *diagnostic)
{
    static const char *const severities[] = {[PLAIT_ERROR] = "error",
                                             [PLAIT_WARNING] = "warning",
                                             [PLAIT_REMARK] = "remark",
                                             [PLAIT_NOTE] = "note"};
    if (diagnostic->severity == PLAIT_REPORT) {
        buffer_append_string(out, diagnostic->message);
        return;
    }
    if (diagnostic->file) {
        buffer_printf(out, "%s:", diagnostic->file);
        if (diagnostic->line)
            buffer_printf(out, "%u:%u:", diagnostic->line, diagnostic->column);
        buffer_append_char(out, ' ');
    }
    buffer_printf(out, "%s: %s\n", severities[diagnostic->severity], diagnostic->message);
    if (diagnostic->excerpt)
        render_excerpt(out, diagnostic->excerpt, diagnostic->column);
}

char *plait_diagnostics_render(const plait_diagnostics *list)
{
    buffer out = {0};
    for (uint32_t i = 0; i < list->list.count; i++)
        render(&out, &list->list.items[i]);
    buffer_string(&out);
    return out.bytes;
}
