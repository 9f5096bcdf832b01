daemon_sources += files(
  'boxes.c',
  'jpeg.c',
  'linear.c',
  'png.c',
  'reader.c',
  'tiff.c',
  'tiff_tail.c',
  'webp.c',
)
daemon_dependencies += [
  common_dep,
  dependency('libheif', include_type: 'system'),
  dependency('libjpeg', include_type: 'system'),
]
