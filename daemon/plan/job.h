/* One source with its recipe, and how far it has got. */
#pragma once

#include "daemon/plan/siblings.h"
#include "daemon/sidecar/recipe.h"

typedef enum {
    JOB_SETTLING, /* a part of it has only just changed */
    JOB_WAITING,  /* for a part that is missing or half copied, or for an error to pass */
    JOB_READY,
    JOB_DONE,
    JOB_FAILED,
    JOB_STATES
} JobState;

/* What this process knows of a job beyond its record. */
typedef struct {
    gint64 waiting_since; /* the change that began its present wait */
    gint64 held_until;
    GError *setback; /* the passing error that ended its last attempt */
    int setbacks;    /* in a row */
    int kills;       /* of its worker, by signals that we did not send */
    gboolean redo, tried;
} Progress;

typedef struct {
    char *id;      /* relative to in/: the source, or a sidecar that has a name of its own */
    char *sidecar; /* the job's own, if it has one */
    Input source;  /* its path is NULL if it cannot be found */
    Input xmp;     /* its XMP sidecar, if it has one */
    Recipe *recipe;
    gboolean skipped;  /* by the key skip or ignore */
    gboolean optional; /* nobody has asked for it, so a run does not fail while it waits */
    GError *problem;   /* found while planning */
    GError *collision; /* with another job's output */
    /* Digests: basis of the settings and the source's stamp, key of those and the stamps of the
     * named files. */
    char *basis, *key;
    gint64 changed; /* the latest change to any of its parts */
    Siblings *siblings;

    Record *record; /* NULL until job_record() */
    Progress progress;
} Job;

/* Takes over problem. */
Job *job_new(const char *id, const Input *source, const char *sidecar, Recipe *recipe,
             Siblings *siblings, GError *problem);
void job_set_xmp(Job *job, const Input *xmp);
Job *job_ref(Job *job);
void job_unref(Job *job);

/* Carries progress over from an earlier plan of the same job. */
void job_inherit(Job *job, Job *earlier, const Studio *studio);
const Record *job_record(Job *job, const Studio *studio);
/* Takes over record. With NULL, it will be read again when needed. */
void job_set_record(Job *job, Record *record);

typedef struct {
    JobState state;
    const GError *cause; /* of waiting or failure */
    gint64 until;        /* when time alone will change the state, or 0 */
} JobStatus;

JobStatus job_status(Job *job, const Studio *studio, gint64 now);
/* What planning found in its way, or NULL. */
const GError *job_problem(const Job *job);
/* The recorded failure of the job as it now is, or NULL. */
const GError *job_failure(Job *job, const Studio *studio);
/* Whether it is planned as part of a shoot; the example itself never is. */
gboolean job_is_shared(const Job *job);
/* Relative to out/. */
char *job_output(const Job *job, const Studio *studio, const Rendition *rendition);
/* The file by which bhl run knows it. */
char *job_path(const Job *job, const Studio *studio);
