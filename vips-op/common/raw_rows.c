#include "vips-op/common/raw_rows.h"

#include "vips-op/common/header.h"

#include <errno.h>
#include <unistd.h>

#define REREADABLE_KEY "bhl-rereadable"
#define SPARES_MEMORY_KEY "bhl-spares-memory"

typedef struct {
    int fd;
    gint64 offset;
} Place;

static gboolean read_exactly(int fd, VipsPel *data, gsize size, gint64 at)
{
    for (gsize done = 0; done < size;) {
        const gssize got = pread(fd, data + done, size - done, at + (gint64)done);
        if (got == 0 || (got < 0 && errno != EINTR)) {
            vips_error("bhl", "cannot read pixels: %s",
                       got ? g_strerror(errno) : "the file ends too soon");
            return FALSE;
        }
        done += MAX(got, 0);
    }
    return TRUE;
}

/* Reading, unlike mapping, keeps the file out of the process's memory, and survives its loss. */
static int read_region(VipsRegion *region, [[maybe_unused]] void *sequence, void *data, void *,
                       [[maybe_unused]] gboolean *stop)
{
    const Place *place = data;
    const VipsRect *area = &region->valid;
    const gsize line = VIPS_IMAGE_SIZEOF_LINE(region->im), width = VIPS_REGION_SIZEOF_LINE(region);
    const int rows = width == line && (gsize)VIPS_REGION_LSKIP(region) == line ? area->height : 1;

    for (int y = area->top; y < VIPS_RECT_BOTTOM(area); y += rows) {
        const gsize at = y * line + area->left * VIPS_IMAGE_SIZEOF_PEL(region->im);
        if (!read_exactly(place->fd, VIPS_REGION_ADDR(region, area->left, y), rows * width,
                          place->offset + (gint64)at))
            return -1;
    }
    return 0;
}

VipsImage *bhl_raw_rows_new(VipsImage *like, int fd, gint64 offset)
{
    g_autoptr(VipsImage) image = vips_image_new();
    Place *place = VIPS_NEW(image, Place);

    *place = (Place){fd, offset};
    bhl_copy_header(like, image);
    bhl_mark_rereadable(image);
    return vips_image_pipelinev(image, VIPS_DEMAND_STYLE_FATSTRIP, NULL) ||
                   vips_image_generate(image, NULL, read_region, NULL, place, NULL)
               ? NULL
               : g_steal_pointer(&image);
}

gboolean bhl_is_rereadable(VipsImage *image)
{
    return g_object_get_data(G_OBJECT(image), REREADABLE_KEY) != NULL;
}

void bhl_mark_rereadable(VipsImage *image)
{
    g_object_set_data(G_OBJECT(image), REREADABLE_KEY, image);
}

gboolean bhl_spares_memory(VipsImage *image)
{
    return g_object_get_data(G_OBJECT(image), SPARES_MEMORY_KEY) != NULL;
}

void bhl_spare_memory(VipsImage *image)
{
    g_object_set_data(G_OBJECT(image), SPARES_MEMORY_KEY, image);
}
