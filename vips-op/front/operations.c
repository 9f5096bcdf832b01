#include "vips-op/front/operations.h"

#include <math.h>

#define NEEDED(field) VIPS_ARGUMENT_REQUIRED_INPUT, offsetof(BhlOperation, field)
#define OPTION(field) VIPS_ARGUMENT_OPTIONAL_INPUT, offsetof(BhlOperation, field)
#define RESULT(field) VIPS_ARGUMENT_REQUIRED_OUTPUT, offsetof(BhlOperation, field)
#define REPORT(field) VIPS_ARGUMENT_OPTIONAL_OUTPUT, offsetof(BhlOperation, field)

#define PICTURE VIPS_BHL_ARGUMENT_PICTURE
#define MASK VIPS_BHL_ARGUMENT_MASK
#define SHAPES_LOOK VIPS_BHL_ARGUMENT_SHAPES_LOOK
#define EVIDENCE (SHAPES_LOOK | VIPS_BHL_ARGUMENT_BEARS_ON_INTENT)
#define BY_FRAME VIPS_BHL_ARGUMENT_BY_FRAME
#define REUSABLE VIPS_BHL_ARGUMENT_REUSABLE
#define NO_SETTING VIPS_BHL_ARGUMENT_NO_SETTING
#define EXAMPLE (PICTURE | EVIDENCE | REUSABLE)
#define TRIM (VIPS_BHL_ARGUMENT_TRIM | BY_FRAME)

#define RECTANGLE(name, field, for_mask)                                                           \
    {name,                                                                                         \
     "In place of " for_mask ": left,top,width,height in pixels or %",                             \
     ARGUMENT_STRING,                                                                              \
     OPTION(field),                                                                                \
     .role = NO_SETTING,                                                                           \
     .mask = (for_mask)}

static const Argument source[] = {
    {"source", "Picture to recolour", ARGUMENT_IMAGE, NEEDED(source), .role = PICTURE},
    {},
};

static const Argument example[] = {
    {"example", "Picture with the wanted colours", ARGUMENT_IMAGE, NEEDED(examples[0]),
     .role = EXAMPLE},
    {},
};

static const Argument more_sources[] = {
    {"sources", "Further frames of the source's series", ARGUMENT_IMAGES, OPTION(sources),
     .role = NO_SETTING},
    {},
};

static const Argument picture_out[] = {
    {"out", "Recoloured picture", ARGUMENT_IMAGE, RESULT(out)},
    {},
};

static const Argument sample_out[] = {
    {"out", "A small picture that a fit can take in the source's place", ARGUMENT_IMAGE,
     RESULT(out)},
    {},
};

static const Argument look_out[] = {
    {"look", "The look, to save as .cube, .icc or a Hald PNG", ARGUMENT_IMAGE, RESULT(out)},
    {},
};

static const Argument strength[] = {
    {"strength", "How much of the change to make", ARGUMENT_DOUBLE, OPTION(strength), 0, 1, 1,
     BY_FRAME},
    {},
};

static const Argument more_examples[] = {
    {"weight", "Share of the first example", ARGUMENT_DOUBLE, OPTION(weights[0]), 0, 1000, 1,
     EVIDENCE},
    {"example2", "Second example", ARGUMENT_IMAGE, OPTION(examples[1]), .role = EXAMPLE},
    {"weight2", "Share of the second example", ARGUMENT_DOUBLE, OPTION(weights[1]), 0, 1000, 1,
     EVIDENCE},
    {"example3", "Third example", ARGUMENT_IMAGE, OPTION(examples[2]), .role = EXAMPLE},
    {"weight3", "Share of the third example", ARGUMENT_DOUBLE, OPTION(weights[2]), 0, 1000, 1,
     EVIDENCE},
    {"example4", "Fourth example", ARGUMENT_IMAGE, OPTION(examples[3]), .role = EXAMPLE},
    {"weight4", "Share of the fourth example", ARGUMENT_DOUBLE, OPTION(weights[3]), 0, 1000, 1,
     EVIDENCE},
    {},
};

static const Argument source_mask[] = {
    {"source-mask", "White where the fit sees the source", ARGUMENT_IMAGE, OPTION(source_mask),
     .role = MASK | EVIDENCE},
    RECTANGLE("source-rect", source_rect, "source-mask"),
    {},
};

static const Argument example_mask[] = {
    {"example-mask", "White where the fit sees the first example", ARGUMENT_IMAGE,
     OPTION(example_mask), .role = MASK | EVIDENCE | REUSABLE},
    RECTANGLE("example-rect", example_rect, "example-mask"),
    {},
};

static const Argument result_mask[] = {
    {"mask", "White where the result applies", ARGUMENT_IMAGE, OPTION(mask),
     .role = MASK | BY_FRAME},
    RECTANGLE("rect", rect, "mask"),
    {},
};

