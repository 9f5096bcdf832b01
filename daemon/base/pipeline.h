/* Steps of a libvips pipeline, with errors as GError. */
#pragma once

#include "daemon/base/fault.h"
#include "vips-op/common/libvips.h"

/* Starts libvips with our operations, and without the cache that would serve replaced files. */
void pipeline_start(void);

/* Takes the cause from libvips's error buffer. */
gboolean fail_vips(GError **error);

/* Builds an operation whose arguments have been set, and returns the output of that name. */
VipsImage *pipeline_build(VipsOperation *operation, const char *output, GError **error);

/* Replaces *image by what the named operation makes of it. Names and values of the operation's
 * other arguments follow, and then NULL. */
gboolean pipeline_step(VipsImage **image, GError **error, const char *nickname, const char *first,
                       ...);
/* Multiplies and rounds to format. */
gboolean pipeline_scale(VipsImage **image, double factor, VipsBandFormat format, GError **error);
/* Stacks pictures of one size as the pages of one. */
VipsImage *pipeline_join_pages(const GPtrArray *pages, GError **error);
/* Computes every pixel, from the top down. A failure is left in libvips's error buffer. */
gboolean pipeline_read_through(VipsImage *image);
/* Computes an ordinary picture into memory that the next call uses again. The operations would take
 * fresh pages each time, which the kernel has to clear. */
gboolean pipeline_can_hold(VipsImage *image);
gboolean pipeline_hold(VipsImage **image, GError **error);

/* A name under which libvips can open fd. It is never the user's, so it brings no [options]. */
char *pipeline_name_for(int fd);
/* Keeps fd open for as long as image, or anything made from it, lives. Takes it over. */
void pipeline_keep_open(VipsImage *image, int fd);
