/* The C functions of bhl.h. */
#include "vips-op/bhl.h"

#include "vips-op/cube/cube.h"

gboolean vips_bhl_is_look(VipsImage *image)
{
    gboolean is_look = FALSE;

    return bhl_cube_recognise(image, &is_look, NULL) && is_look;
}

int vips_bhl_transfer(VipsImage *source, VipsImage *example, VipsImage **out, ...)
{
    va_list options;

    vips_bhl_init();
    va_start(options, out);
    int status = vips_call_split("bhl_transfer", options, source, example, out);
    va_end(options);
    return status;
}

int vips_bhl_fit(VipsImage *source, VipsImage *example, VipsImage **look, ...)
{
    va_list options;

    vips_bhl_init();
    va_start(options, look);
    int status = vips_call_split("bhl_fit", options, source, example, look);
    va_end(options);
    return status;
}

int vips_bhl_apply(VipsImage *in, VipsImage *look, VipsImage **out, ...)
{
    va_list options;

    vips_bhl_init();
    va_start(options, out);
    int status = vips_call_split("bhl_apply", options, in, look, out);
    va_end(options);
    return status;
}

int vips_bhl_sample(VipsImage *source, VipsImage **out, ...)
{
    va_list options;

    vips_bhl_init();
    va_start(options, out);
    int status = vips_call_split("bhl_sample", options, source, out);
    va_end(options);
    return status;
}

int vips_bhl_choose(VipsImage *source, VipsImage *example, ...)
{
    VipsArea *report = NULL;
    va_list options;

    vips_bhl_init();
    va_start(options, example);
    int status = vips_call_split("bhl_choose", options, source, example, &report);
    va_end(options);
    g_clear_pointer(&report, vips_area_unref);
    return status;
}

int vips_bhl_compare(VipsImage *source, VipsImage *example, VipsImage *result, ...)
{
    VipsArea *report = NULL;
    va_list options;

    vips_bhl_init();
    va_start(options, result);
    int status = vips_call_split("bhl_compare", options, source, example, result, &report);
    va_end(options);
    g_clear_pointer(&report, vips_area_unref);
    return status;
}

int vips_edm_transfer(VipsImage *source, VipsImage *example, VipsImage **out, ...)
{
    va_list options;

    vips_bhl_init();
    va_start(options, out);
    int status = vips_call_split("edm_transfer", options, source, example, out);
    va_end(options);
    return status;
}

int vips_edm_stylize(VipsImage *content, VipsImage *style, VipsImage **out, ...)
{
    va_list options;

    vips_bhl_init();
    va_start(options, out);
    int status = vips_call_split("edm_stylize", options, content, style, out);
    va_end(options);
    return status;
}
