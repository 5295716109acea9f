/* Runs one of the library's commands, with the signal handling and the tuning of malloc that only a process's
 * owner may set up. */
#pragma once

#include "plait/command.h"

#include <malloc.h>
#include <signal.h>
#include <unistd.h>

/* Signal handlers can be told nothing in any other way. */
static plait_command *command;
static volatile sig_atomic_t stop_signal;

static void end_by(int number)
{
    (void)signal(number, SIG_DFL);
    (void)raise(number);
}

/* Gives a file that is being put in place a moment to get there. */
static void on_stop(int number)
{
    if (stop_signal || !plait_command_cancel(command))
        end_by(number);
    stop_signal = number;
    alarm(1);
}

static void on_alarm(int number)
{
    int cause = stop_signal ? stop_signal : number;
    sigset_t blocked;
    sigemptyset(&blocked);
    sigaddset(&blocked, cause);
    pthread_sigmask(SIG_UNBLOCK, &blocked, NULL);
    end_by(cause);
}

/* The report may wait for a lock that the crashed code holds, so it gets only so long. */
static void on_crash(int number)
{
    stop_signal = number;
    alarm(30);
    plait_command_report_crash(command);
    end_by(number);
}

static void on_fault(int number, siginfo_t *details, void *context)
{
    (void)context;
    if (!plait_command_handle_fault(command, details->si_addr))
        on_crash(number);
}

static const struct {
    int number;
    void (*handler)(int);
} handlers[] = {
    {SIGINT, on_stop},   {SIGTERM, on_stop}, {SIGHUP, on_stop},   {SIGALRM, on_alarm},
    {SIGSEGV, on_crash}, {SIGBUS, on_crash}, {SIGABRT, on_crash}, {SIGILL, on_crash},
    {SIGFPE, on_crash},  {SIGPIPE, SIG_IGN}, {SIGXFSZ, SIG_IGN},
};

/* A signal that is already ignored (nohup) or handled (a sanitizer) is left so. */
static void handle_signals(void)
{
    static char stack[1 << 18];
    stack_t current;
    if (sigaltstack(NULL, &current) == 0 && (current.ss_flags & SS_DISABLE))
        sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);

    for (size_t i = 0; i < sizeof handlers / sizeof handlers[0]; i++) {
        struct sigaction action;
        sigaction(handlers[i].number, NULL, &action);
        if (action.sa_handler != SIG_DFL)
            continue;
        action = (struct sigaction){.sa_handler = handlers[i].handler, .sa_flags = SA_ONSTACK | SA_RESTART};
        if (handlers[i].number == SIGSEGV) {
            action.sa_sigaction = on_fault;
            action.sa_flags |= SA_SIGINFO;
        }
        sigaction(handlers[i].number, &action, NULL);
    }
}

/* A command soon needs again what it frees, and each change to the address space stops the other threads. */
static void keep_freed_memory(void)
{
    mallopt(M_MMAP_THRESHOLD, 5 << 20); /* so that only the chunks of large modules are mapped one by one */
    mallopt(M_TRIM_THRESHOLD, 256 << 20);
    mallopt(M_TOP_PAD, 1 << 20);
}

static int run_command(plait_command *created, int argc, char **argv)
{
    command = created;
    handle_signals();
    keep_freed_memory();
    int status = plait_command_run(command, (const char *const *)argv + 1, (size_t)argc - 1);
    if (stop_signal)
        end_by(stop_signal);
#ifdef __SANITIZE_ADDRESS__         /* so that what is still reachable cannot hide a leak */
    (void)signal(SIGABRT, SIG_DFL); /* a report of a leak aborts, when the command is gone */
    plait_command_destroy(command);
#endif
    return status;
}
