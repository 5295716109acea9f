/* Arguments that come from files: -Oconfig's flags, and lists of inputs. Everything is appended, in `memory`.
 */
#pragma once

#include "driver/settings.h"

/* Words are separated by white space, except within double quotes. # starts a comment where a word would. */
bool read_flag_file(const char *path, arena *memory, string_list *words, plait_diagnostics *out);

/* Replaces each "@FILE" by that file's lines, the empty ones apart. */
bool expand_input_lists(const string_list *inputs, arena *memory, string_list *paths, plait_diagnostics *out);
