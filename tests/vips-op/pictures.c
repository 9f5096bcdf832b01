/* The pictures and measures of pictures.h. */
#include "tests/vips-op/pictures.h"

#include <lcms2.h>
#include <math.h>

static VipsImage *blank(int width, int height, int bands)
{
    VipsImage *image = owned(vips_image_new_memory());

    vips_image_init_fields(image, width, height, bands, VIPS_FORMAT_UCHAR, VIPS_CODING_NONE,
                           bands == 1 ? VIPS_INTERPRETATION_B_W : VIPS_INTERPRETATION_sRGB, 1, 1);
    ck_assert_int_eq(vips_image_write_prepare(image), 0);
    return image;
}

VipsImage *scene(int width, int height, guint32 seed)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    VipsImage *image = blank(width, height, 3);
    double level[3], across[4], down[4];

    for (int k = 0; k < 4; k++) {
        across[k] = g_rand_double_range(random, 3, 12) / width;
        down[k] = g_rand_double_range(random, -12, 12) / height;
        level[k % 3] = g_rand_double_range(random, 105, 150);
    }
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++) {
            const double light = 60 * sin(across[3] * x + down[3] * y);
            for (int k = 0; k < 3; k++)
                VIPS_IMAGE_ADDR(image, x, y)
            [k] = level[k] + light + 25 * sin(across[k] * x + down[k] * y + k) +
                  g_rand_double_range(random, -3, 3);
        }
    return image;
}

VipsImage *flat(int width, int height, int red, int green, int blue)
{
    VipsImage *image = blank(width, height, 3);

    for (int i = 0; i < width * height; i++)
        memcpy(image->data + 3 * i, (guint8[]){red, green, blue}, 3);
    return image;
}

VipsImage *noise(int width, int height, guint32 seed)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    VipsImage *image = blank(width, height, 1);

    for (int i = 0; i < width * height; i++)
        image->data[i] = g_rand_int_range(random, 1, 256);
    return image;
}

VipsImage *cube_from_text(const char *text)
{
    ck_assert(g_file_set_contents(scratch("text.cube"), text, -1, NULL));
    return load(scratch("text.cube"));
}

VipsImage *warm_look(void)
{
    g_autoptr(GString) text = g_string_new("LUT_3D_SIZE 17\n");

    for (int i = 0; i < 17 * 17 * 17; i++) {
        const double r = i % 17 / 16.0, g = (i / 17) % 17 / 16.0, b = (i / 289) % 17 / 16.0;
        g_string_append_printf(text, "%f %f %f\n", 0.05 + 0.8 * r + 0.1 * g,
                               0.03 + 0.6 * g + 0.2 * g * g + 0.05 * b,
                               0.02 + 0.6 * b + 0.1 * r * b);
    }
    return cube_from_text(text->str);
}

VipsImage *identity_look(void)
{
    return cube_from_text(
        "LUT_3D_SIZE 2\n0 0 0\n1 0 0\n0 1 0\n1 1 0\n0 0 1\n1 0 1\n0 1 1\n1 1 1\n");
}

static cmsHPROFILE new_profile(const char *name)
{
    const cmsCIExyY d65 = {0.3127, 0.3290, 1};
    const cmsCIExyYTRIPLE adobe = {{0.64, 0.33, 1}, {0.21, 0.71, 1}, {0.15, 0.06, 1}};
    const cmsCIExyYTRIPLE pro = {{0.7347, 0.2653, 1}, {0.1596, 0.8404, 1}, {0.0366, 0.0001, 1}};
    const gboolean is_adobe = g_str_equal(name, "adobe");
    cmsToneCurve *curve = cmsBuildGamma(NULL, is_adobe                      ? 2.2
                                              : g_str_equal(name, "linear") ? 1
                                                                            : 1.8);
    cmsHPROFILE profile =
        g_str_equal(name, "grey")
            ? cmsCreateGrayProfile(cmsD50_xyY(), curve)
            : cmsCreateRGBProfile(is_adobe ? &d65 : cmsD50_xyY(), is_adobe ? &adobe : &pro,
                                  (cmsToneCurve *[]){curve, curve, curve});

    cmsFreeToneCurve(curve);
    return profile;
}

