/* How a hot folder stands, in counts and causes. */
#pragma once

#include "daemon/plan/survey.h"

typedef struct {
    const Job *job;
    JobState state; /* waiting or failed */
    const GError *cause;
} Trouble;

/* It points into the survey. */
typedef struct {
    const Studio *studio;
    guint done, to_do, waiting, failed;
    GArray *troubles;
    GPtrArray *doubtful; /* the done jobs that someone should look at */
    GPtrArray *latest;   /* the records of the last few jobs that were done, the last first */
    double rate;         /* jobs a minute, lately; 0 if unknown */
} Summary;

Summary summary_of(const Survey *survey);
Summary summary_of_jobs(const Studio *studio, const GPtrArray *jobs);
void summary_clear(Summary *summary);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Summary, summary_clear)

/* Negative if unknown. */
double summary_seconds_left(const Summary *summary);
/* The counts and the time left, on one line. */
char *summary_line(const Summary *summary);
/* A line for each cause, with the jobs that it holds up. */
GPtrArray *summary_causes(const Summary *summary);
/* activity says what bhl is doing. */
char *summary_text(const Summary *summary, const char *activity);
char *summary_json(const Summary *summary, const char *activity);

/* Printable lines: what was decided for the folder's shoots, and what a job's outputs could not
 * hold, each remark once. */
GPtrArray *summary_decisions(const Studio *studio, const Folder *folder);
GPtrArray *summary_remarks(const Record *record);

/* Tells the user of a command if the match is unsure. */
void summary_log_doubt(const char *name, const Record *record);

/* A cause as someone reads it who has only the share. */
char *summary_wording(const Studio *studio, const GError *cause);
