/* What is remembered of a job. docs/records.md describes the stored form. */
#pragma once

#include "daemon/base/json.h"
#include "daemon/base/studio.h"
#include "daemon/thumbnail/appearance.h"

typedef struct {
    char *path;       /* relative to out/ */
    char *hash;       /* of the file as we wrote it */
    char *source;     /* the hash of the source that it was made from */
    char *made;       /* digest of all that went into it; NULL once it is to be replaced */
    gboolean pending; /* about to be moved into place, if it has not been already */
    double width, height, bytes, render_ms;
    char *picture;       /* digest of the source's pixels, which new metadata leaves as it is */
    GStrv remarks;       /* what it could not hold, and the like; may be NULL */
    gboolean superseded; /* by the job in hand; not stored */
} Output;

typedef struct {
    GError *error; /* NULL where the last attempt did not fail */
    char *key;     /* of the job that failed */
    gint64 time;
    char *blocker, *blocker_stamp; /* the file in the way, relative to out/ */
} Failure;

typedef struct {
    double wait, analyse, fit, render, sync, total;
} Milliseconds;

typedef struct {
    char *key, *basis; /* those of the Job that was finished */
    double width, height, bytes;
    GArray *outputs;
    char *intent;
    double confidence;
    gboolean matched; /* to a match-to picture, before its look */
    Appearance appearance;
    /* The names of its shoot's files in .bhl/shoots/, and the edition of the selection. */
    char *decision, *selection, *edition;
    char *xmp;     /* the hash of its XMP sidecar, or ""; NULL from a release that read none */
    char *example; /* the name of its thumbnail */
    gint64 finished;
    Milliseconds ms;
    Failure failure;
    GError *problem; /* why the stored record is unknown, and so must not be replaced */
    char *stored;    /* the text that is in the file, or NULL if there is none */
    gboolean damaged;
} Record;

/* Whoever changes a record holds this claim. */
Fd record_claim(const Studio *studio, const char *id, GError **error);
/* A record that is absent or damaged is an empty one: its job is new, and owns no output. */
Record *record_load(const Studio *studio, const char *id);
/* Fails if the file is no longer as it was loaded or last saved. */
gboolean record_save(Record *record, const Studio *studio, const char *id, Durability durability,
                     GError **error);
/* For the process whose outputs are in place, and whose account is therefore the true one. */
gboolean record_overwrite(const Record *record, const Studio *studio, const char *id,
                          GError **error);
Record *record_new(void);
void record_free(Record *record);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Record, record_free)

/* Whether someone should look at the result. */
gboolean record_is_doubtful(const Record *record);
/* Frees what only a worker needs. Outputs stay only if they have remarks. */
void record_slim(Record *record);
void record_clear_failure(Record *record);
void record_set_failure(Record *record, const Studio *studio, const char *key, const GError *error);

void output_clear(gpointer output);
/* The parts that a record and the timings log have in common. */
void record_add_measures(const Record *record, JsonObject *object);
void output_add_measures(const Output *output, JsonObject *object);
