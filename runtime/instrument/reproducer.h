/* The parts of a reproducer: a module that is cut down to one function, and the settings that follow it. */
#pragma once

#include "ir/format.h"

/* Erases from the root every symbol that `kept`, a body in it, does not need. */
void cut_down_to(plait_body *root, plait_body *kept);

/* The first line of the file, and what follows the module. */
void reproducer_append_header(buffer *out, const format_interface *format);
void reproducer_append_settings(buffer *out, const format_interface *format, const char *pipeline);
