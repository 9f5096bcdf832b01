daemon_sources += files(
  'hald.c',
  'mosaic.c',
  'operation.c',
  'output_space.c',
  'rendition.c',
  'tap.c',
  'thumbnail.c',
)
