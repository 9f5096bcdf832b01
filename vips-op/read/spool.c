#include "vips-op/read/spool.h"

#include "vips-op/common/failure.h"
#include "vips-op/common/header.h"
#include "vips-op/common/raw_rows.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/mman.h>
#include <unistd.h>

/* Holds the pixels in memory, or else in a file that has no name. */
typedef struct {
    VipsPel *memory;
    int fd;
    gsize line_bytes, bytes;
} Store;

static void store_free(gpointer data)
{
    Store *store = data;

    if (store->memory)
        munmap(store->memory, store->bytes);
    if (store->fd >= 0)
        close(store->fd);
    g_free(store);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Store, store_free)

static gboolean no_room(const Store *store, int cause, GError **error)
{
    g_autofree char *size = g_format_size(store->bytes);

    g_set_error(error, G_FILE_ERROR, g_file_error_from_errno(cause),
                "no room for %s of temporary data in %s: %s; set TMPDIR to a folder with room",
                size, g_get_tmp_dir(), g_strerror(cause));
    return FALSE;
}

static gboolean open_file(Store *store, GError **error)
{
    g_autofree char *path = g_build_filename(g_get_tmp_dir(), "bhl-XXXXXX", NULL);

    store->fd = g_mkstemp_full(path, O_RDWR | O_CLOEXEC, 0600);
    if (store->fd < 0)
        return no_room(store, errno, error);
    g_unlink(path);
    /* Fail now, not after minutes of decoding, where the file system can tell. */
    if (!fallocate(store->fd, 0, 0, (off_t)store->bytes) || errno == EOPNOTSUPP)
        return TRUE;
    no_room(store, errno, error);
    close(g_steal_fd(&store->fd));
    return FALSE;
}

