/* How a picture's pixels stand for colours, and their translation to and from the triples that the
 * core works on. */
#pragma once

#include "core/colour/space.h"

#include "vips-op/common/meaning.h"

typedef enum {
    BHL_KIND_RGB,
    BHL_KIND_GREY,     /* its triples repeat the one value */
    BHL_KIND_LABS,     /* libvips's signed Lab */
    BHL_KIND_PROFILED, /* CMYK, or RGB with tables: through Little-CMS to 16-bit Lab */
} BhlKind;

typedef struct {
    BhlKind kind;
    VipsBandFormat format;
    int colour_bands, bands;
    int alpha_band;            /* 0 if there is none */
    float white;               /* the value of white in a float picture */
    GBytes *profile;           /* NULL unless it is in use */
    const char *working_space; /* its name, where it replaces a profile for input only */

    BhlSpace space; /* of the triples */
    BhlDepth depth;

    BhlSpace *grey_space;    /* of the pixels, where a grey picture is read as sRGB */
    void *to_lab, *from_lab; /* Little-CMS's, with 16 bits on both sides */
} BhlEncoding;

/* image must be uncoded, and 8-bit, 16-bit, float or LabS. */
BhlEncoding *bhl_encoding_new(VipsImage *image, gboolean use_profile, GError **error);
/* Encodings are shared by reference count. */
BhlEncoding *bhl_encoding_ref(BhlEncoding *encoding);
void bhl_encoding_unref(BhlEncoding *encoding);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(BhlEncoding, bhl_encoding_unref)

/* The encoding in which a result is written. With colour, a grey picture is from now on read as
 * sRGB, and gets an RGB result. A picture whose profile is for input only gets a working space. */
BhlEncoding *bhl_encoding_for_result(BhlEncoding *encoding, gboolean colour, GError **error);

/* Whether the pixels are the triples. */
gboolean bhl_encoding_is_direct(const BhlEncoding *encoding);
void bhl_encoding_read(const BhlEncoding *encoding, const VipsPel *pixels, void *triples, int n);
/* Writes the colour bands, and leaves the others alone. */
void bhl_encoding_write(const BhlEncoding *encoding, const void *triples, VipsPel *pixels, int n);
/* From CMYK pixels to CMYK pixels; it too leaves the other bands of out alone. */
void bhl_encoding_map_inks(const BhlEncoding *encoding, const BhlInkTable *table,
                           const BhlTable *separation, const VipsPel *pixels, VipsPel *out, int n);
/* Alpha, on any scale; 1 where there is none. */
float bhl_encoding_opacity(const BhlEncoding *encoding, const VipsPel *pixel);

static inline gsize bhl_encoding_pixel_bytes(const BhlEncoding *encoding)
{
    return encoding->bands * vips_format_sizeof_unsafe(encoding->format);
}
