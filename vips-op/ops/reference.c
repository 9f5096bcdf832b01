#include "vips-op/ops/reference.h"

#include "vips-op/common/failure.h"
#include "vips-op/cube/cube.h"
#include "vips-op/read/mask.h"
#include "vips-op/read/picture.h"
#include "vips-op/read/spool.h"

#define KEPT_KEY "bhl-kept"

typedef struct {
    GRecMutex lock;
    guint serial;      /* unique to the image and to what has been drawn on it */
    VipsImage *pixels; /* NULL for an image that is in memory itself */
    gboolean classified, is_look;
    BhlSamples *whole, *masked;
    guint mask_serial;      /* of the mask of masked, */
    BhlRectangle rectangle; /* or else its rectangle */
} Kept;

static void forget([[maybe_unused]] VipsImage *image, gpointer data)
{
    static gint serials;
    Kept *kept = data;

    kept->serial = g_atomic_int_add(&serials, 1) + 1;
    kept->classified = FALSE;
    g_clear_object(&kept->pixels);
    g_clear_pointer(&kept->whole, bhl_samples_unref);
    g_clear_pointer(&kept->masked, bhl_samples_unref);
}

static void kept_free(gpointer kept)
{
    forget(NULL, kept);
    g_rec_mutex_clear(&((Kept *)kept)->lock);
    g_free(kept);
}

static Kept *kept_of(VipsImage *image)
{
    Kept *kept = g_new0(Kept, 1);

    g_rec_mutex_init(&kept->lock);
    forget(NULL, kept);
    if (g_object_replace_data(G_OBJECT(image), KEPT_KEY, NULL, kept, kept_free, NULL))
        g_signal_connect(image, "invalidate", G_CALLBACK(forget), kept);
    else
        kept_free(kept);
    return g_object_get_data(G_OBJECT(image), KEPT_KEY);
}

#define TAKE_TURN(kept)                                                                            \
    [[maybe_unused]] g_autoptr(GRecMutexLocker) turn = g_rec_mutex_locker_new(&(kept)->lock)

VipsImage *bhl_reference_pixels(VipsImage *image, GError **error)
{
    Kept *kept = kept_of(image);
    TAKE_TURN(kept);
    VipsImage *copy = NULL;

    if (kept->pixels)
        return g_object_ref(kept->pixels);
    if (bhl_spool(image, NULL, NULL, &copy, error) && copy != image)
        kept->pixels = g_object_ref(copy);
    return copy;
}

gboolean bhl_reference_classify(VipsImage *image, gboolean *is_look, GError **error)
{
    Kept *kept = kept_of(image);
    TAKE_TURN(kept);

    if (!kept->classified && bhl_cube_may_be(image)) {
        g_autoptr(VipsImage) pixels = bhl_reference_pixels(image, error);
        if (!pixels || !bhl_cube_recognise(pixels, &kept->is_look, error))
            return FALSE;
        kept->classified = TRUE;
    }
    *is_look = kept->classified && kept->is_look;
    return TRUE;
}

/* Notes the mask, and forgets samples that were taken through another. */
static void change_mask(Kept *kept, VipsImage *mask)
{
    const BhlRectangle *given = bhl_rectangle_of(mask);
    const BhlRectangle rectangle = given ? *given : (BhlRectangle){};
    const guint serial = given ? 0 : kept_of(mask)->serial;
    gboolean same = serial == kept->mask_serial;

    for (int i = 0; i < 4; i++)
        same = same && rectangle.pixels[i] == kept->rectangle.pixels[i] &&
               rectangle.share[i] == kept->rectangle.share[i];
    if (!same)
        g_clear_pointer(&kept->masked, bhl_samples_unref);
    kept->mask_serial = serial;
    kept->rectangle = rectangle;
}

BhlSamples *bhl_reference_samples(const char *name, VipsImage *image, VipsImage *mask,
                                  GError **error)
{
    Kept *kept = kept_of(image);
    TAKE_TURN(kept);
    BhlSamples **samples = mask ? &kept->masked : &kept->whole;

    if (mask)
        change_mask(kept, mask);
    if (*samples)
        return bhl_samples_ref(*samples);

    g_autoptr(VipsImage) selection = mask ? bhl_mask_read(mask, image, error) : NULL;
    if (mask && !selection) {
        g_prefix_error(error, "%s-mask: ", name);
        return NULL;
    }
    g_autoptr(BhlPicture) picture = bhl_picture_open(kept->pixels ? kept->pixels : image, error);
    if (!picture || !bhl_picture_read(picture, FALSE, selection, samples, error)) {
        bhl_blame(name, error);
        return NULL;
    }
    return bhl_samples_ref(*samples);
}
