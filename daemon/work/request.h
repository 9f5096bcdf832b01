/* What a scheduler and its worker say to each other, one packet at a time. */
#pragma once

#include "daemon/plan/job.h"

/* A job as its worker sees it. Its parts lie in packet, and a string may be NULL. */
typedef struct {
    GVariant *packet;
    const char *id, *key, *basis, *source, *xmp;
    GVariant *inputs;  /* a(ayxxx): every file that it rests on, with its stamp */
    GVariant *options; /* of the operation */
    GVariant *outputs; /* a(aya{sv}): paths relative to out/, with their options */
    gboolean redo;
    gint64 patient_before; /* in a file that is older, any zeros at the end are meant */
    gint64 changed;        /* the latest change to any input */
    int setbacks, threads;

    gboolean shared;                /* with the other frames of a shoot, of which these tell */
    const char *fit_on, *fit_frame; /* as in Recipe */
    GVariant *candidates;           /* aay: paths, in the order of selection_compare() */
    int frame_count;
    gboolean arriving; /* more frames are being copied in */

    const char *out; /* these are as in Studio and Policy */
    gint64 skew;
    int keep_days;
    gboolean bare, replace;
} Request;

gboolean request_send(Fd socket, Job *job, const Studio *studio, int threads);
/* NULL once the scheduler has hung up. */
Request *request_receive(Fd socket);
void request_free(Request *request);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Request, request_free)

/* Whether path is its source or a candidate. Anyone may have written a path that was stored. */
gboolean request_has_candidate(const Request *request, const char *path);
/* FAULT_CHANGED unless every input still has the stamp that was planned with. */
gboolean request_check_inputs(const Request *request, GError **error);

/* A reply is one of these, or a Fault with its message. */
typedef enum {
    REPLY_RENDERED = -1,
    REPLY_UNCHANGED = -2, /* the record already had the answer */
    /* The job goes on after these two. */
    REPLY_READING = -3,  /* the file that would be to blame for a crash; "" for the job's own */
    REPLY_QUEUEING = -4, /* behind another worker, so that the time limit is not to count */
} Reply;

constexpr int WORKER_SOCKET = STDIN_FILENO;

/* As studio_claim(), but the wait does not count towards the time limit. */
Fd request_wait_for_claim(const Studio *studio, const char *name, GError **error);

void reply_send(int code, const char *text);
/* Returns the text, or NULL if the worker has gone. */
char *reply_receive(Fd socket, int *code);
