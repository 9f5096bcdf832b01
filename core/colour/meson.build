core_sources += files(
  'grain.c',
  'look.c',
  'recolour.c',
  'space.c',
  'table.c',
)
pixel_sources = files('kernels/tier.c')