static gboolean open_memory(Store *store)
{
    void *memory =
        mmap(NULL, store->bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

    if (memory == MAP_FAILED)
        return FALSE;
    /* Faults on small pages would cost a quarter as much as decoding a JPEG. */
    madvise(memory, store->bytes, MADV_HUGEPAGE);
    store->memory = memory;
    return TRUE;
}

/* Up to libvips's allowance, less a quarter for the pipelines' own buffers, a picture needs no
 * disk. A file that is soon deleted costs little more time than fresh memory, which the kernel
 * clears. */
static Store *store_new(VipsImage *image, GError **error)
{
    const guint64 quarter = vips_get_disc_threshold() / 4;
    const guint64 preferred = bhl_spares_memory(image) ? quarter : 3 * quarter;
    g_autoptr(Store) store = g_new(Store, 1);
    g_autoptr(GError) cause = NULL;

    *store = (Store){NULL, -1, VIPS_IMAGE_SIZEOF_LINE(image), VIPS_IMAGE_SIZEOF_IMAGE(image)};
    if ((store->bytes <= preferred && open_memory(store)) || open_file(store, &cause) ||
        (store->bytes <= 3 * quarter && open_memory(store)))
        return g_steal_pointer(&store);
    g_propagate_error(error, g_steal_pointer(&cause));
    return NULL;
}

/* Strips arrive in order and at full width. */
static gboolean store_strip(Store *store, VipsRegion *region, const VipsRect *area, GError **error)
{
    const gboolean joined = (gsize)VIPS_REGION_LSKIP(region) == store->line_bytes;
    const int rows = joined ? area->height : 1;

    for (int y = area->top; y < VIPS_RECT_BOTTOM(area); y += rows) {
        const VipsPel *data = VIPS_REGION_ADDR(region, 0, y);
        gsize left = rows * store->line_bytes;
        while (left) {
            gssize written = write(store->fd, data, left);
            if (written < 0 && errno != EINTR)
                return no_room(store, errno, error);
            data += MAX(written, 0);
            left -= MAX(written, 0);
        }
    }
    return TRUE;
}

static VipsImage *view_of(const Store *store, const VipsImage *like)
{
    return vips_image_new_from_memory(store->memory, store->bytes, like->Xsize, like->Ysize,
                                      like->Bands, like->BandFmt);
}

/* Takes over store. The result is no pipeline from like, so that the loader can be freed. */
static VipsImage *store_to_image(Store *store, VipsImage *like)
{
    g_autoptr(VipsImage) image =
        store->memory ? view_of(store, like) : bhl_raw_rows_new(like, store->fd, 0);

    if (!image) {
        store_free(store);
        return NULL;
    }
    g_object_set_data_full(G_OBJECT(image), "bhl-store", store, store_free);
    if (store->memory)
        bhl_copy_header(like, image);
    return g_steal_pointer(&image);
}

typedef struct {
    BhlRowFunction *visit;
    gpointer state;
    Store *store;
    GError *error;
} Pass;

static int take_strip(VipsRegion *region, VipsRect *area, void *data)
{
    Pass *pass = data;

    for (int y = area->top; pass->visit && !pass->error && y < VIPS_RECT_BOTTOM(area); y++)
        pass->visit(pass->state, y, VIPS_REGION_ADDR(region, 0, y), &pass->error);
    if (pass->store && !pass->error)
        store_strip(pass->store, region, area, &pass->error);
    return pass->error ? ECANCELED : 0;
}

static gboolean is_in_memory(const VipsImage *image)
{
    return image->dtype == VIPS_IMAGE_SETBUF || image->dtype == VIPS_IMAGE_SETBUF_FOREIGN;
}

static gboolean visit_rows(VipsImage *in_memory, BhlRowFunction *visit, gpointer state,
                           GError **error)
{
    for (int y = 0; visit && y < in_memory->Ysize; y++)
        if (!visit(state, y, VIPS_IMAGE_ADDR(in_memory, 0, y), error))
            return FALSE;
    return TRUE;
}

static gboolean read_into_memory(VipsImage *image, const Pass *pass, GError **error)
{
    g_autoptr(VipsImage) view = view_of(pass->store, image);

    if (!view || vips_image_write(image, view))
        return bhl_vips_failed(error);
    return visit_rows(view, pass->visit, pass->state, error);
}

static gboolean read_in_strips(VipsImage *image, Pass *pass, GError **error)
{
    const int status = vips_sink_disc(image, take_strip, pass);

    if (!pass->error)
        return !status || bhl_vips_failed(error);
    vips_error_clear();
    g_propagate_error(error, pass->error);
    return FALSE;
}

gboolean bhl_spool(VipsImage *image, BhlRowFunction *visit, gpointer state, VipsImage **kept,
                   GError **error)
{
    g_autoptr(Store) store = NULL;

    if (is_in_memory(image) && image->data) {
        if (!visit_rows(image, visit, state, error))
            return FALSE;
        if (kept)
            *kept = g_object_ref(image);
        return TRUE;
    }
    if (kept && !(store = store_new(image, error)))
        return FALSE;

    Pass pass = {visit, state, store, NULL};
    if (!(store && store->memory ? read_into_memory(image, &pass, error)
                                 : read_in_strips(image, &pass, error)))
        return FALSE;
    return !kept || (*kept = store_to_image(g_steal_pointer(&store), image)) ||
           bhl_vips_failed(error);
}

typedef struct {
    BhlRowFilter *wants;
    gconstpointer state;
} Choice;

static int fill_wanted_rows(VipsRegion *out, void *sequence, [[maybe_unused]] void *in, void *data,
                            [[maybe_unused]] gboolean *stop)
{
    const Choice *choice = data;
    const VipsRect *area = &out->valid;

    for (int y = area->top; y < VIPS_RECT_BOTTOM(area); y++)
        if (choice->wants(choice->state, y) &&
            vips_region_prepare_to(sequence, out, &(VipsRect){area->left, y, area->width, 1},
                                   area->left, y))
            return -1;
    /* A loader holds all the rows that it skips at once, so it is made to keep pace. */
    return vips_region_prepare(sequence, &(VipsRect){area->left, VIPS_RECT_BOTTOM(area) - 1, 1, 1});
}

gboolean bhl_skim(VipsImage *image, BhlRowFilter *wants, BhlRowFunction *visit, gpointer state,
                  GError **error)
{
    Choice choice = {wants, state};
    g_autoptr(VipsImage) sparse = vips_image_new();

    if (is_in_memory(image) && image->data)
        return visit_rows(image, visit, state, error);
    if (vips_image_pio_input(image) ||
        vips_image_pipelinev(sparse, VIPS_DEMAND_STYLE_FATSTRIP, image, NULL) ||
        vips_image_generate(sparse, vips_start_one, fill_wanted_rows, vips_stop_one, image,
                            &choice))
        return bhl_vips_failed(error);
    return bhl_spool(sparse, visit, state, NULL, error);
}
