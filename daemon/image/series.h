/* One decision for the frames of a series. samples holds from 1 to VIPS_BHL_MAX_SOURCES images from
 * series_sample(), and no result depends on their order. options are a job's; those that do not
 * apply are passed over. */
#pragma once

#include "daemon/image/operation.h"
#include "vips-op/bhl.h"

/* Decodes a frame, and returns a picture of half a megabyte, in memory, that stands for it. */
VipsImage *series_sample(const char *path, GVariant *options, GError **error);
/* Whether a sample is out of date once this option changes. */
gboolean series_shapes_sample(const char *name);
/* A sample as the bytes of a TIFF file, and back without loss. */
GBytes *series_sample_pack(VipsImage *sample);
VipsImage *series_sample_unpack(GBytes *bytes, GError **error);

/* Fits no look. Gives each sample a verdict, unless verdicts is NULL, and auto's intent for those
 * that belong, or for all if none does. */
gboolean series_judge(const GPtrArray *samples, GVariant *options, VipsBhlVerdict *verdicts,
                      Choice *choice, GError **error);
/* The same, with only whether each belongs. */
gboolean series_choose(const GPtrArray *samples, GVariant *options, gboolean *belongs,
                       Choice *choice, GError **error);

/* One look for all of the samples. It holds any strength and trims that options have. */
VipsImage *series_fit(const GPtrArray *samples, GVariant *options, Choice *choice, GError **error);

/* The largest, over the samples, of the mean CIEDE2000 difference between two looks' results. */
gboolean series_difference(const GPtrArray *samples, VipsImage *look_a, VipsImage *look_b,
                           double *worst, GError **error);
