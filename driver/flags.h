/* The table of flags, and the two things made from it: a parser and the text of --help. */
#pragma once

#include "driver/settings.h"
#include "support/buffer.h"

/* What a flag takes, and what it sets. */
typedef enum {
    FLAG_HEADING,  /* no flag: `help` opens a section of --help */
    FLAG_SWITCH,   /* a bool: true alone, or =0, =1, =false, =true */
    FLAG_CHOICE,   /* a bool: false for the first of the two words in `value`, "a|b", true for the second */
    FLAG_TEXT,     /* a string, given once */
    FLAG_NAMES,    /* a string that gathers every value, separated by commas */
    FLAG_REPEATED, /* a string_list */
    FLAG_THREADS,  /* an unsigned */
    FLAG_NUMBER,   /* a uint32_t, not 0 */
    FLAG_CONFIG,   /* whatever the flags in a file set */
    FLAG_MARKER,   /* a string: the usual marker alone, or =TEXT */
    FLAG_OPTIONAL, /* a string: empty alone, or =TEXT */
    FLAG_FORM,     /* a string: "text" alone, or =text, =json */
    FLAG_VERIFY,   /* a plait_verification, written as a switch */
    FLAG_SERIAL,   /* an unsigned, written as a switch that means one thread */
    FLAG_IMPLIED,  /* nothing: it asks for what plait always does */
} flag_kind;

typedef struct {
    const char *name; /* written after one dash or two */
    const char *alias;
    flag_kind kind;
    size_t offset;     /* of what it sets, in job_settings */
    const char *value; /* how --help shows the value; NULL unless one is required */
    const char *help;
    bool command_only; /* means nothing for bytes in memory */
    bool opt_only;     /* on a heading, these two hold for its whole section */
    bool link_only;
} flag_info;

/* Fills zero-initialized settings, whose `memory` the caller frees whatever the result. A name that is not in
 * the table is taken for a pass. Inputs and command_only flags are refused unless `is_command`. */
bool parse_flags(job_settings *settings, const char *const *arguments, size_t count, bool is_command,
                 plait_diagnostics *out);

/* The table's next flag or heading that the command has; NULL at the end. Start with NULL. */
const flag_info *next_flag(const flag_info *flag, bool is_link);

void write_help(buffer *out, bool is_link);
