/* Makes --help from the tables of recipes and flags. */
#include "driver/flags.h"

enum {
    HELP_COLUMN = 36
};

static const char opt_usage[] =
    "usage: plait-opt [FLAG...] [INPUT] [-o OUTPUT]\n"
    "       plait-opt [FLAG...] --out-dir DIR INPUT... [@LIST...]\n"
    "\n"
    "Runs passes over SPIR-V (binary or assembly) or MLIR text, on every core.\n"
    "INPUT is standard input if it is - or absent. LIST holds one path on each line.\n";

static const char link_usage[] = "usage: plait-link [FLAG...] INPUT... [@LIST...] [-o OUTPUT]\n"
                                 "\n"
                                 "Links SPIR-V modules, on every core. Passes run on the result.\n"
                                 "LIST holds one path on each line.\n";

static const char common_usage[] =
    "Flags take one dash or two, and a value after = or as the next argument.\n"
    "\n"
    "Passes, run in the order given:\n";

/* Ends the line that began at `start` with the flag's spelling. */
static void write_description(buffer *out, size_t start, const char *description)
{
    if (out->size - start >= HELP_COLUMN - 1) {
        buffer_append_char(out, '\n');
        start = out->size;
    }
    buffer_printf(out, "%*s%s\n", (int)(HELP_COLUMN - (out->size - start)), "", description);
}

static void write_flag(buffer *out, const flag_info *flag)
{
    size_t start = out->size;
    buffer_printf(out, "  %s%s", flag->name[1] && flag->kind != FLAG_CONFIG ? "--" : "-", flag->name);
    if (flag->alias)
        buffer_printf(out, ", --%s", flag->alias);
    if (flag->value)
        buffer_printf(out, "%c%s", flag->name[1] || flag->alias ? '=' : ' ', flag->value);
    write_description(out, start, flag->help);
}

static void write_step(buffer *out, const char *name, const char *description)
{
    size_t start = out->size;
    buffer_printf(out, "  -%s", name);
    write_description(out, start, description);
}

static void write_spellings(buffer *out)
{
    buffer_append_string(out, "\nspirv-opt's passes, also run in the order given:\n");
    for (const spelling *row = spellings; row < spellings + spelling_count; row++) {
        size_t start = out->size;
        buffer_printf(out, "  --%s%s", row->flag, spelling_value_shown(row));
        write_description(out, start, row->help);
    }
}

void write_help(buffer *out, bool is_link)
{
    buffer_append_string(out, is_link ? link_usage : opt_usage);
    buffer_append_string(out, common_usage);
    for (size_t i = 0; i < recipe_count; i++)
        write_step(out, recipes[i].flag, recipes[i].help);
    write_step(out, "-PASS[=\"OPTION=VALUE ...\"]", "Run any pass of --list-passes, such as --cse");

    for (const flag_info *flag = NULL; (flag = next_flag(flag, is_link));) {
        if (flag->kind == FLAG_HEADING)
            buffer_printf(out, "\n%s:\n", flag->help);
        else
            write_flag(out, flag);
    }
    write_spellings(out);
}
