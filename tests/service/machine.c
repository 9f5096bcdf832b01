/* What bhl learns of its machine: the CPUs that it may use, and the mounts above a hot folder. */
#include "daemon/base/files.h"
#include "daemon/schedule/cpus.h"
#include "daemon/schedule/mounts.h"
#include "tests/suite.h"

#include <sched.h>

static char *scratch;

static void make_scratch(void)
{
    scratch = g_dir_make_tmp(NULL, NULL);
}

static void remove_scratch(void)
{
    folder_remove_tree(scratch);
    g_free(scratch);
}

static void put(const char *name, const char *text)
{
    g_autofree char *path = g_build_filename(scratch, name, NULL);
    g_autofree char *folder = g_path_get_dirname(path);

    ck_assert(!g_mkdir_with_parents(folder, 0700) && g_file_set_contents(path, text, -1, NULL));
}

START_TEST(affinity_limits_the_cpus)
{
    cpu_set_t before, one;

    ck_assert(!sched_getaffinity(0, sizeof before, &before));
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    ck_assert(!sched_setaffinity(0, sizeof one, &one));
    ck_assert_int_eq(cpus_usable(), 1);
    ck_assert(!sched_setaffinity(0, sizeof before, &before));
}
END_TEST

START_TEST(the_least_quota_of_a_group_and_its_parents_counts)
{
    put("free/cpu.max", "max 100000\n");
    put("slice/cpu.max", "250000 100000\n");
    put("slice/large/cpu.max", "800000 100000\n");
    put("slice/a:b/cpu.max", "5000 100000\n");
    ck_assert_int_eq(cpus_in_quota("0::/free\n", scratch), G_MAXINT);
    ck_assert_int_eq(cpus_in_quota("0::/slice/large\n", scratch), 3);
    ck_assert_int_eq(cpus_in_quota("0::/slice/a:b\n", scratch), 1);
    ck_assert_int_eq(cpus_in_quota("", scratch), G_MAXINT);

    /* A container sees its own group as the root. */
    put("cpu.max", "200000 100000\n");
    ck_assert_int_eq(cpus_in_quota("0::/\n", scratch), 2);
}
END_TEST

START_TEST(quotas_of_cgroup_version_1_count)
{
    const char *membership = "5:memory:/other\n3:cpu,cpuacct:/docker/1\n0::/\n";

    put("cpu,cpuacct/cpu.cfs_period_us", "50000\n");
    put("cpu,cpuacct/cpu.cfs_quota_us", "-1\n");
    ck_assert_int_eq(cpus_in_quota(membership, scratch), G_MAXINT);
    put("cpu,cpuacct/cpu.cfs_quota_us", "200000\n");
    ck_assert_int_eq(cpus_in_quota(membership, scratch), 4);
}
END_TEST

#define DISK "/dev/vda / ext4 rw 0 0\n"

static const struct {
    const char *table, *cure;
} shares[] = {
    {DISK, NULL},
    {DISK "//nas/s /mnt/a\\040b cifs rw,cache=strict 0 0\n", "with the option nolease"},
    {"//nas/s /mnt smb3 rw 0 0\n" DISK, "with the option nolease"},
    {DISK "//nas/s /mnt cifs rw,nolease 0 0\n", NULL},
    {DISK "//nas/s /mnt cifs rw,username=nolease 0 0\n", "with the option nolease"},
    {DISK "//nas/s /mnt cifs rw,nolease,nobrl 0 0\n", "without nobrl"},
    {DISK "//nas/s /mnt/a cifs rw 0 0\n", NULL},
    {DISK "//nas/s /mnt cifs rw 0 0\n/dev/vdb /mnt/a\\040b ext4 rw 0 0\n", NULL},
    {DISK "systemd-1 /mnt autofs rw 0 0\n//nas/s /mnt cifs rw 0 0\n", "with the option nolease"},
    {DISK "nas:/s /mnt nfs4 rw,local_lock=none 0 0\n", NULL},
    {DISK "nas:/s /mnt nfs rw,local_lock=flock 0 0\n", NULL},
    {DISK "nas:/s /mnt nfs rw,local_lock=posix 0 0\n", "local_lock"},
    {DISK "nas:/s /mnt nfs rw,nolock,local_lock=all 0 0\n", "nolock"},
};

START_TEST(a_share_that_keeps_its_locks_is_given_its_cure)
{
    g_autofree char *table = g_build_filename(scratch, "mounts", NULL);

    put("mounts", shares[_i].table);
    const char *cure = mounts_cure_for_locks(table, "/mnt/a b/studio");
    ck_assert_msg(shares[_i].cure ? cure && strstr(cure, shares[_i].cure) : !cure, "the cure is %s",
                  cure ? cure : "none");
}
END_TEST

static char *above_studio(const char *text)
{
    g_autofree char *table = g_build_filename(scratch, "mounts", NULL);

    put("mounts", text);
    return mounts_above(table, "/srv/studio");
}

START_TEST(only_mounts_above_the_folder_make_a_change)
{
    g_autofree char *first = above_studio(DISK "nas:/s /srv/studio nfs rsize=1 0 0\n");
    g_autofree char *same =
        above_studio(DISK "nas:/s /srv/studio nfs rsize=2 0 0\n/dev/sdb /srv/stud vfat rw 0 0\n");
    g_autofree char *renamed = above_studio(DISK "nas:/s /srv/studio.old nfs rsize=1 0 0\n");

    ck_assert_str_eq(first, same);
    ck_assert_str_ne(first, renamed);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, make_scratch, remove_scratch);
    tcase_add_test(tests, affinity_limits_the_cpus);
    tcase_add_test(tests, the_least_quota_of_a_group_and_its_parents_counts);
    tcase_add_test(tests, quotas_of_cgroup_version_1_count);
    tcase_add_loop_test(tests, a_share_that_keeps_its_locks_is_given_its_cure, 0,
                        G_N_ELEMENTS(shares));
    tcase_add_test(tests, only_mounts_above_the_folder_make_a_change);
}
