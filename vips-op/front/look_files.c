#include "vips-op/front/look_files.h"

#include "vips-op/common/failure.h"
#include "vips-op/common/header.h"
#include "vips-op/cube/cube.h"
#include "vips-op/front/engine.h"
#include "vips-op/operation.h"

typedef struct {
    const char *nickname; /* before "load" and "save" */
    const char *type_name;
    const char *load_help, *save_help;
    const char *suffixes[3];
    gboolean has_kinds;
    VipsImage *(*decode)(GBytes *bytes, GError **error);
    GBytes *(*encode)(VipsImage *look, const BhlExport *how, GError **error);
} LookFormat;

static VipsImage *decode_cube(GBytes *bytes, GError **error)
{
    g_autoptr(BhlCube) cube =
        bhl_cube_parse(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), error);

    return cube ? bhl_cube_to_image(cube, error) : NULL;
}

static GBytes *encode_cube(VipsImage *look, const BhlExport *how, GError **error)
{
    g_autoptr(VipsImage) resampled = NULL;

    if (how->size || how->space) {
        BhlResample *resample = engine_find("bhl_look_resample", error);
        if (!resample || !(resampled = resample(look, how, error)))
            return NULL;
    }
    g_autoptr(BhlCube) cube = bhl_cube_from_image(resampled ? resampled : look, error);
    return cube ? g_string_free_to_bytes(bhl_cube_format(cube)) : NULL;
}

static VipsImage *decode_icc(GBytes *bytes, GError **error)
{
    BhlIccDecode *decode = engine_find("bhl_icc_look_decode", error);

    return decode ? decode(bytes, error) : NULL;
}

static GBytes *encode_icc(VipsImage *look, const BhlExport *how, GError **error)
{
    BhlIccEncode *encode = engine_find("bhl_icc_look_encode", error);

    return encode ? encode(look, how, error) : NULL;
}

static const LookFormat look_formats[] = {
    {"cube",
     "BhlCube",
     "load a colour look-up table",
     "save a look as a colour look-up table",
     {".cube"},
     FALSE,
     decode_cube,
     encode_cube},
    {"icclook",
     "BhlIccLook",
     "load a look from an abstract or device-link ICC profile",
     "save a look as an ICC profile",
     {".icc", ".icm"},
     TRUE,
     decode_icc,
     encode_icc},
};

/* The format of a class is found by its list of suffixes. */
static const LookFormat *format_of(gpointer object)
{
    const char *suffixes = (const char *)VIPS_FOREIGN_GET_CLASS(object)->suffs;

    return (const LookFormat *)(suffixes - offsetof(LookFormat, suffixes));
}

static int report(gpointer object, const char *filename, const GError *error)
{
    vips_error(VIPS_OBJECT_GET_CLASS(object)->nickname, "%s%s%s", filename ? filename : "",
               filename ? ": " : "", error->message);
    return -1;
}

static void describe(gpointer class, const LookFormat *format, const char *verb, const char *help)
{
    g_autofree char *nickname = g_strconcat(format->nickname, verb, NULL);

    G_OBJECT_CLASS(class)->set_property = vips_object_set_property;
    G_OBJECT_CLASS(class)->get_property = vips_object_get_property;
    VIPS_OBJECT_CLASS(class)->nickname = g_intern_string(nickname);
    VIPS_OBJECT_CLASS(class)->description = help;
    /* A cached load would outlive a change to the file. */
    VIPS_OPERATION_CLASS(class)->flags |= VIPS_OPERATION_NOCACHE;
    VIPS_FOREIGN_CLASS(class)->suffs = (const char **)format->suffixes;
}

typedef struct {
    VipsForeignLoad parent;
    char *filename;
    VipsImage *image;
} Load;

/* The image's shape depends on its values, so the whole file is read with the header. */
static int load_header(VipsForeignLoad *load)
{
    Load *self = (Load *)load;
    g_autoptr(GError) error = NULL;
    g_autoptr(GMappedFile) file = g_mapped_file_new(self->filename, FALSE, &error);
    g_autoptr(GBytes) bytes = file ? g_mapped_file_get_bytes(file) : NULL;

    if (!bytes || !(self->image = format_of(load)->decode(bytes, &error)))
        return report(load, self->filename, error);
    vips_object_local(load, self->image);
    bhl_copy_header(self->image, load->out);
    return vips_image_pipelinev(load->out, VIPS_DEMAND_STYLE_ANY, NULL);
}

static int load_pixels(VipsForeignLoad *load)
{
    return vips_image_write(((Load *)load)->image, load->real);
}

