/* Example-based colour transfer for libvips.
 *
 * Each function takes optional arguments as a NULL-terminated list of names and values, and
 * returns 0, or -1 with the cause in vips_error_buffer(). See vips-bhl(1) for the arguments. */
#ifndef VIPS_BHL_H
#define VIPS_BHL_H

#include <vips/vips.h>

G_BEGIN_DECLS

typedef enum {
    VIPS_BHL_INTENT_AUTO,
    VIPS_BHL_INTENT_LOOK,
    VIPS_BHL_INTENT_MATCH,
    VIPS_BHL_INTENT_HOLISTIC,
    VIPS_BHL_INTENT_PAPER,
    VIPS_BHL_INTENT_LIGHT,
    VIPS_BHL_INTENT_MOOD,
    VIPS_BHL_INTENT_LAST
} VipsBhlIntent;

GType vips_bhl_intent_get_type(void);
/* Whether each frame of a series needs a fit of its own, as opposed to one look for them all. */
gboolean vips_bhl_intent_is_by_frame(VipsBhlIntent intent);

/* What bhl_choose finds each frame of a series to be. */
typedef enum {
    VIPS_BHL_VERDICT_BELONGS,
    VIPS_BHL_VERDICT_BLANK,
    VIPS_BHL_VERDICT_STRANGER
} VipsBhlVerdict;

/* The most frames that bhl_fit and bhl_choose take, with the first. */
#define VIPS_BHL_MAX_SOURCES 100

/* For programs that make their own settings of the operations' arguments. */
typedef enum {
    VIPS_BHL_ARGUMENT_PICTURE = 1 << 0,
    VIPS_BHL_ARGUMENT_MASK = 1 << 1, /* an image, which may come from vips_bhl_rectangle() */
    VIPS_BHL_ARGUMENT_LOOK = 1 << 2,
    VIPS_BHL_ARGUMENT_PROFILE = 1 << 3,
    VIPS_BHL_ARGUMENT_TRIM = 1 << 4,
    VIPS_BHL_ARGUMENT_SHAPES_LOOK = 1 << 5, /* a series needs a new look when it changes */
    VIPS_BHL_ARGUMENT_BEARS_ON_INTENT = 1 << 6,
    VIPS_BHL_ARGUMENT_BY_FRAME = 1 << 7,   /* goes to bhl_apply with each frame of a series */
    VIPS_BHL_ARGUMENT_REUSABLE = 1 << 8,   /* an image that is read only once if it is kept */
    VIPS_BHL_ARGUMENT_NO_SETTING = 1 << 9, /* the program's to set, not its user's */
} VipsBhlArgumentFlags;

/* Of the argument of this name, in whichever operation has it; 0 if none has. */
VipsBhlArgumentFlags vips_bhl_argument_flags(const char *name);

/* Returns an image that serves as any mask, for text such as "10,20,300,200" or "5%,5%,20%,30%":
 * the left, top, width and height on the picture as it is displayed. NULL is an error. */
VipsImage *vips_bhl_rectangle(const char *text);
/* Whether text is meant as a rectangle, if perhaps a faulty one, and not as the name of a file. */
gboolean vips_bhl_is_rectangle(const char *text);

/* Whether bhl_transfer would apply this example as a look, and not fit to it. May read its pixels.
 */
gboolean vips_bhl_is_look(VipsImage *image);

/* Registers the operations and the loaders and savers of looks. The functions below call it
 * themselves; call it after VIPS_INIT() to reach them by name where the module is not installed. */
void vips_bhl_init(void);

int vips_bhl_transfer(VipsImage *source, VipsImage *example, VipsImage **out,
                      ...) G_GNUC_NULL_TERMINATED;
int vips_bhl_fit(VipsImage *source, VipsImage *example, VipsImage **look,
                 ...) G_GNUC_NULL_TERMINATED;
int vips_bhl_apply(VipsImage *in, VipsImage *look, VipsImage **out, ...) G_GNUC_NULL_TERMINATED;
int vips_bhl_sample(VipsImage *source, VipsImage **out, ...) G_GNUC_NULL_TERMINATED;
int vips_bhl_choose(VipsImage *source, VipsImage *example, ...) G_GNUC_NULL_TERMINATED;
int vips_bhl_compare(VipsImage *source, VipsImage *example, VipsImage *result,
                     ...) G_GNUC_NULL_TERMINATED;
int vips_edm_transfer(VipsImage *source, VipsImage *example, VipsImage **out,
                      ...) G_GNUC_NULL_TERMINATED;
int vips_edm_stylize(VipsImage *content, VipsImage *style, VipsImage **out,
                     ...) G_GNUC_NULL_TERMINATED;

G_END_DECLS

#endif
