/* How much of the machine this process may use. */
#pragma once

/* The CPUs that its affinity and its control group's quota leave it: at least 1. */
int cpus_usable(void);

/* The least CPU quota, rounded up to whole CPUs, of the control groups that membership lists in the
 * form of /proc/self/cgroup, and of those above them under mount. G_MAXINT if there is none. */
int cpus_in_quota(const char *membership, const char *mount);
