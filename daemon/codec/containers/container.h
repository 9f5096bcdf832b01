/* What each kind of file can tell, or needs, beyond what libvips does with it. */
#pragma once

#include "daemon/codec/containers/reader.h"
#include "vips-op/common/libvips.h"

typedef struct {
    gint64 start, end;
} ByteRange;

/* What a file says of its picture. */
typedef struct {
    GArray *pages; /* of int: those that are pictures; empty where libvips knows best */
    int main_page; /* the one that stands for them all */
    gboolean main_page_is_shown; /* viewers show it alone, so it can stand without the rest */
    gboolean pages_differ;       /* in what their values mean */
    GArray *extra_samples;       /* of int: a BhlExtra for each extra band */
    GArray *hidden;              /* of ByteRange: what libvips must read as zeros */
    GBytes *profile;             /* for a colour space that is declared without one */
    ByteRange raw;               /* the only page's pixels, if they are plain values in order */
    gboolean raw_is_swapped;     /* their byte order is not the machine's */
    gboolean ignore_embedded_profile;
    gboolean lossless;          /* though the format can be lossy */
    gboolean warning_is_damage; /* the decoder's warnings mean that pixels are lost */
} FileFacts;

static inline void file_facts_clear(FileFacts *facts)
{
    g_array_unref(facts->pages);
    g_array_unref(facts->extra_samples);
    g_array_unref(facts->hidden);
    g_bytes_unref(facts->profile);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FileFacts, file_facts_clear)

static inline FileFacts file_facts_new(void)
{
    return (FileFacts){.pages = g_array_new(FALSE, FALSE, sizeof(int)),
                       .extra_samples = g_array_new(FALSE, FALSE, sizeof(int)),
                       .hidden = g_array_new(FALSE, FALSE, sizeof(ByteRange))};
}

/* What it means that a file ends in zeros. */
typedef enum {
    TAIL_UNSURE, /* they may be black pixels */
    TAIL_WHOLE,  /* the picture ends before them */
    TAIL_CUT,    /* they stand where the picture should go on */
} Tail;

/* Fewer zeros than this are the natural end of compressed data. */
constexpr int TAIL_LEAST_ZEROS = 32;

/* Any member may be NULL. */
typedef struct {
    /* Stands in for libvips's test of the content. */
    gboolean (*recognise)(Reader *file);
    /* An error that is not a Fault is a reason to refuse the picture, and does not name the file.
     */
    gboolean (*read_facts)(Reader *file, FileFacts *facts, GError **error);
    /* The zeros run from content to the end. */
    Tail (*judge_tail)(Reader *file, gint64 content);
    /* Adjusts the header of an image, which must be the caller's copy, before it is saved. */
    void (*prepare)(VipsImage *image);
    /* Completes or checks the file to which libvips has saved image. */
    gboolean (*finish)(Reader *file, VipsImage *image, GError **error);
} Container;

extern const Container container_jpeg, container_tiff, container_png, container_webp,
    container_heif, container_jp2, container_jxl, container_exr, container_radiance;

/* cause may be NULL. */
static inline gboolean fail_incomplete(GError **error, const char *path, const char *cause)
{
    return fail(error, FAULT_INCOMPLETE,
                "%s is damaged or only partly there%s%s%s; if the copy has stopped, copy it again",
                path, cause ? " (" : "", cause ? cause : "", cause ? ")" : "");
}

/* For compressed data with no mark at its end. A flat area can code as a run of zeros, but only at
 * about a byte for ten thousand pixels. */
static inline Tail tail_of_stream(gint64 zeros, gint64 length)
{
    enum {
        MOST_FLAT_BYTES = 4096
    };

    return zeros >= MIN(MOST_FLAT_BYTES, length / 4) ? TAIL_CUT : TAIL_UNSURE;
}
