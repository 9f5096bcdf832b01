/* One hot folder: where its parts lie, how it is run, and the claims of those who work in it. */
#pragma once

#include "daemon/base/draft.h"

/* What the administrator chooses. Times are in seconds. */
typedef struct {
    double settle, poll, patience, time_limit;
    int workers, memory_limit, keep_days;
    GStrv allowed; /* folders outside the hot folder that sidecars may read from */
    char *on_done; /* the program that is told of each complete shoot, or NULL */
} Policy;

typedef struct {
    char *root, *in, *out, *state; /* absolute, and free of symbolic links */
    Policy policy;
    gint64 skew;      /* by which the file server's clock is ahead */
    gboolean bare;    /* out is a folder of the user's, which is to get nothing but pictures */
    gboolean replace; /* files in such a folder may be overwritten */
} Studio;

Studio *studio_new(const char *root, const Policy *policy);
/* Opens the hot folder at path; studio_find() looks in the folders above it too. */
Studio *studio_open(const char *path, const Policy *policy, GError **error);
Studio *studio_find(const char *path, const Policy *policy, GError **error);
void studio_free(Studio *studio);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Studio, studio_free)

/* Where the group may write to the root, it may to all that this process and its children make.
 * Otherwise one run by hand would lock the service out. */
void studio_share_with_group(const Studio *studio);

/* FALSE if it has gone, but not if the share merely fails to answer. */
gboolean studio_is_present(const Studio *studio);
/* The time by the clock that stamps the files, once studio_read_clock() has compared the two. */
gint64 studio_now(const Studio *studio);
void studio_read_clock(Studio *studio);

/* text, with the paths in it as someone sees them who has only the share. */
char *studio_shorten(const Studio *studio, const char *text);

#define CLAIM_OF_WATCH "watch"

/* Returns a descriptor that holds the named claim until it is closed or its process dies. */
Fd studio_claim(const Studio *studio, const char *name, gboolean wait, GError **error);
gboolean studio_is_claimed(const Studio *studio, const char *name);
/* Whether anyone holds a claim other than own, which may be -1. */
gboolean studio_is_in_use(const Studio *studio, Fd own);
/* FALSE if the folder has been replaced since the claim was made. */
gboolean studio_claim_stands(const Studio *studio, Fd claim);

typedef enum {
    WRITE_QUICK,   /* for what can be made again */
    WRITE_SYNCED,  /* a power cut leaves the old content or the new */
    WRITE_DURABLE, /* a power cut leaves the new content */
} Durability;

/* These make the folder that destination needs. */
Draft *studio_draft(const Studio *studio, const char *destination, GError **error);
gboolean studio_write(const Studio *studio, const char *destination, const void *data, gsize size,
                      Durability durability, GError **error);
/* For what is made from the picture at model, and is to be no more readable than that. */
Draft *studio_draft_like(const Studio *studio, const char *destination, const char *model,
                         GError **error);
gboolean studio_write_like(const Studio *studio, const char *destination, const void *data,
                           gsize size, const char *model, GError **error);
/* For stored state: writes text only if the file still holds old or, with NULL, is still absent.
 * So nothing is lost that was misread, or that a program without our claim has written since. */
gboolean studio_update(const Studio *studio, const char *destination, const char *old,
                       const char *text, Durability durability, GError **error);
void studio_sweep_drafts(const Studio *studio);

static inline double milliseconds_since(gint64 start)
{
    return (double)(g_get_monotonic_time() - start) / 1000;
}

static inline gint64 from_seconds(double seconds)
{
    return (gint64)(seconds * G_USEC_PER_SEC);
}
