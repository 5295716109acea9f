/* Reads arguments from files. */
#include "driver/flag_file.h"

#include "driver/input.h"

#define WHITE_SPACE " \t\r\n\f\v"

/* A copy without its byte order mark; NULL after an error. */
static char *read_text(const char *path, const char *expected, arena *memory, plait_diagnostics *out)
{
    input_file file;
    if (!input_open(&file, path, out))
        return NULL;
    text_span text = file.contents;
    size_t mark = text_starts_with(text, "\xef\xbb\xbf") ? 3 : 0;
    char *copy = NULL;
    if (memchr(text.bytes, 0, text.length))
        diagnose(out, PLAIT_ERROR, &(source_place){.file = text_of(path)}, "this is a binary file, not %s",
                 expected);
    else
        copy = arena_copy(memory, text.bytes + mark, text.length - mark + 1);
    input_close(&file);
    return copy;
}

/* Ends the word in place, without its quotes, and returns what follows it. NULL if a quote is left open. */
static char *cut_word(char *word)
{
    bool is_quoted = false;
    char *from = word, *to = word;
    for (; *from && (is_quoted || !strchr(WHITE_SPACE, *from)); from++) {
        if (*from == '"')
            is_quoted = !is_quoted;
        else
            *to++ = *from;
    }
    from += *from != 0;
    *to = 0;
    return is_quoted ? NULL : from;
}

bool read_flag_file(const char *path, arena *memory, string_list *words, plait_diagnostics *out)
{
    char *text = read_text(path, "a list of flags", memory, out);
    while (text && *(text += strspn(text, WHITE_SPACE))) {
        if (*text == '#') {
            text += strcspn(text, "\r\n");
            continue;
        }
        VECTOR_PUSH(memory, words, text);
        text = cut_word(text);
        if (!text)
            diagnose(out, PLAIT_ERROR, &(source_place){.file = text_of(path)},
                     "a quotation mark is not closed");
    }
    return text;
}

bool expand_input_lists(const string_list *inputs, arena *memory, string_list *paths, plait_diagnostics *out)
{
    bool succeeded = true;
    for (uint32_t i = 0; i < inputs->count; i++) {
        const char *input = inputs->items[i];
        if (input[0] != '@') {
            VECTOR_PUSH(memory, paths, input);
            continue;
        }
        char *lines = read_text(input + 1, "a list of paths", memory, out);
        succeeded &= lines != NULL;
        for (char *line; (line = strsep(&lines, "\r\n"));)
            if (*line)
                VECTOR_PUSH(memory, paths, line);
    }
    return succeeded;
}
