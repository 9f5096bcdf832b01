/* cubeload and cubesave, which libvips picks by the file's suffix. */
#include "vips-op/common/header.h"
#include "vips-op/cube/cube.h"

static const char *suffixes[] = {".cube", NULL};

static int report(const char *nickname, const char *filename, const GError *error)
{
    vips_error(nickname, "%s: %s", filename, error->message);
    return -1;
}

static void describe(gpointer class, const char *nickname, const char *description, glong filename)
{
    G_OBJECT_CLASS(class)->set_property = vips_object_set_property;
    G_OBJECT_CLASS(class)->get_property = vips_object_get_property;
    VIPS_OBJECT_CLASS(class)->nickname = nickname;
    VIPS_OBJECT_CLASS(class)->description = description;
    /* A cached load would outlive a change to the file. */
    VIPS_OPERATION_CLASS(class)->flags |= VIPS_OPERATION_NOCACHE;
    VIPS_FOREIGN_CLASS(class)->suffs = suffixes;
    VIPS_ARG_STRING(class, "filename", 1, "Filename", "Name of the .cube file",
                    VIPS_ARGUMENT_REQUIRED_INPUT, filename, NULL);
}

typedef struct {
    VipsForeignLoad parent;
    char *filename;
    VipsImage *image;
} BhlCubeLoad;
typedef VipsForeignLoadClass BhlCubeLoadClass;

G_DEFINE_TYPE(BhlCubeLoad, bhl_cube_load, VIPS_TYPE_FOREIGN_LOAD)

/* The image's shape depends on its values, so the whole file is read with the header. */
static int load_header(VipsForeignLoad *load)
{
    BhlCubeLoad *self = (BhlCubeLoad *)load;
    g_autoptr(GError) error = NULL;
    g_autoptr(GMappedFile) file = g_mapped_file_new(self->filename, FALSE, &error);
    g_autoptr(BhlCube) cube = NULL;

    if (file)
        cube = bhl_cube_parse(g_mapped_file_get_contents(file), g_mapped_file_get_length(file),
                              &error);
    if (!cube || !(self->image = bhl_cube_to_image(cube, &error)))
        return report("cubeload", self->filename, error);
    vips_object_local(load, self->image);
    bhl_copy_header(self->image, load->out);
    return vips_image_pipelinev(load->out, VIPS_DEMAND_STYLE_ANY, NULL);
}

static int load_pixels(VipsForeignLoad *load)
{
    return vips_image_write(((BhlCubeLoad *)load)->image, load->real);
}

static void bhl_cube_load_class_init(BhlCubeLoadClass *class)
{
    describe(class, "cubeload", "load a colour look-up table", offsetof(BhlCubeLoad, filename));
    class->header = load_header;
    class->load = load_pixels;
}

static void bhl_cube_load_init(G_GNUC_UNUSED BhlCubeLoad *self)
{
}

typedef struct {
    VipsForeignSave parent;
    char *filename;
} BhlCubeSave;
typedef VipsForeignSaveClass BhlCubeSaveClass;

G_DEFINE_TYPE(BhlCubeSave, bhl_cube_save, VIPS_TYPE_FOREIGN_SAVE)

static int save_build(VipsObject *object)
{
    const BhlCubeSave *self = (BhlCubeSave *)object;
    g_autoptr(GError) error = NULL;

    if (VIPS_OBJECT_CLASS(bhl_cube_save_parent_class)->build(object))
        return -1;
    g_autoptr(BhlCube) cube = bhl_cube_from_image(self->parent.in, &error);
    g_autoptr(GString) text = cube ? bhl_cube_format(cube) : NULL;
    if (!text || !g_file_set_contents(self->filename, text->str, (gssize)text->len, &error))
        return report("cubesave", self->filename, error);
    return 0;
}

static void bhl_cube_save_class_init(BhlCubeSaveClass *class)
{
    describe(class, "cubesave", "save a look as a colour look-up table",
             offsetof(BhlCubeSave, filename));
    VIPS_OBJECT_CLASS(class)->build = save_build;
}

static void bhl_cube_save_init(G_GNUC_UNUSED BhlCubeSave *self)
{
}
