#include "vips-op/cube/cube.h"

static void append_numbers(GString *text, const char *keyword, const float *numbers, int count)
{
    char number[G_ASCII_DTOSTR_BUF_SIZE];

    g_string_append(text, keyword);
    for (int i = 0; i < count; i++) {
        g_string_append(text, g_ascii_formatd(number, sizeof number, "%.6f", numbers[i]));
        g_string_append_c(text, i == count - 1 ? '\n' : ' ');
    }
}

/* Lines are short, as other readers have small buffers. */
static void append_profile(GString *text, GBytes *profile)
{
    const gsize per_line = 72;
    gsize size = 0;
    const guchar *data = g_bytes_get_data(profile, &size);

    for (gsize at = 0; at < size; at += per_line) {
        g_autofree char *line = g_base64_encode(data + at, MIN(per_line, size - at));
        g_string_append_printf(text, "# bhl-icc %s\n", line);
    }
}

static void append_range(GString *text, const char *keyword, const BhlCubePart *part)
{
    if (!bhl_cube_part_has_unit_domain(part))
        append_numbers(text, keyword, (float[]){part->least[0], part->most[0]}, 2);
}

static gboolean has_one_range(const BhlCubePart *part)
{
    return part->least[1] == part->least[0] && part->least[2] == part->least[0] &&
           part->most[1] == part->most[0] && part->most[2] == part->most[0];
}

/* Adobe's dialect has DOMAIN lines and one part. Only Resolve's has both parts, with a range for
 * each, and strict readers refuse a mixture. That is left for a file that was read as one. */
static void append_domains(GString *text, const BhlCube *cube)
{
    const gboolean both = cube->curves.size && cube->table.size;
    const BhlCubePart *first = cube->curves.size ? &cube->curves : &cube->table;

    if (both && has_one_range(first))
        append_range(text, "LUT_1D_INPUT_RANGE ", first);
    else if (!bhl_cube_part_has_unit_domain(first)) {
        append_numbers(text, "DOMAIN_MIN ", first->least, 3);
        append_numbers(text, "DOMAIN_MAX ", first->most, 3);
    }
    if (both)
        append_range(text, "LUT_3D_INPUT_RANGE ", &cube->table);
}

GString *bhl_cube_format(const BhlCube *cube)
{
    GString *text = g_string_new(NULL);

    g_string_append_printf(text, "# bhl-look %d\n", BHL_CUBE_VERSION);
    if (cube->profile)
        append_profile(text, cube->profile);
    else if (cube->srgb)
        g_string_append(text, "# bhl-space srgb\n");
    if (cube->curves.size)
        g_string_append_printf(text, "LUT_1D_SIZE %d\n", cube->curves.size);
    if (cube->table.size)
        g_string_append_printf(text, "LUT_3D_SIZE %d\n", cube->table.size);
    append_domains(text, cube);
    for (int i = 0; i < cube->curves.size; i++)
        append_numbers(text, "", cube->curves.triples + 3 * i, 3);
    for (int i = 0; i < bhl_cube_table_count(cube); i++)
        append_numbers(text, "", cube->table.triples + 3 * i, 3);
    return text;
}
