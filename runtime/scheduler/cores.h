/* The processor quota of a control group, in either version of that interface. */
#pragma once

/* In cores, rounded up; UINT_MAX for none. `membership_file` is like /proc/self/cgroup, and `mount` is where
 * the hierarchies are. */
unsigned cgroup_core_quota(const char *membership_file, const char *mount);
