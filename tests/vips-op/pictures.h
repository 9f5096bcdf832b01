/* Pictures for tests, and a short way to run libvips on them. Every image that these functions
 * return lives until the test ends. */
#pragma once

#include "tests/suite.h"
#include "vips-op/bhl.h"
#include "vips-op/common/libvips.h"

/* Starts libvips for each test, and afterwards frees its images and files. */
void add_picture_fixture(TCase *tests);
VipsImage *owned(VipsImage *image);
/* A name in a folder of the test's own; it may end with libvips's [options]. */
const char *scratch(const char *name);

/* Runs an operation such as "bhl_apply in look strength=0.5", and returns its image. Each word
 * without a value takes the next of the images that follow. op() fails the test on an error, and
 * refusal() on success; the second returns the message. */
VipsImage *op(const char *call, ...);
const char *refusal(const char *call, ...);
#define assert_mentions(text, part)                                                                \
    do {                                                                                           \
        const char *said = (text);                                                                 \
        ck_assert_msg(strstr(said, part), "\"%s\" does not mention \"%s\"", said, part);           \
    } while (0)

/* 8-bit sRGB: soft patches of moderate colours with a little noise. */
VipsImage *scene(int width, int height, guint32 seed);
VipsImage *flat(int width, int height, int red, int green, int blue);
/* One band of uniform 8-bit noise. */
VipsImage *noise(int width, int height, guint32 seed);
/* A smooth sRGB look that warms and darkens, and one that does nothing. */
VipsImage *warm_look(void);
VipsImage *identity_look(void);
VipsImage *cube_from_text(const char *text);

VipsImage *join(VipsImage *a, VipsImage *b);
VipsImage *in_memory(VipsImage *image);
const char *save(VipsImage *image, const char *name);
VipsImage *load(const char *path);

/* Converts sRGB to "prophoto", "adobe", "linear", "grey" or a profile of libvips's own. */
VipsImage *to_profile(VipsImage *image, const char *name, int depth);
/* By Little-CMS, through each image's own profile. */
double mean_delta_e(VipsImage *a, VipsImage *b);
/* The largest or the mean absolute difference of values. */
double worst_difference(VipsImage *a, VipsImage *b);
double mean_difference(VipsImage *a, VipsImage *b);
double average(VipsImage *image);
double deviation(VipsImage *image);
double value_at(VipsImage *image, int x, int y, int band);
gboolean same_bytes(VipsImage *a, VipsImage *b);
gboolean same_blob(VipsImage *a, VipsImage *b, const char *field);
