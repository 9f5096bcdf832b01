/* Arguments described as data, and declared to libvips from that description. */
#pragma once

#include "vips-op/operation.h"

typedef enum {
    ARGUMENT_IMAGE,
    ARGUMENT_IMAGES,
    ARGUMENT_DOUBLE,
    ARGUMENT_INT,
    ARGUMENT_INTS,
    ARGUMENT_FLAG,
    ARGUMENT_STRING,
    ARGUMENT_LINE, /* a VipsRefString, which the vips command prints without quotes */
    ARGUMENT_INTENT,
} ArgumentType;

/* Lists of these end with a NULL name. The fields are in the order in which rows read best. */
/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding) */
typedef struct {
    const char *name;
    const char *help;
    ArgumentType type;
    VipsArgumentFlags flags;
    guint offset; /* in BhlOperation */
    double minimum, maximum, initial;
    VipsBhlArgumentFlags role;
    /* The vips command opens whatever is given for an image as a file, so a rectangle needs a
     * string argument of its own. This names the mask that it stands in for. */
    const char *mask;
} Argument;

G_GNUC_INTERNAL void argument_declare(VipsObjectClass *class, const Argument *argument,
                                      int priority);
G_GNUC_INTERNAL void argument_set_initial(BhlOperation *operation, const Argument *argument);
/* Checks its value, and turns a rectangle into its mask. */
G_GNUC_INTERNAL gboolean argument_prepare(BhlOperation *operation, const Argument *argument,
                                          GError **error);
