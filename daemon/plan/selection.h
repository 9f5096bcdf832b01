/* The frames from which a shoot is decided. docs/records.md describes the stored form. */
#pragma once

#include "daemon/base/studio.h"
#include "vips-op/bhl.h"

/* Even if each review redid every frame, a shoot of n frames that come in order would have
 * n * GROWTH / (GROWTH - 1) = 5 n jobs redone. */
constexpr double SELECTION_GROWTH = 1.25;

/* Each costs a decode before the first output appears. The mean of 12 has under a third of the
 * scatter of one frame. */
constexpr int SELECTION_SIZE = 12;
/* With reserves for frames that do not decode. */
constexpr int SELECTION_CANDIDATES = 2 * SELECTION_SIZE;
/* So that they outnumber one odd frame that was not noticed. */
constexpr int SELECTION_LEAST_SOUND = 4;

typedef struct {
    char *path; /* relative to the hot folder, unless it lies outside */
    char *hash;
    VipsBhlVerdict verdict;
} Frame;

typedef struct {
    char *name; /* of its file */
    GArray *frames;
    char *edition;   /* digest of the frames that are used */
    guint count;     /* the most frames that the shoot has had at a review */
    gint64 time;     /* of the last review */
    GPtrArray *seen; /* the hashes of the frames that any review has looked at */
    char *stored;    /* the text that is in the file, or NULL if there is none */
} Selection;

/* Candidates are a random sample that depends only on the frames' names. It is drawn from those up
 * to the last name that this returns, which moves on only when the shoot has grown by
 * SELECTION_GROWTH. Cameras number their frames, so most new frames change nothing.
 * names is sorted in place; if it is empty, the result is NULL. */
char *selection_last_name(GPtrArray *names);
/* Orders two pointers to names as a camera numbers them: IMG_2 before IMG_10. */
int selection_compare_naturally(gconstpointer a, gconstpointer b);
/* Puts the better candidate first. */
int selection_compare(const char *name, const char *other, const char *last_name);

/* The folder for the small copies of a selection's frames; with NULL, the one that holds all. */
char *selection_samples_folder(const Studio *studio, const char *name);

/* One that has not been stored has no frames. One that cannot be read is a failure. */
Selection *selection_load(const Studio *studio, const char *name, GError **error);
gboolean selection_save(Selection *selection, const Studio *studio, const char *shoot,
                        GError **error);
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
/* Whether its frames may have been delivered, so that only much growth has it reviewed. */
gboolean selection_is_closed(const Selection *selection, const Studio *studio);
