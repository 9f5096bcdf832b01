#include "tests/metadata/fuzzer.h"

#include "daemon/base/options.h"
#include "daemon/base/remarks.h"
#include "daemon/metadata/metadata.h"
#include "daemon/metadata/resources.h"

#include <sys/mman.h>

unsigned fuzzer_blocks_found;

static Fd file_of(const void *data, gsize size)
{
    const Fd fd = memfd_create("fuzzed", 0);

    g_assert_true(file_write(fd, data, size) && !lseek(fd, 0, SEEK_SET));
    return fd;
}

static gboolean same(GBytes *a, GBytes *b)
{
    return a && b ? g_bytes_equal(a, b) : a == b;
}

/* The least of each format that the blocks can be put in. */
static Fd write_file(const Metadata *output)
{
    static const char jpeg[] = "\xff\xd8\xff\xdb\0\2", jxl[] = "\xff\x0a",
                      png[] = "\x89PNG\r\n\x1a\n\0\0\0\0IDAT\0\0\0\0";
    static const guint16 tiff[] = {0x4949, 42,  8, 0, 4, 256, 3, 1,   0, 1, 0, 257, 3, 1, 0, 1,
                                   0,      273, 3, 1, 0, 1,   0, 279, 3, 1, 0, 1,   0, 0, 0};
    const Carrier *carrier = output->carrier;

    if (carrier->amend) {
        const Fd fd =
            carrier == &tiff_carrier ? file_of(tiff, sizeof tiff) : file_of(jxl, sizeof jxl - 1);
        g_assert_true(carrier->amend(fd, &output->blocks));
        return fd;
    }
    const GByteArray head = carrier == &jpeg_carrier ? (GByteArray){(guint8 *)jpeg, sizeof jpeg - 1}
                                                     : (GByteArray){(guint8 *)png, sizeof png - 1};
    g_autoptr(GByteArray) file = carrier->splice(&head, &output->blocks);
    return file_of(file->data, file->len);
}

/* What is written must read back. */
static void carry(const Metadata *source, const char *format, const char *policy)
{
    enum {
        ONE_SEGMENT = 65502
    };
    g_autoptr(GVariant) options = options_with(NULL, "metadata", policy);
    g_autoptr(VipsImage) image = vips_image_new();
    g_auto(Metadata) output = {};
    g_auto(Blocks) again = {};

    metadata_for_output(&output, source, image, format, options);
    g_auto(Fd) fd = write_file(&output);
    lseek(fd, 0, SEEK_SET);
    output.carrier->read(fd, &again);
    resources_unpack(&again);
    if (output.carrier != &tiff_carrier)
        g_assert_true(same(again.exif, output.blocks.exif));
    if (output.carrier == &jpeg_carrier)
        g_assert_true(same(again.iptc, output.blocks.iptc));
    if (output.carrier != &jxl_carrier &&
        (!output.blocks.xmp || g_bytes_get_size(output.blocks.xmp) <= ONE_SEGMENT))
        g_assert_true(same(again.xmp, output.blocks.xmp));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const Carrier *const readers[] = {&jpeg_carrier, &tiff_carrier, &png_carrier,
                                             &jxl_carrier};
    static const char *const formats[] = {"jpeg", "tiff", "png", "jxl"};

    g_assert_true(!VIPS_INIT("fuzzer"));
    for (gsize i = 0; i < G_N_ELEMENTS(readers); i++) {
        g_auto(Fd) fd = file_of(data, size);
        g_auto(Metadata) source = {};
        const Blocks *blocks = &source.blocks;
        readers[i]->read(fd, &source.blocks);
        resources_unpack(&source.blocks);
        const unsigned found =
            !!blocks->exif + !!blocks->xmp + !!blocks->iptc + !!blocks->resources;
        if (blocks->xmp && size % 2)
            source.sidecar = g_bytes_ref(blocks->xmp);
        for (gsize k = 0; found && k < 2 * G_N_ELEMENTS(formats); k++)
            carry(&source, formats[k / 2], k % 2 ? "no-location" : "all");
        fuzzer_blocks_found += found;
    }
    g_strfreev(remarks_take());
    return 0;
}