static const Argument fitting[] = {
    {"intent", "What to take from the example", ARGUMENT_INTENT, OPTION(intent),
     .role = SHAPES_LOOK},
    {"iterations", "Steps of the mixture fit", ARGUMENT_INT, OPTION(iterations), 1, 1000,
     BHL_USUAL_ITERATIONS, SHAPES_LOOK},
    {"smoothness", "How firmly neighbouring pixels keep their relation", ARGUMENT_DOUBLE,
     OPTION(smoothness), 0, 1, BHL_USUAL_SMOOTHNESS, SHAPES_LOOK},
    {"palette", "How much of the example's palette a mood takes", ARGUMENT_DOUBLE, OPTION(palette),
     0, 1, 0.5, SHAPES_LOOK},
    {},
};

static const Argument keeping[] = {
    {"keep-lightness", "Keep the source's lightness", ARGUMENT_DOUBLE, OPTION(keep_lightness), 0, 1,
     0, SHAPES_LOOK},
    {"keep-skin", "Keep skin colours plausible", ARGUMENT_DOUBLE, OPTION(keep_skin), 0, 1, 0,
     SHAPES_LOOK},
    {"keep-white", "Keep whites neutral and clean", ARGUMENT_DOUBLE, OPTION(keep_white), 0, 1, 0,
     SHAPES_LOOK},
    {},
};

static const Argument evening[] = {
    {"match-to", "Hero frame to which each frame is matched first", ARGUMENT_IMAGE, OPTION(hero),
     .role = EXAMPLE | BY_FRAME},
    {},
};

static const Argument trims[] = {
    {"exposure", "Stops by which to brighten the result", ARGUMENT_DOUBLE, OPTION(exposure), -4, 4,
     0, TRIM},
    {"warmth", "Stops of red against blue to add to the result", ARGUMENT_DOUBLE, OPTION(warmth),
     -2, 2, 0, TRIM},
    {"tint", "Stops of magenta against green to add to the result", ARGUMENT_DOUBLE, OPTION(tint),
     -1, 1, 0, TRIM},
    {},
};

static const Argument chosen[] = {
    {"chosen", "The intent that was used", ARGUMENT_STRING, REPORT(chosen)},
    {},
};

static const Argument fit_report[] = {
    {"confidence", "How likely the result is to be right", ARGUMENT_DOUBLE, REPORT(confidence), 0,
     1, 0},
    {"fit-time", "Milliseconds spent on the fit", ARGUMENT_DOUBLE, REPORT(fit_time), 0, 1e9, 0},
    {},
};

static const Argument choosing[] = {
    {"report", "The intent, the confidence and the verdicts as text", ARGUMENT_LINE,
     RESULT(report)},
    {"verdicts", "For each frame: 0 if it belongs, 1 if it is blank, 2 if it is a stranger",
     ARGUMENT_INTS, REPORT(verdicts)},
    {},
};

static const Argument grain[] = {
    {"keep-grain", "Keep noise and JPEG blocks from growing", ARGUMENT_DOUBLE, OPTION(keep_grain),
     0, 1, 0, BY_FRAME},
    {},
};

static const Argument calm_grain[] = {
    {"keep-grain", "Keep noise and JPEG blocks from growing", ARGUMENT_DOUBLE, OPTION(keep_grain),
     0, 1, 0.75, BY_FRAME},
    {},
};

static const Argument applying[] = {
    {"in", "Picture to recolour", ARGUMENT_IMAGE, NEEDED(source), .role = PICTURE | NO_SETTING},
    {"look", "A look from bhl_fit, a .cube or .icc file, or a Hald image", ARGUMENT_IMAGE,
     NEEDED(look), .role = VIPS_BHL_ARGUMENT_LOOK | BY_FRAME | REUSABLE},
    {"look-profile", "ICC profile of a look that names no colour space", ARGUMENT_STRING,
     OPTION(look_profile), .role = VIPS_BHL_ARGUMENT_PROFILE | BY_FRAME},
    {"stream", "Read the input while writing; the two must be different files", ARGUMENT_FLAG,
     OPTION(stream), .role = NO_SETTING},
    {},
};

