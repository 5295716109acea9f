/* The tokens of assembly. A comment runs from `;` to the end of its line; a string may span lines. */
#include "spirv/text/lexer.h"

#include "spirv/text/text.h"

enum {
    IN_WORD,
    SPACE,
    COMMENT,
    QUOTE,
    PUNCTUATION
};

/* The two bytes of a no-break space count as spaces, for text that was copied from a web page. */
static const uint8_t classes[256] = {
    [0xC2] = SPACE,      [0xA0] = SPACE,      [' '] = SPACE,       ['\t'] = SPACE,
    ['\r'] = SPACE,      ['\n'] = SPACE,      [';'] = COMMENT,     ['"'] = QUOTE,
    ['='] = PUNCTUATION, ['('] = PUNCTUATION, [')'] = PUNCTUATION, [','] = PUNCTUATION,
};

static uint8_t class_at(const char *place)
{
    return classes[(uint8_t)*place];
}

static const char *skip_space(const char *place, const char *end)
{
    for (;;) {
        while (place < end && class_at(place) == SPACE)
            place++;
        if (place == end || *place != ';')
            return place;
        place = line_end(place, end);
    }
}

/* Just past the closing quote, or `end` if there is none. */
static const char *skip_string(const char *quote, const char *end)
{
    for (const char *place = quote + 1; place < end; place++) {
        if (*place == '"')
            return place + 1;
        if (*place == '\\' && place + 1 < end)
            place++;
    }
    return end;
}

static const char *skip_token(const char *place, const char *end)
{
    if (place == end)
        return end;
    if (class_at(place) != IN_WORD)
        return class_at(place) == QUOTE ? skip_string(place, end) : place + 1;
    while (place < end && class_at(place) == IN_WORD)
        place++;
    return place;
}

text_span assembly_take(assembly_lexer *lexer)
{
    text_span taken = lexer->token;
    const char *start = skip_space(taken.bytes + taken.length, lexer->end);
    lexer->token = (text_span){start, (size_t)(skip_token(start, lexer->end) - start)};
    return taken;
}

assembly_lexer assembly_lexer_for(text_span text)
{
    assembly_lexer lexer = {{text.bytes, 0}, text.bytes + text.length};
    assembly_take(&lexer);
    return lexer;
}

static bool is_opcode(text_span token)
{
    return token.length > 2 && text_starts_with(token, "Op") && token.bytes[2] >= 'A' &&
           token.bytes[2] <= 'Z';
}

bool assembly_at_instruction(const assembly_lexer *lexer)
{
    text_span token = lexer->token;
    if (!text_starts_with(token, "%"))
        return is_opcode(token);
    const char *next = skip_space(token.bytes + token.length, lexer->end);
    return next < lexer->end && *next == '=';
}

/* `target`, or if it lies in a string or a comment, the end of that. */
static const char *skip_to(const char *place, const char *target, const char *end)
{
    while (place < target) {
        const char *quote = memchr(place, '"', (size_t)(target - place));
        const char *stop = quote ? quote : target;
        const char *newline = memrchr(place, '\n', (size_t)(stop - place));
        const char *line = newline ? newline : place;
        if (memchr(line, ';', (size_t)(stop - line)))
            place = line_end(stop, end);
        else
            place = quote ? skip_string(quote, end) : target;
    }
    return place;
}

const char *assembly_skip_function(const char *start, const char *from, const char *end)
{
    text_span wanted = text_of("OpFunctionEnd");
    for (const char *found; (found = memmem(from, (size_t)(end - from), wanted.bytes, wanted.length));) {
        const char *after = found + wanted.length;
        bool starts_token = found > start && class_at(found - 1) == SPACE;
        start = skip_to(start, found, end);
        if (start == found && starts_token && (after == end || class_at(after) != IN_WORD))
            return after;
        from = MAX(start, after);
    }
    return end;
}

text_span without_byte_order_mark(text_span text)
{
    return text_starts_with(text, "\xEF\xBB\xBF") ? (text_span){text.bytes + 3, text.length - 3} : text;
}

bool spirv_is_assembly(text_span text)
{
    text = without_byte_order_mark(text);
    if (text.length == 0)
        return false;
    if (has_colour_codes(text))
        return memmem(text.bytes, MIN(text.length, 256), "SPIR-V", strlen("SPIR-V")) ||
               memmem(text.bytes, MIN(text.length, 256), "OpCapability", strlen("OpCapability"));
    assembly_lexer lexer = assembly_lexer_for(text);
    if (memchr(text.bytes, ';', (size_t)(lexer.token.bytes - text.bytes)))
        return true;

    /* MLIR too may open with `%name =`, but not with an opcode after it. */
    if (text_starts_with(lexer.token, "%") && assembly_at_instruction(&lexer)) {
        assembly_take(&lexer);
        assembly_take(&lexer);
    }
    return is_opcode(lexer.token);
}
