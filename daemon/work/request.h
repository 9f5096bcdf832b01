/* What a scheduler and its worker say to each other, one packet at a time. */
#pragma once

#include "daemon/plan/job.h"

/* A job as its worker sees it. The strings lie in packet. */
typedef struct {
    GVariant *packet;
    const char *id, *key, *basis, *source;
    GVariant *inputs;               /* a(ayxxx): every file that it rests on, with its stamp */
    GVariant *options;              /* of the operation */
    GVariant *outputs;              /* a(aya{sv}): paths relative to out/, with their options */
    const char *fit_on, *fit_frame; /* as in Recipe, but "" for NULL */
    const char **pool;
    gboolean shared, redo;
    gint64 patient_before; /* in a file that is older, any zeros at the end are meant */
    gint64 changed, skew;
    int keep_days, threads;
} Request;

gboolean request_send(Fd socket, Job *job, const Studio *studio, int threads);
/* NULL once the scheduler has hung up. */
Request *request_receive(Fd socket);
void request_free(Request *request);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Request, request_free)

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

enum {
    WORKER_SOCKET = STDIN_FILENO
};

void reply_send(int code, const char *text);
/* Returns the text, or NULL if the worker has gone. */
char *reply_receive(Fd socket, int *code);
