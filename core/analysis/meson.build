core_sources += files(
  'alignment.c',
  'analysis.c',
  'chart.c',
  'edges.c',
  'landmarks.c',
  'palette.c',
  'regions.c',
  'samples.c',
  'slic.c',
)
kernel_sources += files('kernels.c')
