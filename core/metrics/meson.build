core_sources += files(
  'distances.c',
  'ssim.c',
)
