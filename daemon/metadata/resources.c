#include "daemon/metadata/resources.h"

#include "vips-op/common/metadata/photoshop.h"
#include "vips-op/common/metadata/stale.h"

/* The ids of Adobe's Photoshop File Formats Specification. */
constexpr int RESOLUTION = 1005;
constexpr int CHANNEL_NAMES = 1006;
constexpr int OLD_CHANNEL_DISPLAY = 1007;
constexpr int QUICK_MASK = 1022;
constexpr int TARGET_LAYER = 1024;
constexpr int WORKING_PATH = 1025;
constexpr int LAYER_GROUPS = 1026;
constexpr int COPYRIGHT_FLAG = 1034;
constexpr int COPYRIGHT_URL = 1035;
constexpr int ICC_PROFILE = 1039;
constexpr int ICC_UNTAGGED = 1041;
constexpr int UNICODE_CHANNEL_NAMES = 1045;
constexpr int CHANNEL_IDS = 1053;
constexpr int EXIF_COPY = 1058;
constexpr int SECOND_EXIF_COPY = 1059;
constexpr int XMP_COPY = 1060;
constexpr int LAYER_COMPS = 1065;
constexpr int SPOT_COLOURS = 1067;
constexpr int SELECTED_LAYERS = 1069;
constexpr int ENABLED_LAYER_GROUPS = 1072;
constexpr int CHANNEL_DISPLAY = 1077;
constexpr int FIRST_PATH = 2000;
constexpr int CLIPPING_PATH_NAME = 2999;
constexpr int PATH_ORIGINS = 3000;

void resources_unpack(Blocks *blocks)
{
    for (BhlResource found = {};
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
    for (BhlResource found = {}; bhl_photoshop_next(list, &found);)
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
