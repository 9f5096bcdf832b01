#include "daemon/schedule/cpus.h"

#include <glib.h>
#include <math.h>
#include <sched.h>

/* The number that is the given word of a file, or 0. No quota is written "max" or "-1". */
static double read_number(const char *folder, const char *name, guint word)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autofree char *text = NULL;
    g_auto(GStrv) words =
        g_file_get_contents(path, &text, NULL, NULL) ? g_strsplit(text, " ", 0) : NULL;

    return words && word < g_strv_length(words) ? g_ascii_strtod(words[word], NULL) : 0;
}

static int quota_of_group(const char *folder, gboolean version_2)
{
    const double quota = read_number(folder, version_2 ? "cpu.max" : "cpu.cfs_quota_us", 0);
    const double period =
        version_2 ? read_number(folder, "cpu.max", 1) : read_number(folder, "cpu.cfs_period_us", 0);

    return quota > 0 && period > 0 ? (int)MIN(ceil(quota / period), G_MAXINT) : G_MAXINT;
}

/* Each line is "number:controllers:group". Version 2 names no controllers. */
static int quota_of_line(const char *line, const char *mount)
{
    g_auto(GStrv) fields = g_strsplit(line, ":", 3);
    int least = G_MAXINT;

    if (g_strv_length(fields) < 3)
        return least;
    for (char *end = strchr(fields[2], '\0'); end; end = strrchr(fields[2], '/')) {
        *end = '\0';
        g_autofree char *folder = g_build_filename(mount, fields[1], fields[2], NULL);
        const int quota = quota_of_group(folder, !*fields[1]);
        least = MIN(least, quota);
    }
    return least;
}

int cpus_in_quota(const char *membership, const char *mount)
{
    g_auto(GStrv) lines = g_strsplit(membership, "\n", 0);
    int least = G_MAXINT;

    for (char **line = lines; *line; line++) {
        const int quota = quota_of_line(*line, mount);
        least = MIN(least, quota);
    }
    return least;
}

int cpus_usable(void)
{
    g_autofree char *membership = NULL;
    cpu_set_t set;
    /* The GLib of Debian 12 counts every CPU of the machine, whatever the affinity. */
    const int allowed =
        sched_getaffinity(0, sizeof set, &set) ? (int)g_get_num_processors() : CPU_COUNT(&set);
    const int quota = g_file_get_contents("/proc/self/cgroup", &membership, NULL, NULL)
                          ? cpus_in_quota(membership, "/sys/fs/cgroup")
                          : G_MAXINT;

    return MIN(allowed, quota);
}
