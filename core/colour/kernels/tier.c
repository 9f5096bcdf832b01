/* The table of core/colour/kernels.h, whose plain C defines the results. */
#include "core/colour/kernels/conversion.h"
#include "core/colour/kernels/gamut.h"
#include "core/colour/kernels/grain_limit.h"
#include "core/colour/kernels/inks.h"
#include "core/colour/kernels/lookup.h"
#include "core/colour/kernels/packing.h"
#ifdef __AVX2__
#include "core/colour/kernels/lookup_x86.h"
#endif

const BhlColourKernels BHL_IN_TIER(bhl_colour_kernels) = {
    .unpack = unpack,
    .pack = pack,
#ifdef __AVX2__
    .lookup8 = lookup8_x86,
#else
    .lookup8 = lookup8,
#endif
    .lookup16 = lookup16,
    .lookup_float = lookup_float,
    .lookup_inks = lookup_inks,
    .decode = decode,
    .encode = encode,
    .root = root,
    .square = square,
    .multiply = multiply,
    .expose = expose,
    .xyz_to_lab = xyz_to_lab,
    .lab_to_xyz = lab_to_xyz,
    .limit_gamut = limit_gamut,
    .limit_grain = limit_grain,
};
