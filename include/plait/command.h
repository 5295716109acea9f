/* The commands as a library, for a `main` to call. Unlike the rest of the API it uses the standard
 * streams. It installs no signal handlers. */
#ifndef PLAIT_COMMAND_H
#define PLAIT_COMMAND_H

#include "plait/types.h"

/* One run of a command, with a context of its own. One thread creates, runs and destroys it. */
typedef struct plait_command plait_command;

/* plait-opt and plait-link. */
PLAIT_API plait_command *plait_command_create(void);
PLAIT_API plait_command *plait_link_command_create(void);

/* Does what the arguments ask, which do not include the program's name, and returns the exit status. Call it
 * once. The arguments must outlive the command. */
PLAIT_API int plait_command_run(plait_command *command, const char *const *arguments, size_t count);

/* Makes the run fail soon, without finishing another output. Any thread or signal handler may call it. False
 * if no work has begun, in which case nothing is cancelled. */
PLAIT_API bool plait_command_cancel(plait_command *command);

/* For the handler of a fatal signal: see plait_pass_manager_report_crash. */
PLAIT_API void plait_command_report_crash(plait_command *command);

/* For the handler of SIGSEGV: see plait_pass_manager_handle_fault. */
PLAIT_API bool plait_command_handle_fault(plait_command *command, const void *address);

/* The last module and the threads are released only here, so a process that is about to exit saves time by
 * not calling it. */
PLAIT_API void plait_command_destroy(plait_command *command);

#endif
