#include "daemon/metadata/carriers/carrier.h"

#include <webp/mux.h>

static gboolean set_chunk(WebPMux *mux, const char *type, GBytes *block)
{
    WebPData data = {};

    if (block)
        data.bytes = g_bytes_get_data(block, &data.size);
    return !block || WebPMuxSetChunk(mux, type, &data, FALSE) == WEBP_MUX_OK;
}

static GByteArray *with_blocks(const GByteArray *file, const Blocks *blocks)
{
    WebPMux *mux = WebPMuxCreate(&(WebPData){file->data, file->len}, FALSE);
    WebPData whole = {};
    GByteArray *out = NULL;

    if (mux && set_chunk(mux, "EXIF", blocks->exif) && set_chunk(mux, "XMP ", blocks->xmp) &&
        WebPMuxAssemble(mux, &whole) == WEBP_MUX_OK)
        out = g_byte_array_append(g_byte_array_new(), whole.bytes, whole.size);
    WebPDataClear(&whole);
    WebPMuxDelete(mux);
    return out;
}

static gboolean amend_webp(Fd fd, const Blocks *blocks)
{
    return blocks_rewrite_file(fd, blocks, with_blocks);
}

const Carrier webp_carrier = {.amend = amend_webp};
