/* One sidecar file, read into settings whose values are each valid by themselves. */
#pragma once

#include "daemon/base/files.h"
#include "daemon/sidecar/keys.h"

constexpr int SIDECAR_MOST_BYTES = 65536;
constexpr int SIDECAR_MOST_OUTPUTS = 16;

typedef struct {
    char *output;   /* the name of its section, or NULL above the first */
    const Key *key; /* NULL for the line that opens a section */
    char *value;
    int line;
} Setting;

typedef struct {
    char *path;
    Stamp stamp;
    GArray *settings;
    gboolean of_options; /* it is no file */
    GError *problem;     /* with it, settings holds what came before the fault */
} Sidecar;

/* An empty one for the options of a command, which are to name files by their absolute paths. */
Sidecar *sidecar_new_of_options(void);
Sidecar *sidecar_parse(const char *path, const char *text, gsize length);
Sidecar *sidecar_ref(Sidecar *sidecar);
void sidecar_unref(Sidecar *sidecar);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sidecar, sidecar_unref)

/* The name without .bhl or .bhl.txt, or NULL if it is not a sidecar's. */
char *sidecar_subject(const char *path);
gboolean sidecar_covers_folder(const char *path);
/* A line that is read as that setting, or NULL in the rare case that quotes cannot make one. */
char *setting_line(const Setting *setting);
const Setting *sidecar_find(const Sidecar *sidecar, const char *output, const char *key);