static const Argument comparing[] = {
    {"result", "The source after recolouring", ARGUMENT_IMAGE, NEEDED(result)},
    {"report", "The four figures as text", ARGUMENT_LINE, RESULT(report)},
    {"ssim", "Structural similarity to the source", ARGUMENT_DOUBLE, REPORT(ssim), -1, 1, 0},
    {"psnr", "Peak signal-to-noise ratio against the source, in dB", ARGUMENT_DOUBLE, REPORT(psnr),
     -INFINITY, INFINITY, 0},
    {"wasserstein", "Sliced Wasserstein distance to the example's colours", ARGUMENT_DOUBLE,
     REPORT(wasserstein), 0, INFINITY, 0},
    {"frechet", "Frechet distance to the example's colours", ARGUMENT_DOUBLE, REPORT(frechet), 0,
     INFINITY, 0},
    {"delta-e", "Mean CIEDE2000 difference from the source", ARGUMENT_DOUBLE, REPORT(delta_e), 0,
     INFINITY, 0},
    {},
};

static const Argument stylizing[] = {
    {"content", "Picture to stylise", ARGUMENT_IMAGE, NEEDED(source)},
    {"style", "Picture with the wanted colours and texture", ARGUMENT_IMAGE, NEEDED(examples[0])},
    {"out", "Stylised picture", ARGUMENT_IMAGE, RESULT(out)},
    {"model", "File of networks, made by bhl-edm-model", ARGUMENT_STRING, OPTION(model)},
    {"network", "cascade, the default, or hourglass, which is faster", ARGUMENT_STRING,
     OPTION(network)},
    {"levels", "Levels to match, from 1 (fine) to 4 (coarse), such as 2,1", ARGUMENT_STRING,
     OPTION(levels)},
    {"working-size", "Longest side of the copies that the networks see", ARGUMENT_INT,
     OPTION(working_size), 16, 2048, 1024},
    {"content-mask", "White where the statistics see the content", ARGUMENT_IMAGE,
     OPTION(source_mask), .role = MASK},
    RECTANGLE("content-rect", source_rect, "content-mask"),
    {"style-mask", "White where the statistics see the first style", ARGUMENT_IMAGE,
     OPTION(example_mask), .role = MASK},
    RECTANGLE("style-rect", example_rect, "style-mask"),
    {"weight", "Share of the first style", ARGUMENT_DOUBLE, OPTION(weights[0]), 0, 1000, 1},
    {"style2", "Second style", ARGUMENT_IMAGE, OPTION(examples[1])},
    {"weight2", "Share of the second style", ARGUMENT_DOUBLE, OPTION(weights[1]), 0, 1000, 1},
    {"style3", "Third style", ARGUMENT_IMAGE, OPTION(examples[2])},
    {"weight3", "Share of the third style", ARGUMENT_DOUBLE, OPTION(weights[2]), 0, 1000, 1},
    {"style4", "Fourth style", ARGUMENT_IMAGE, OPTION(examples[3])},
    {"weight4", "Share of the fourth style", ARGUMENT_DOUBLE, OPTION(weights[3]), 0, 1000, 1},
    {},
};

const OperationInfo operation_infos[] = {
    {"VipsBhlTransfer",
     "bhl_transfer",
     "give a picture the colours of an example",
     {source, example, picture_out, strength, fitting, keeping, chosen, fit_report, grain,
      result_mask, source_mask, example_mask, more_examples, evening, trims}},
    {"VipsBhlFit",
     "bhl_fit",
     "fit a look that gives a picture the colours of an example",
     {source, example, look_out, strength, fitting, keeping, chosen, fit_report, source_mask,
      example_mask, more_examples, more_sources, evening, trims}},
    {"VipsBhlSample",
     "bhl_sample",
     "reduce a picture to the pixels that a fit sees",
     {source, sample_out, source_mask, evening}},
    {"VipsBhlChoose",
     "bhl_choose",
     "find the frames that belong to a series, and their intent",
     {source, example, choosing, chosen, fit_report, source_mask, example_mask, more_examples,
      more_sources, evening}},
    {"VipsBhlApply",
     "bhl_apply",
     "apply a look or a colour look-up table",
     {applying, picture_out, strength, grain, result_mask, evening, trims, fit_report}},
    {"VipsBhlCompare",
     "bhl_compare",
     "measure a result against its source and its example",
     {source, example, comparing}},
    {"VipsEdmTransfer",
     "edm_transfer",
     "give a picture the whole colour distribution of an example",
     {source, example, picture_out, strength, calm_grain, result_mask, source_mask, example_mask,
      more_examples, keeping, evening, trims, fit_report}},
    {"VipsEdmStylize",
     "edm_stylize",
     "give a picture the colours and texture of a style",
     {stylizing, strength, result_mask}},
    {},
};

VipsBhlArgumentFlags vips_bhl_argument_flags(const char *name)
{
    for (const OperationInfo *info = operation_infos; info->type_name; info++)
        for (const Argument *const *list = info->arguments; *list; list++)
            for (const Argument *argument = *list; argument->name; argument++)
                if (argument->flags & VIPS_ARGUMENT_INPUT && g_str_equal(argument->name, name))
                    return argument->role;
    return 0;
}
