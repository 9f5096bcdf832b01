core_sources += files(
  'alignment.c',
  'analysis.c',
  'edges.c',
  'landmarks.c',
  'palette.c',
  'range.c',
  'samples.c',
  'slic.c',
)
kernel_sources += files('kernels.c')
