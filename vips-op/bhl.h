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

/* Registers the operations and the .cube loader and saver. The functions below call it themselves;
 * call it after VIPS_INIT() to reach them by name where the module is not installed. */
void vips_bhl_init(void);

int vips_bhl_transfer(VipsImage *source, VipsImage *example, VipsImage **out,
                      ...) G_GNUC_NULL_TERMINATED;
int vips_bhl_fit(VipsImage *source, VipsImage *example, VipsImage **look,
                 ...) G_GNUC_NULL_TERMINATED;
int vips_bhl_apply(VipsImage *in, VipsImage *look, VipsImage **out, ...) G_GNUC_NULL_TERMINATED;
int vips_bhl_compare(VipsImage *source, VipsImage *example, VipsImage *result,
                     ...) G_GNUC_NULL_TERMINATED;
int vips_edm_transfer(VipsImage *source, VipsImage *example, VipsImage **out,
                      ...) G_GNUC_NULL_TERMINATED;
int vips_edm_stylize(VipsImage *content, VipsImage *style, VipsImage **out,
                     ...) G_GNUC_NULL_TERMINATED;

G_END_DECLS

#endif
