/* SSIM and PSNR between two pictures of one size, gathered row by row. */
#pragma once

#include "core/base/colours.h"

typedef struct BhlSsim BhlSsim;

BhlSsim *bhl_ssim_new(int width, int height);
void bhl_ssim_free(BhlSsim *window_sums);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(BhlSsim, bhl_ssim_free)

/* Takes the next row of each, as finite sRGB values with white at 1. The weights are a's. */
void bhl_ssim_add_row(BhlSsim *window_sums, const BhlColours *a, const BhlColours *b);

/* Of Rec. 601 luma, in Wang's Gaussian window wherever that lies wholly inside the picture. */
double bhl_ssim_mean(const BhlSsim *window_sums);
/* In decibels, over all three channels; infinite for equal pictures. */
double bhl_ssim_psnr(const BhlSsim *window_sums);
