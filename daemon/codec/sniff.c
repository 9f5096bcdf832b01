#include "daemon/codec/sniff.h"

#include "daemon/codec/formats.h"

gboolean sniff_is_picture(const char *path)
{
    /* clang-format off */
    static const struct {
        int at;
        const char *bytes;
    } signatures[] = {
        {0, "\xff\xd8\xff"}, {0, "\x89PNG"}, {8, "WEBP"}, {0, "GIF8"}, {0, "8BPS"},
        {4, "ftyphei"}, {4, "ftypmif1"}, {4, "ftypavi"}, {4, "jP  "}, {0, "\xff\x4f\xff\x51"},
        {4, "JXL "}, {0, "\xff\x0a"}, {0, "v/1\x01"}, {0, "#?RADIANCE"}, {0, "SDPX"}, {0, "XPDS"},
        /* RAW files of Canon, Fujifilm, Olympus and Panasonic. The others start as TIFFs. */
        {4, "ftypcrx "}, {0, "FUJIFILM"}, {0, "IIRO"}, {0, "IIU"},
    };
    /* clang-format on */
    g_auto(Fd) fd = file_open(path, O_RDONLY, NULL);
    Reader file = reader_new(fd, path);
    char head[16];

    reader_get(&file, 0, head, sizeof head);
    for (gsize i = 0; i < G_N_ELEMENTS(signatures); i++)
        if (!strncmp(head + signatures[i].at, signatures[i].bytes, strlen(signatures[i].bytes)))
            return TRUE;
    return container_tiff.recognise(&file) || file.failure;
}

/* The length of the file without the zeros at its end. */
static gint64 content_length(Reader *file)
{
    enum {
        BLOCK = 4096
    };
    guint8 block[BLOCK];

    for (gint64 end = file->size; end > 0 && !file->failure; end -= BLOCK) {
        const gint64 start = MAX(end - BLOCK, 0);
        for (gsize i = reader_get(file, start, block, end - start); i > 0; i--)
            if (block[i - 1])
                return start + (gint64)i;
    }
    return 0;
}

static Tail judge_tail(Reader *file)
{
    enum {
        FEWEST_WORTH_A_WAIT = 512
    };
    const gint64 content = content_length(file), zeros = file->size - content;

    if (!content)
        return TAIL_CUT;
    /* The loader has the last word on what is not judged here. */
    const Format *format = zeros < TAIL_LEAST_ZEROS ? NULL : format_of_content(file);
    if (!format || !format->container->judge_tail)
        return TAIL_WHOLE;
    const Tail tail = format->container->judge_tail(file, content);
    return tail == TAIL_UNSURE && zeros < FEWEST_WORTH_A_WAIT ? TAIL_WHOLE : tail;
}

gboolean sniff_check_tail(const char *path, gboolean patient, GError **error)
{
    g_auto(Fd) fd = file_open(path, O_RDONLY, error);

    if (fd < 0)
        return FALSE;
    Reader file = reader_new(fd, path);
    const Tail tail = judge_tail(&file);
    if (!reader_check(&file, error))
        return FALSE;
    if (tail == TAIL_CUT)
        return fail(error, FAULT_INCOMPLETE,
                    "%s is only partly there%s; if the copy has stopped, copy it again", path,
                    file.size ? ": zeros stand where the rest of the picture should be" : "");
    return tail == TAIL_WHOLE || patient ||
           fail(error, FAULT_ZERO_TAIL,
                "%s ends in zeros, as it would if it were still being copied; it will be taken if "
                "it stays as it is",
                path);
}
