#include "vips-op/front/operations.h"

#include <math.h>

#define NEEDED(field) VIPS_ARGUMENT_REQUIRED_INPUT, offsetof(BhlOperation, field)
#define OPTION(field) VIPS_ARGUMENT_OPTIONAL_INPUT, offsetof(BhlOperation, field)
#define RESULT(field) VIPS_ARGUMENT_REQUIRED_OUTPUT, offsetof(BhlOperation, field)
#define REPORT(field) VIPS_ARGUMENT_OPTIONAL_OUTPUT, offsetof(BhlOperation, field)

static const Argument pair[] = {
    {"source", "Picture to recolour", ARGUMENT_IMAGE, NEEDED(source)},
    {"example", "Picture with the wanted colours", ARGUMENT_IMAGE, NEEDED(examples[0])},
    {0},
};

static const Argument picture_out[] = {
    {"out", "Recoloured picture", ARGUMENT_IMAGE, RESULT(out)},
    {0},
};

static const Argument look_out[] = {
    {"look", "The look, to save as .cube or as a Hald PNG", ARGUMENT_IMAGE, RESULT(out)},
    {0},
};

static const Argument strength[] = {
    {"strength", "How much of the change to make", ARGUMENT_DOUBLE, OPTION(strength), 0, 1, 1},
    {0},
};

static const Argument more_examples[] = {
    {"weight", "Share of the first example", ARGUMENT_DOUBLE, OPTION(weights[0]), 0, 1000, 1},
    {"example2", "Second example", ARGUMENT_IMAGE, OPTION(examples[1])},
    {"weight2", "Share of the second example", ARGUMENT_DOUBLE, OPTION(weights[1]), 0, 1000, 1},
    {"example3", "Third example", ARGUMENT_IMAGE, OPTION(examples[2])},
    {"weight3", "Share of the third example", ARGUMENT_DOUBLE, OPTION(weights[2]), 0, 1000, 1},
    {"example4", "Fourth example", ARGUMENT_IMAGE, OPTION(examples[3])},
    {"weight4", "Share of the fourth example", ARGUMENT_DOUBLE, OPTION(weights[3]), 0, 1000, 1},
    {0},
};

static const Argument fit_masks[] = {
    {"source-mask", "White where the fit sees the source", ARGUMENT_IMAGE, OPTION(source_mask)},
    {"example-mask", "White where the fit sees the first example", ARGUMENT_IMAGE,
     OPTION(example_mask)},
    {0},
};

static const Argument fitting[] = {
    {"intent", "What to take from the example", ARGUMENT_INTENT, OPTION(intent)},
    {"iterations", "Steps of the mixture fit", ARGUMENT_INT, OPTION(iterations), 1, 1000, 20},
    {"smoothness", "How firmly neighbouring pixels keep their relation", ARGUMENT_DOUBLE,
     OPTION(smoothness), 0, 1, 0.5},
    {"palette", "How much of the example's palette a mood takes", ARGUMENT_DOUBLE, OPTION(palette),
     0, 1, 0.5},
    {"keep-lightness", "Keep the source's lightness", ARGUMENT_DOUBLE, OPTION(keep_lightness), 0, 1,
     0},
    {"keep-skin", "Keep skin colours plausible", ARGUMENT_DOUBLE, OPTION(keep_skin), 0, 1, 0},
    {"keep-white", "Keep whites neutral and clean", ARGUMENT_DOUBLE, OPTION(keep_white), 0, 1, 0},
    {"chosen", "The intent that was used", ARGUMENT_STRING, REPORT(chosen)},
    {"confidence", "How well the evidence supports that intent", ARGUMENT_DOUBLE,
     REPORT(confidence), 0, 1, 0},
    {"fit-time", "Milliseconds spent on the fit", ARGUMENT_DOUBLE, REPORT(fit_time), 0, 1e9, 0},
    {0},
};

