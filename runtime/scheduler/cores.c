/* How many cores this process may really use. */
#include "runtime/scheduler/cores.h"

#include "runtime/scheduler/scheduler.h"

#include <fcntl.h>
#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <unistd.h>

/* Reads the start of a small file as a string, which is empty on any failure. */
static void read_start(const char *path, char *text, size_t capacity)
{
    int file = open(path, O_RDONLY | O_CLOEXEC);
    ssize_t size = file < 0 ? 0 : read(file, text, capacity - 1);
    text[MAX(size, 0)] = '\0';
    if (file >= 0)
        close(file);
}

/* Reads up to two numbers from a group's file. One that is missing, or is "max", stays 0. */
static void read_numbers(const char *group, const char *name, long long numbers[2])
{
    char path[PATH_MAX];
    char text[64] = "";
    if (snprintf(path, sizeof path, "%s/%s", group, name) < (int)sizeof path)
        read_start(path, text, sizeof text);
    char *rest;
    numbers[0] = strtoll(text, &rest, 10);
    numbers[1] = strtoll(rest, NULL, 10);
}

static unsigned group_quota(const char *group, bool unified)
{
    long long quota[2];
    read_numbers(group, unified ? "cpu.max" : "cpu.cfs_quota_us", quota);
    if (!unified && quota[0] > 0) {
        long long period[2];
        read_numbers(group, "cpu.cfs_period_us", period);
        quota[1] = period[0];
    }
    if (quota[0] <= 0 || quota[1] <= 0)
        return UINT_MAX;
    return (unsigned)MIN((quota[0] - 1) / quota[1] + 1, UINT_MAX);
}

/* A group is bound by each of its ancestors too. In a container only the last few may be visible. */
static unsigned hierarchy_quota(const char *mount, bool unified, const char *path)
{
    char group[PATH_MAX];
    const char *controller = unified ? "" : "/cpu";
    if (snprintf(group, sizeof group, "%s%s%s", mount, controller, path[1] ? path : "") >= (int)sizeof group)
        return UINT_MAX;
    const char *root_end = group + strlen(mount) + strlen(controller);
    unsigned least = UINT_MAX;
    for (;;) {
        unsigned quota = group_quota(group, unified);
        least = MIN(least, quota);
        char *last_step = strrchr(root_end, '/');
        if (!last_step)
            return least;
        *last_step = '\0';
    }
}

static bool lists_cpu(char *controllers)
{
    for (const char *name; (name = strsep(&controllers, ","));)
        if (strcmp(name, "cpu") == 0)
            return true;
    return false;
}

unsigned cgroup_core_quota(const char *membership_file, const char *mount)
{
    char text[4096];
    read_start(membership_file, text, sizeof text);
    unsigned least = UINT_MAX;
    for (char *rest = text, *line; (line = strsep(&rest, "\n"));) {
        strsep(&line, ":");
        char *controllers = strsep(&line, ":");
        if (!line || line[0] != '/')
            continue;
        bool unified = controllers[0] == '\0';
        unsigned quota = unified || lists_cpu(controllers) ? hierarchy_quota(mount, unified, line) : UINT_MAX;
        least = MIN(least, quota);
    }
    return least;
}

unsigned usable_core_count(void)
{
    cpu_set_t affinity[8]; /* room for the most processors that a kernel can be built for */
    int cores =
        sched_getaffinity(0, sizeof affinity, affinity) == 0 ? CPU_COUNT_S(sizeof affinity, affinity) : 1;
    if (cores <= 1)
        return 1;
    unsigned quota = cgroup_core_quota("/proc/self/cgroup", "/sys/fs/cgroup");
    return MIN((unsigned)cores, quota);
}
