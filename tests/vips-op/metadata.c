#include "tests/vips-op/pictures.h"

#define BLOB(text) text, sizeof(text) - 1
#define CAPTION "8BIM\x04\x04\0\0\0\0\0\x09\x1c\x02\x78\0\x04Miso\0"
#define XMP                                                                                        \
    "<x:xmpmeta xmlns:x='adobe:ns:meta/'><RDF "                                                    \
    "xmlns='http://www.w3.org/1999/02/22-rdf-syntax-ns#'>"                                         \
    "<Description xmlns:g='http://ns.adobe.com/hdr-gain-map/1.0/' g:Version='1.0'>"                \
    "<Thumbnails xmlns='http://ns.adobe.com/xap/1.0/'>old</Thumbnails>"                            \
    "<creator xmlns='http://purl.org/dc/elements/1.1/'>Studio</creator>"                           \
    "</Description></RDF></x:xmpmeta>"

static void assert_blob(VipsImage *image, const char *field, const void *expected, size_t length)
{
    const void *data = NULL;
    size_t size = 0;

    ck_assert_int_eq(vips_image_get_blob(image, field, &data, &size), 0);
    ck_assert_uint_eq(size, length);
    ck_assert_mem_eq(data, expected, length);
}

static gboolean xmp_mentions(VipsImage *image, const char *text)
{
    const void *data = NULL;
    size_t size = 0;

    ck_assert_int_eq(vips_image_get_blob(image, VIPS_META_XMP_NAME, &data, &size), 0);
    return memmem(data, size, text, strlen(text)) != NULL;
}

static VipsImage *camera_file(const char *name)
{
    VipsImage *picture = op("copy in xres=12 yres=12", scene(60, 40, 1));
    g_autofree void *thumbnail = NULL;
    size_t size = 0;

    ck_assert_int_eq(vips_jpegsave_buffer(scene(16, 16, 1), &thumbnail, &size, NULL), 0);
    vips_image_set_blob_copy(picture, "jpeg-thumbnail-data", thumbnail, size);
    vips_image_set_int(picture, VIPS_META_ORIENTATION, 6);
    vips_image_set_string(picture, "exif-ifd0-Artist",
                          "Studio (Studio, ASCII, 7 components, 7 bytes)");
    vips_image_set_blob_copy(picture, VIPS_META_XMP_NAME, BLOB(XMP));
    vips_image_set_blob_copy(picture, VIPS_META_IPTC_NAME,
                             BLOB("Photoshop 3.0\0"
                                  "8BIM\x04\x0c\0\0\0\0\0\x03old\0" CAPTION));
    return load(save(picture, name));
}

START_TEST(metadata_survives_but_previews_do_not)
{
    const char *call =
        _i ? "bhl_transfer source example keep_grain=1" : "bhl_transfer source example";
    VipsImage *source = camera_file("in.jpg");
    VipsImage *out = load(save(op(call, source, scene(40, 40, 2)), "out.jpg"));
    const char *artist = "";

    ck_assert(vips_image_get_typeof(source, "jpeg-thumbnail-data"));
    ck_assert(!vips_image_get_typeof(out, "jpeg-thumbnail-data"));
    ck_assert_int_eq(vips_image_get_orientation(out), 6);
    ck_assert_double_eq_tol(out->Xres, 12, 0.05);
    vips_image_get_string(out, "exif-ifd0-Artist", &artist);
    assert_mentions(artist, "Studio");
    ck_assert(xmp_mentions(source, "Version") && xmp_mentions(source, "Thumbnails"));
    ck_assert(!xmp_mentions(out, "Version") && !xmp_mentions(out, "Thumbnails"));
    ck_assert(xmp_mentions(out, ">Studio</creator>"));
    assert_blob(out, VIPS_META_IPTC_NAME, BLOB("Photoshop 3.0\0" CAPTION));
}

START_TEST(a_gain_map_is_dropped)
{
    VipsImage *source = scene(60, 40, 1);

    vips_image_set_blob_copy(source, "gainmap-data", BLOB("a JPEG"));
    ck_assert(!vips_image_get_typeof(op("bhl_apply in look", source, warm_look()), "gainmap-data"));
    ck_assert(vips_image_get_typeof(source, "gainmap-data"));
}

START_TEST(nothing_comes_from_the_other_images)
{
    VipsImage *other = camera_file("other.jpg");
    VipsImage *out = op("bhl_transfer source example mask", scene(40, 60, 1), other, other);

    ck_assert_int_eq(vips_image_get_orientation(out), 1);
    ck_assert(!vips_image_get_typeof(out, VIPS_META_EXIF_NAME));
    ck_assert(!vips_image_get_typeof(out, VIPS_META_XMP_NAME));
}

/* The sanitizers are the judge of each cut. */
START_TEST(cut_records_are_passed_on)
{
    static const char iptc[] = "Photoshop 3.0\0" CAPTION, xmp[] = "<xmp:Thumbnails><a hdrgm:x='";
    VipsImage *look = identity_look();

    for (gsize size = 1; size < sizeof iptc; size++) {
        VipsImage *source = flat(1, 1, 9, 9, 9);
        vips_image_set_blob_copy(source, VIPS_META_IPTC_NAME, iptc, size);
        vips_image_set_blob_copy(source, VIPS_META_XMP_NAME, xmp, MIN(size, sizeof xmp - 1));
        VipsImage *out = op("bhl_apply in look", source, look);
        assert_blob(out, VIPS_META_IPTC_NAME, iptc, size);
        assert_blob(out, VIPS_META_XMP_NAME, xmp, MIN(size, sizeof xmp - 1));
    }
}

void add_tests(TCase *tests)
{
    add_picture_fixture(tests);
    tcase_add_loop_test(tests, metadata_survives_but_previews_do_not, 0, 2);
    tcase_add_test(tests, a_gain_map_is_dropped);
    tcase_add_test(tests, nothing_comes_from_the_other_images);
    tcase_add_test(tests, cut_records_are_passed_on);
}