static const Argument result_mask[] = {
    {"mask", "White where the result applies", ARGUMENT_IMAGE, OPTION(mask)},
    {0},
};

static const Argument grain[] = {
    {"keep-grain", "Keep noise and JPEG blocks from growing", ARGUMENT_DOUBLE, OPTION(keep_grain),
     0, 1, 0},
    {0},
};

static const Argument calm_grain[] = {
    {"keep-grain", "Keep noise and JPEG blocks from growing", ARGUMENT_DOUBLE, OPTION(keep_grain),
     0, 1, 0.75},
    {0},
};

static const Argument applying[] = {
    {"in", "Picture to recolour", ARGUMENT_IMAGE, NEEDED(source)},
    {"look", "A look from bhl_fit, a .cube file or a Hald image", ARGUMENT_IMAGE, NEEDED(look)},
    {"look-profile", "ICC profile of a look that names no colour space", ARGUMENT_STRING,
     OPTION(look_profile)},
    {"stream", "Read the input while writing; the two must be different files", ARGUMENT_FLAG,
     OPTION(stream)},
    {0},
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
    {0},
};

static const Argument stylizing[] = {
    {"content", "Picture to stylise", ARGUMENT_IMAGE, NEEDED(source)},
    {"style", "Picture with the wanted colours and texture", ARGUMENT_IMAGE, NEEDED(examples[0])},
    {"out", "Stylised picture", ARGUMENT_IMAGE, RESULT(out)},
    {"model", "File of networks, made by bhl-edm-model", ARGUMENT_STRING, OPTION(model)},
    {"levels", "Levels to match, from 1 (fine) to 4 (coarse), such as 2,1", ARGUMENT_STRING,
     OPTION(levels)},
    {"working-size", "Longest side of the copies that the networks see", ARGUMENT_INT,
     OPTION(working_size), 16, 2048, 1024},
    {"content-mask", "White where the statistics see the content", ARGUMENT_IMAGE,
     OPTION(source_mask)},
    {"style-mask", "White where the statistics see the first style", ARGUMENT_IMAGE,
     OPTION(example_mask)},
    {"weight", "Share of the first style", ARGUMENT_DOUBLE, OPTION(weights[0]), 0, 1000, 1},
    {"style2", "Second style", ARGUMENT_IMAGE, OPTION(examples[1])},
    {"weight2", "Share of the second style", ARGUMENT_DOUBLE, OPTION(weights[1]), 0, 1000, 1},
    {"style3", "Third style", ARGUMENT_IMAGE, OPTION(examples[2])},
    {"weight3", "Share of the third style", ARGUMENT_DOUBLE, OPTION(weights[2]), 0, 1000, 1},
    {"style4", "Fourth style", ARGUMENT_IMAGE, OPTION(examples[3])},
    {"weight4", "Share of the fourth style", ARGUMENT_DOUBLE, OPTION(weights[3]), 0, 1000, 1},
    {0},
};

const OperationInfo operation_infos[] = {
    {"VipsBhlTransfer",
     "bhl_transfer",
     "give a picture the colours of an example",
     {pair, picture_out, strength, fitting, grain, result_mask, fit_masks, more_examples}},
    {"VipsBhlFit",
     "bhl_fit",
     "fit a look that gives a picture the colours of an example",
     {pair, look_out, strength, fitting, fit_masks, more_examples}},
    {"VipsBhlApply",
     "bhl_apply",
     "apply a look or a colour look-up table",
     {applying, picture_out, strength, grain, result_mask}},
    {"VipsBhlCompare",
     "bhl_compare",
     "measure a result against its source and its example",
     {pair, comparing}},
    {"VipsEdmTransfer",
     "edm_transfer",
     "give a picture the whole colour distribution of an example",
     {pair, picture_out, strength, calm_grain, result_mask, fit_masks, more_examples}},
    {"VipsEdmStylize",
     "edm_stylize",
     "give a picture the colours and texture of a style",
     {stylizing, strength, result_mask}},
    {0},
};