VipsImage *to_profile(VipsImage *image, const char *name, int depth)
{
    VipsImage *out = NULL;

    if (g_strv_contains((const char *[]){"prophoto", "adobe", "linear", "grey", NULL}, name)) {
        cmsHPROFILE profile = new_profile(name);
        name = scratch(name);
        cmsSaveProfileToFile(profile, name);
        cmsCloseProfile(profile);
    }
    vips_icc_transform(image, &out, name, "input_profile", "srgb", "depth", depth, "intent",
                       VIPS_INTENT_RELATIVE, "black_point_compensation", TRUE, NULL);
    return in_memory(owned(out));
}

static VipsImage *to_lab(VipsImage *image)
{
    const gboolean tagged = vips_image_get_typeof(image, VIPS_META_ICC_NAME);

    if (image->Type == VIPS_INTERPRETATION_LABS || image->Type == VIPS_INTERPRETATION_LABQ)
        return op("colourspace in space=lab", image);
    return op(tagged ? "icc_import in intent=relative black_point_compensation=true embedded=true"
                     : "icc_import in intent=relative input_profile=srgb",
              image);
}

/* libvips's own dE00 fails four of Sharma's 34 test pairs. */
double mean_delta_e(VipsImage *a, VipsImage *b)
{
    VipsImage *left = in_memory(op("cast in format=double", to_lab(a)));
    VipsImage *right = in_memory(op("cast in format=double", to_lab(b)));
    double sum = 0;

    ck_assert(a->Xsize == b->Xsize && a->Ysize == b->Ysize);
    for (int y = 0; y < a->Ysize; y++)
        for (int x = 0; x < a->Xsize; x++)
            sum += cmsCIE2000DeltaE((cmsCIELab *)VIPS_IMAGE_ADDR(left, x, y),
                                    (cmsCIELab *)VIPS_IMAGE_ADDR(right, x, y), 1, 1, 1);
    return sum / (double)VIPS_IMAGE_N_PELS(a);
}

static VipsImage *difference(VipsImage *a, VipsImage *b)
{
    ck_assert_int_eq(a->Xsize, b->Xsize);
    ck_assert_int_eq(a->Ysize, b->Ysize);
    return op("abs in", op("subtract left right", a, b));
}

double worst_difference(VipsImage *a, VipsImage *b)
{
    double worst = NAN;

    ck_assert_msg(!vips_max(difference(a, b), &worst, NULL), "%s", vips_error_buffer());
    return worst;
}

double mean_difference(VipsImage *a, VipsImage *b)
{
    return average(difference(a, b));
}

double average(VipsImage *image)
{
    double mean = NAN;

    ck_assert_msg(!vips_avg(image, &mean, NULL), "%s", vips_error_buffer());
    return mean;
}

double deviation(VipsImage *image)
{
    double spread = NAN;

    ck_assert_msg(!vips_deviate(image, &spread, NULL), "%s", vips_error_buffer());
    return spread;
}

double value_at(VipsImage *image, int x, int y, int band)
{
    g_autofree double *values = NULL;
    int n = 0;

    ck_assert_int_eq(vips_getpoint(image, &values, &n, x, y, NULL), 0);
    ck_assert_int_lt(band, n);
    return values[band];
}

gboolean same_bytes(VipsImage *a, VipsImage *b)
{
    size_t size_a = 0, size_b = 0;
    g_autofree void *bytes_a = vips_image_write_to_memory(a, &size_a);
    g_autofree void *bytes_b = vips_image_write_to_memory(b, &size_b);

    ck_assert_msg(bytes_a && bytes_b, "%s", vips_error_buffer());
    return bytes_a && bytes_b && a->Xsize == b->Xsize && size_a == size_b &&
           !memcmp(bytes_a, bytes_b, size_a);
}

gboolean same_blob(VipsImage *a, VipsImage *b, const char *field)
{
    const void *data_a = NULL, *data_b = NULL;
    size_t size_a = 0, size_b = 0;

    return !vips_image_get_blob(a, field, &data_a, &size_a) &&
           !vips_image_get_blob(b, field, &data_b, &size_b) && size_a == size_b &&
           !memcmp(data_a, data_b, size_a);
}
