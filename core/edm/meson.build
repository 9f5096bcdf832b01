core_sources += files(
  'colour_map.c',
  'features.c',
  'layer.c',
  'quantiles.c',
  'rank.c',
  'whitening.c',
)
kernel_sources += files('kernels.c')