static void load_class_init(gpointer class, gpointer data)
{
    const LookFormat *format = data;

    describe(class, format, "load", format->load_help);
    VIPS_FOREIGN_LOAD_CLASS(class)->header = load_header;
    VIPS_FOREIGN_LOAD_CLASS(class)->load = load_pixels;
    VIPS_ARG_STRING(class, "filename", 1, "Filename", "Name of the look's file",
                    VIPS_ARGUMENT_REQUIRED_INPUT, offsetof(Load, filename), NULL);
}

typedef struct {
    VipsForeignSave parent;
    char *filename; /* NULL when saving to a buffer */
    VipsBlob *buffer;
    BhlExport how;
} Save;

static int save_build(VipsObject *object)
{
    const Save *self = (Save *)object;
    const VipsObjectClass *parent = g_type_class_peek(VIPS_TYPE_FOREIGN_SAVE);
    g_autoptr(GError) error = NULL;
    BhlExport how = self->how;

    if (parent->build(object))
        return -1;
    g_autofree char *name = self->filename ? g_path_get_basename(self->filename) : NULL;
    if (name && strrchr(name, '.'))
        *strrchr(name, '.') = '\0';
    how.title = how.title ? how.title : name;
    g_autoptr(GBytes) bytes = format_of(object)->encode(self->parent.in, &how, &error);
    if (!bytes)
        return report(object, self->filename, error);

    gsize size = 0;
    const char *data = g_bytes_get_data(bytes, &size);
    if (self->filename)
        return g_file_set_contents(self->filename, data, (gssize)size, &error)
                   ? 0
                   : report(object, self->filename, error);
    VipsBlob *blob = vips_blob_copy(data, size);
    g_object_set(object, "buffer", blob, NULL);
    vips_area_unref(VIPS_AREA(blob));
    return 0;
}

static void describe_saver(gpointer class, const LookFormat *format, const char *verb)
{
    describe(class, format, verb, format->save_help);
    VIPS_OBJECT_CLASS(class)->build = save_build;
    /* The engine checks the range, as GObject would only warn. */
    VIPS_ARG_INT(class, "size", 10, "Size", "Entries on a side of the table, such as 17, 33 or 65",
                 VIPS_ARGUMENT_OPTIONAL_INPUT, offsetof(Save, how.size), G_MININT, G_MAXINT, 0);
    VIPS_ARG_STRING(class, "space", 11, "Space", "The table's space: srgb, p3 or an ICC file",
                    VIPS_ARGUMENT_OPTIONAL_INPUT, offsetof(Save, how.space), NULL);
    if (!format->has_kinds)
        return;
    VIPS_ARG_STRING(class, "kind", 12, "Kind", "abstract, link or input",
                    VIPS_ARGUMENT_OPTIONAL_INPUT, offsetof(Save, how.kind), NULL);
    VIPS_ARG_STRING(class, "title", 13, "Title", "The name that programs show in their menus",
                    VIPS_ARGUMENT_OPTIONAL_INPUT, offsetof(Save, how.title), NULL);
}

static void save_class_init(gpointer class, gpointer format)
{
    describe_saver(class, format, "save");
    VIPS_ARG_STRING(class, "filename", 1, "Filename", "Name of the look's file",
                    VIPS_ARGUMENT_REQUIRED_INPUT, offsetof(Save, filename), NULL);
}

static void save_buffer_class_init(gpointer class, gpointer format)
{
    describe_saver(class, format, "save_buffer");
    VIPS_ARG_BOXED(class, "buffer", 1, "Buffer", "The bytes of the look's file",
                   VIPS_ARGUMENT_REQUIRED_OUTPUT, offsetof(Save, buffer), VIPS_TYPE_BLOB);
}

static void register_type(GType parent, const LookFormat *format, const char *verb,
                          GClassInitFunc class_init, guint16 instance_size)
{
    g_autofree char *name = g_strconcat(format->type_name, verb, NULL);
    GTypeQuery query;

    g_type_query(parent, &query);
    const GTypeInfo type = {.class_size = query.class_size,
                            .class_init = class_init,
                            .class_data = format,
                            .instance_size = instance_size};
    g_type_register_static(parent, name, &type, 0);
}

void look_files_register(void)
{
    for (gsize i = 0; i < G_N_ELEMENTS(look_formats); i++) {
        const LookFormat *format = &look_formats[i];
        register_type(VIPS_TYPE_FOREIGN_LOAD, format, "Load", load_class_init, sizeof(Load));
        register_type(VIPS_TYPE_FOREIGN_SAVE, format, "Save", save_class_init, sizeof(Save));
        register_type(VIPS_TYPE_FOREIGN_SAVE, format, "SaveBuffer", save_buffer_class_init,
                      sizeof(Save));
    }
}
