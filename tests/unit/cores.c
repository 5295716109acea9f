/* Reading the processor quota of a control group, from hierarchies made for the test. */
#include "runtime/scheduler/cores.h"
#include "support/path.h"
#include "tests/support/files.h"

#include <criterion/criterion.h>
#include <limits.h>

TestSuite(cores, .init = enter_temporary_folder, .fini = leave_temporary_folder);

static void write_text(const char *path, const char *text)
{
    write_test_file(path, text, strlen(text));
}

Test(cores, the_least_quota_on_the_path_counts_and_is_rounded_up)
{
    cr_assert_eq(make_folders("mount/outer/inner"), 0);
    write_text("membership", "0::/outer/inner\n");
    write_text("mount/outer/inner/cpu.max", "max 100000\n");
    cr_assert_eq(cgroup_core_quota("membership", "mount"), UINT_MAX);
    write_text("mount/outer/cpu.max", "250000 100000\n");
    cr_assert_eq(cgroup_core_quota("membership", "mount"), 3);
    write_text("mount/outer/inner/cpu.max", "50000 100000\n");
    cr_assert_eq(cgroup_core_quota("membership", "mount"), 1);
}

Test(cores, version_1_in_a_container_that_sees_only_its_own_group)
{
    cr_assert_eq(make_folders("mount/cpu"), 0);
    write_text("membership", "3:cpuset:/other\n2:cpu,cpuacct:/docker/hidden\n");
    write_text("mount/cpu/cpu.cfs_period_us", "100000\n");
    write_text("mount/cpu/cpu.cfs_quota_us", "-1\n");
    cr_assert_eq(cgroup_core_quota("membership", "mount"), UINT_MAX);
    write_text("mount/cpu/cpu.cfs_quota_us", "400000\n");
    cr_assert_eq(cgroup_core_quota("membership", "mount"), 4);
    cr_assert_eq(cgroup_core_quota("missing", "mount"), UINT_MAX);
}
