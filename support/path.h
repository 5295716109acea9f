/* File names and folders. */
#pragma once

#include "support/text.h"

/* What follows the last slash. */
const char *path_base_name(const char *path);

bool path_has_suffix(const char *path, const char *suffix);

/* As mkdir -p. Returns 0 or an errno. */
int make_folders(const char *path);
