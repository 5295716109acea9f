/* Errors and warnings, as data. The library never prints them. */
#ifndef PLAIT_DIAGNOSTICS_H
#define PLAIT_DIAGNOSTICS_H

#include "plait/types.h"

typedef enum {
    PLAIT_ERROR,
    PLAIT_WARNING,
    PLAIT_REMARK,
    PLAIT_NOTE,  /* adds to the diagnostic before it */
    PLAIT_REPORT /* lines that a pass was asked to print; rendered as they are */
} plait_severity;

/* The strings belong to the list. */
typedef struct {
    plait_severity severity;
    const char *file; /* NULL if it is about no file */
    uint32_t line;    /* from 1; 0 if unknown or if the file is binary */
    uint32_t column;  /* from 1; 0 likewise */
    const char *message;
    const char *excerpt; /* the source line, or NULL */
} plait_diagnostic;

/* A list, used by one thread at a time. It may outlive the module that it is about. */
typedef struct plait_diagnostics plait_diagnostics;

/* An empty list, which the caller destroys. Destroying NULL does nothing. */
PLAIT_API plait_diagnostics *plait_diagnostics_create(void);
PLAIT_API void plait_diagnostics_destroy(plait_diagnostics *list);

/* An entry lasts until the list grows or is destroyed. NULL past the end. */
PLAIT_API size_t plait_diagnostics_count(const plait_diagnostics *list);
PLAIT_API const plait_diagnostic *plait_diagnostics_at(const plait_diagnostics *list, size_t index);

/* The whole list as a compiler prints it: "file:line:column: error: message", then the source line and a
 * caret. The caller frees the result with free(). */
PLAIT_API char *plait_diagnostics_render(const plait_diagnostics *list);

#endif
