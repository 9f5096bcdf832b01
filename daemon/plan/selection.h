/* The frames from which a shoot is decided. docs/records.md describes the stored form. */
#pragma once

#include "daemon/base/studio.h"
#include "vips-op/bhl.h"

enum {
    /* Each costs a decode before the first output appears. The mean of 12 has under a third of the
     * scatter of one frame. */
    SELECTION_SIZE = 12,
    SELECTION_CANDIDATES = 2 * SELECTION_SIZE, /* with reserves for frames that do not decode */
    SELECTION_LEAST_SOUND = 4, /* so that they outnumber one odd frame that was not noticed */
};

typedef struct {
    char *path; /* relative to the hot folder, unless it lies outside */
    char *hash;
    VipsBhlVerdict verdict;
} Frame;

typedef struct {
    char *name; /* of its file */
    GArray *frames;
    char *edition;   /* digest of the frames that are used */
    guint count;     /* of all the shoot's frames, when it was last reviewed */
    GPtrArray *seen; /* the hashes of the frames that any review has looked at */
    char *stored;    /* the text that is in the file, or NULL if there is none */
} Selection;

/* Candidates are taken in the order of this hash of their names. That is a random sample of the
 * shoot which no order of arrival affects, and of which few members change as the shoot grows. */
guint64 selection_rank(const char *path);

/* The folder for the small copies of a selection's frames; with NULL, the one that holds all. */
char *selection_samples_folder(const Studio *studio, const char *name);

/* One that has not been stored has no frames. One that cannot be read is a failure. */
Selection *selection_load(const Studio *studio, const char *name, GError **error);
gboolean selection_save(Selection *selection, const Studio *studio, const char *shoot, GError **error);
void selection_free(Selection *selection);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Selection, selection_free)

/* An array of Frame that frees their parts. */
GArray *frames_new(void);
guint frames_count_sound(const GArray *frames);
/* The sound frames are used or, if there is none, all of them. */
gboolean frame_is_used(const GArray *frames, guint index);

/* Takes over frames, and sets the edition. */
void selection_set_frames(Selection *selection, GArray *frames);
/* Whether it is reviewed with each new frame. */
gboolean selection_is_provisional(const Selection *selection);
