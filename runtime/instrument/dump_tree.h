/* IR dumps as files, in folders that mirror the nesting of ops: builtin_module_m/func_func_f/1_0_cse.mlir.
 * The numbers count the dumps so far of each enclosing op and of the op itself, so they sort in time. */
#pragma once

#include "ir/format.h"

/* Any thread may use it at any time. */
typedef struct dump_tree dump_tree;

dump_tree *dump_tree_create(const char *directory, bool folder_per_module);
void dump_tree_destroy(dump_tree *self);

void dump_tree_write(dump_tree *self, const plait_body *body, const char *pass, const buffer *text);

/* False, with an error, if some dump could not be. */
bool dump_tree_was_written(const dump_tree *self, plait_diagnostics *out);
