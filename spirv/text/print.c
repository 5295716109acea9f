/* Dumps a body by encoding it and disassembling the words. */
#include "spirv/text/print.h"

#include "spirv/text/text.h"
#include "spirv/write/dump.h"

void spirv_print(const plait_body *body, const print_options *options, arena *scratch, buffer *out)
{
    (void)options; /* assembly has one form, in which lines and scopes are instructions */
    arena_mark mark = arena_save(scratch);
    u32_vector words = spirv_dump_words(body, scratch);
    spirv_disassembly binary = {words.items, words.count, .no_header = body != module_root(body->module)};

    output_sink sink = {.pending = *out};
    spirv_disassemble(NULL, &binary, &sink);
    *out = sink.pending;
    arena_restore(scratch, mark);
}
