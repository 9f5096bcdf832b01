#include "daemon/codec/containers/container.h"

constexpr int FIRST_CHUNK = 12;
constexpr int CHUNK_HEAD = 8;
constexpr int FRAME_HEAD = 24; /* an animation's frame has chunks of its own after this */

static gint64 chunk_end(Reader *file, gint64 at)
{
    const gint64 length = (gint64)reader_number(file, at + 4, 4, G_LITTLE_ENDIAN);

    return at + CHUNK_HEAD + length + length % 2;
}

static gboolean holds_pixels(Reader *file, gint64 at)
{
    return reader_has(file, at, "VP8 ") || reader_has(file, at, "VP8L");
}

static gboolean read_facts(Reader *file, FileFacts *facts, [[maybe_unused]] GError **error)
{
    enum {
        MOST_CHUNKS_BEFORE_PIXELS = 16
    };
    gint64 at = FIRST_CHUNK;

    for (int i = 0; i < MOST_CHUNKS_BEFORE_PIXELS && !holds_pixels(file, at); i++)
        at = reader_has(file, at, "ANMF") ? at + FRAME_HEAD : chunk_end(file, at);
    facts->lossless = reader_has(file, at, "VP8L");
    return TRUE;
}

static Tail judge_tail(Reader *file, gint64 content)
{
    const gint64 end = chunk_end(file, 0);
    gint64 at = FIRST_CHUNK;

    if (end - content < TAIL_LEAST_ZEROS)
        return TAIL_WHOLE;
    while (chunk_end(file, at) < content)
        at = chunk_end(file, at);
    if (chunk_end(file, at) < end)
        return TAIL_CUT;
    return holds_pixels(file, at) || reader_has(file, at, "ANMF")
               ? tail_of_stream(end - content, end - at)
               : TAIL_WHOLE;
}

const Container container_webp = {.read_facts = read_facts, .judge_tail = judge_tail};
