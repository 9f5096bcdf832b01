/* Rectangles that stand in for masks. */
#include "vips-op/operation.h"

#define NUMBER "([0-9]+(?:\\.[0-9]*)?|\\.[0-9]+) *(%|px)?"
#define GAP "(?: *, *| +)"

gboolean vips_bhl_is_rectangle(const char *text)
{
    return g_regex_match_simple("^ *(?:[-+]?[0-9.]+ *(?:%|px)?[ ,;]*+){2,}+$", text,
                                G_REGEX_RAW | G_REGEX_CASELESS, 0) &&
           strpbrk(text, " ,;");
}

static const char *parse(const char *text, BhlRectangle *rectangle)
{
    g_autoptr(GRegex) pattern = g_regex_new("^ *" NUMBER GAP NUMBER GAP NUMBER GAP NUMBER " *$",
                                            G_REGEX_RAW | G_REGEX_CASELESS, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;

    if (!g_regex_match(pattern, text, 0, &match))
        return "write its left, top, width and height, such as 10,20,300,200 or 5%,5%,20%,30%";
    for (int i = 0; i < 4; i++) {
        g_autofree char *digits = g_match_info_fetch(match, 2 * i + 1);
        g_autofree char *unit = g_match_info_fetch(match, 2 * i + 2);
        const double value = g_ascii_strtod(digits, NULL);
        const gboolean percent = !g_strcmp0(unit, "%");
        if (!percent && value != (double)(int)MIN(value, G_MAXINT))
            return "pixels must be whole numbers; for a share of the picture, add %";
        if (i >= 2 && value == 0)
            return "its width and height must be more than 0";
        (percent ? rectangle->share : rectangle->pixels)[i] = percent ? value / 100 : value;
    }
    return MAX(rectangle->share[0] + rectangle->share[2],
               rectangle->share[1] + rectangle->share[3]) > 1 + 1e-9
               ? "it reaches beyond 100%; its last two numbers are a width and a height"
               : NULL;
}

VipsImage *vips_bhl_rectangle(const char *text)
{
    BhlRectangle rectangle = {};
    const char *problem = parse(text, &rectangle);

    if (problem) {
        vips_error("bhl", "\"%s\" is not a rectangle: %s", text, problem);
        return NULL;
    }
    VipsImage *image = vips_image_new_from_memory_copy("\xff", 1, 1, 1, 1, VIPS_FORMAT_UCHAR);
    g_object_set_data_full(G_OBJECT(image), BHL_RECTANGLE_KEY,
                           g_memdup2(&rectangle, sizeof rectangle), g_free);
    return image;
}
