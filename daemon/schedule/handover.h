/* Runs the program of --on-done, once each time that a shoot has become complete. */
#pragma once

#include "daemon/plan/survey.h"

typedef struct Handover Handover;

Handover *handover_new(const Survey *survey);
/* A program that is still running is left to finish, and will be run again. */
void handover_free(Handover *handover);

/* Unless the program is running, starts it for a complete shoot in which nothing has changed for
 * quiet seconds. Tells whether it is running. */
gboolean handover_update(Handover *handover, double quiet);
/* Whether the last attempt for any shoot has failed. */
gboolean handover_has_failed(const Handover *handover);
