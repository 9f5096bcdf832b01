/* Reads the frames from which a shoot is decided, and reviews which frames those are. */
#pragma once

#include "daemon/image/series.h"
#include "daemon/plan/selection.h"
#include "daemon/work/request.h"

/* Whether the request brings frames that the selection should take into account. */
gboolean frames_review_is_due(const Studio *studio, const Request *request,
                              const Selection *selection);
/* Samples the candidates that no other worker has taken on, so that a review finds them ready. */
void frames_prepare(const Studio *studio, const Request *request, const Selection *selection);
/* Sets *changed if the selection needs saving. The caller holds the shoot's claim. */
gboolean frames_review(const Studio *studio, const Request *request, Selection *selection,
                       gboolean *changed, GError **error);

/* The engine's small copy of a frame, for the request's options. It is stored, and so outlasts the
 * frame. FAULT_MISSING tells that both have gone. */
VipsImage *frame_sample(const Studio *studio, const Request *request, const Selection *selection,
                        const Frame *frame, GError **error);
