#include "daemon/metadata/resources.h"

#include "vips-op/common/metadata/photoshop.h"
#include "vips-op/common/metadata/stale.h"

/* The ids of Adobe's Photoshop File Formats Specification. */
enum {
    RESOLUTION = 1005,
    CHANNEL_NAMES = 1006,
    OLD_CHANNEL_DISPLAY = 1007,
    QUICK_MASK = 1022,
    TARGET_LAYER = 1024,
    WORKING_PATH = 1025,
    LAYER_GROUPS = 1026,
    COPYRIGHT_FLAG = 1034,
    COPYRIGHT_URL = 1035,
    ICC_PROFILE = 1039,
    ICC_UNTAGGED = 1041,
    UNICODE_CHANNEL_NAMES = 1045,
    CHANNEL_IDS = 1053,
    EXIF_COPY = 1058,
    SECOND_EXIF_COPY = 1059,
    XMP_COPY = 1060,
    LAYER_COMPS = 1065,
    SPOT_COLOURS = 1067,
    SELECTED_LAYERS = 1069,
    ENABLED_LAYER_GROUPS = 1072,
    CHANNEL_DISPLAY = 1077,
    FIRST_PATH = 2000,
    CLIPPING_PATH_NAME = 2999,
    PATH_ORIGINS = 3000,
};

void resources_unpack(Blocks *blocks)
{
    for (BhlResource found = {0};
         blocks->resources && bhl_photoshop_next(blocks->resources, &found);)
        if (found.id == BHL_PHOTOSHOP_IPTC)
            block_offer(&blocks->iptc, found.data, found.size);
        else if (found.id == EXIF_COPY)
            block_offer_exif(blocks, found.data, found.size);
        else if (found.id == XMP_COPY)
            block_offer(&blocks->xmp, found.data, found.size);
}

static gboolean is_path(guint id)
{
    return id == WORKING_PATH || (id >= FIRST_PATH && id <= PATH_ORIGINS);
}

gboolean resources_have_path(GBytes *list)
{
    for (BhlResource found = {0}; bhl_photoshop_next(list, &found);)
        if (is_path(found.id) && found.id < CLIPPING_PATH_NAME)
            return TRUE;
    return FALSE;
}

/* Not what is about layers, nor a copy of a block that the output gets in its own place. */
static gboolean is_current(guint id)
{
    switch (id) {
    case TARGET_LAYER:
    case LAYER_GROUPS:
    case LAYER_COMPS:
    case SELECTED_LAYERS:
    case ENABLED_LAYER_GROUPS:
    case BHL_PHOTOSHOP_IPTC:
    case ICC_PROFILE:
    case ICC_UNTAGGED:
    case EXIF_COPY:
    case SECOND_EXIF_COPY:
    case XMP_COPY:
        return FALSE;
    default:
        return bhl_photoshop_is_current(id);
    }
}

static gboolean is_not_about_channels(guint id)
{
    return id != CHANNEL_NAMES && id != OLD_CHANNEL_DISPLAY && id != QUICK_MASK &&
           id != UNICODE_CHANNEL_NAMES && id != CHANNEL_IDS && id != SPOT_COLOURS &&
           id != CHANNEL_DISPLAY;
}

static gboolean cannot_hold_a_place(guint id)
{
    return is_path(id) || !is_not_about_channels(id) || id == RESOLUTION || id == COPYRIGHT_FLAG ||
           id == COPYRIGHT_URL;
}

GBytes *resources_for_output(GBytes *list, gboolean without_location, gboolean with_channels)
{
    g_autoptr(GBytes) kept =
        bhl_photoshop_filter(list, without_location ? cannot_hold_a_place : is_current);

    return with_channels ? g_steal_pointer(&kept)
                         : bhl_photoshop_filter(kept, is_not_about_channels);
}
