/* What the frames of a shoot share: an intent that is settled once, and a look fitted once. Both
 * are stored, so that late frames get the same. */
#pragma once

#include "daemon/work/request.h"

typedef struct {
    char *intent;
    double confidence;
    char *look; /* its path, or NULL where each frame is fitted */
    double fit_ms;
} Shoot;

void shoot_clear(Shoot *shoot);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Shoot, shoot_clear)

/* Returns the options with which a frame of the shoot is rendered. */
GVariant *shoot_join(const Studio *studio, const Request *request, Shoot *shoot, GError **error);
