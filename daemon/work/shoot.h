/* What the frames of a shoot share: an intent, and for most intents a look. Both are stored, so
 * that late frames get the same. docs/hot-folders.md explains how they are decided. */
#pragma once

#include "daemon/work/request.h"

typedef struct {
    GVariant *options; /* with which a frame of the shoot is rendered */
    char *intent;
    double confidence;
    char *look;                           /* its path, or NULL where each frame is fitted */
    char *decision, *selection, *edition; /* as in Record */
    double fit_ms;
} Shoot;

void shoot_clear(Shoot *shoot);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Shoot, shoot_clear)

gboolean shoot_join(const Studio *studio, const Request *request, Shoot *shoot, GError **error);
