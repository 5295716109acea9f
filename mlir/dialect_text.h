/* What is known about dialects by name alone, and about their types and attributes as text. */
#pragma once

#include "mlir/op.h"

/* What comes before the first `.` or `<`. */
text_span dialect_of_name(text_span name);

/* Whether upstream mlir-opt registers the dialect. */
bool dialect_is_upstream(text_span dialect);

/* Whether it is one of those whose custom syntax is read and printed. */
bool dialect_is_core(text_span dialect);

/* The key of a dialect's type or attribute, but for its children and its type. */
entity_key dialect_text_key(text_span text);
