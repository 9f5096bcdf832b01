/* bhl init */
#include "daemon/base/pipeline.h"
#include "daemon/commands/arguments.h"

#include <stdlib.h>

static const char sample[] =
    "# Copy this file into a shoot's folder under in/, and name the copy folder.bhl.\n"
    "# It then covers every picture in that folder and below. A copy named IMG_1.jpg.bhl\n"
    "# covers just IMG_1.jpg, and needs only the lines that differ.\n"
    "# A line that starts with # does nothing. All keys: man bhl-sidecar\n"
    "\n"
    "# The picture whose colours you want, as seen from the copy's folder. Frames of its\n"
    "# own set are matched to it, and other pictures take its mood.\n"
    "example = ../../looks/hero.jpg\n"
    "\n"
    "# To do both, name the set's hero frame here, and the mood as the example.\n"
    "# match-to = ../../looks/hero.jpg\n"
    "\n"
    "# How much of the change to make, and what to protect, each from 0 to 1.\n"
    "# strength = 0.8\n"
    "# keep-skin = 0.5\n"
    "# keep-white = 1\n"
    "\n"
    "# Corrections by hand, in stops.\n"
    "# exposure = 0.3\n"
    "# warmth = -0.1\n"
    "# tint = 0.05\n"
    "\n"
    "# Files and folders to leave out.\n"
    "# ignore = Trash, *.CR3\n"
    "\n"
    "# Without [output] lines, each picture keeps its name, format and size.\n"
    "# [output master]\n"
    "# format = tiff\n"
    "# depth = 16\n"
    "# compression = zip\n"
    "\n"
    "# [output web]\n"
    "# name = {name}_web\n"
    "# format = jpeg\n"
    "# size = 2048\n"
    "# quality = 85\n"
    "# profile = srgb\n"
    "# metadata = no-location\n";

constexpr int TARGET_SIDE = 64; /* pixels */
constexpr int WHITE = 255;
constexpr int CARD_GREY = 118; /* the sRGB level of a card that reflects 18% */

static gboolean write_if_absent(const Studio *studio, const char *name, const void *data,
                                gsize size, GError **error)
{
    g_autofree char *path = g_build_filename(studio->root, name, NULL);

    return !file_is_absent(path) || studio_write(studio, path, data, size, WRITE_QUICK, error);
}

/* A flat example, which asks for a backdrop or a card of that level. */
static gboolean write_target(const Studio *studio, const char *name, int level, GError **error)
{
    VipsPel pixels[TARGET_SIDE * TARGET_SIDE * 3];
    g_autofree void *png = NULL;
    size_t size = 0;

    memset(pixels, level, sizeof pixels);
    g_autoptr(VipsImage) image = vips_image_new_from_memory(pixels, sizeof pixels, TARGET_SIDE,
                                                            TARGET_SIDE, 3, VIPS_FORMAT_UCHAR);
    if (!image || vips_pngsave_buffer(image, &png, &size, NULL))
        return fail_vips(error);
    return write_if_absent(studio, name, png, size, error);
}

static gboolean make_parts(const char *root, const Policy *policy, GError **error)
{
    static const char *const folders[] = {"in", "out", "looks", ".bhl"};
    g_autoptr(Studio) studio = studio_new(root, policy);

    studio_share_with_group(studio);
    for (gsize i = 0; i < G_N_ELEMENTS(folders); i++) {
        g_autofree char *folder = g_build_filename(root, folders[i], NULL);
        if (!folder_make(folder, error))
            return FALSE;
    }
    return write_if_absent(studio, "sample.bhl", sample, strlen(sample), error) &&
           write_target(studio, "looks/white.png", WHITE, error) &&
           write_target(studio, "looks/grey.png", CARD_GREY, error);
}

int command_init(const Command *command, GStrv *words, GError **error)
{
    const Policy *policy = arguments_parse(command, words, NULL, POLICY_NONE, error);

    if (!policy)
        return EXIT_USAGE;
    const char *path = (*words)[1];
    g_autofree char *root = g_mkdir_with_parents(path, 0777) ? NULL : realpath(path, NULL);
    if (!(root ? make_parts(root, policy, error) : fail_errno(error, "make the folder", path)))
        return EXIT_FAILURE;
    g_message("%s is a hot folder. Put an example in looks/, and pictures in a folder under in/ "
              "with a copy of sample.bhl named folder.bhl. Then: bhl watch %s",
              path, path);
    return EXIT_SUCCESS;
}
