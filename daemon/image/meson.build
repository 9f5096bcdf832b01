daemon_sources += files(
  'hald.c',
  'look_file.c',
  'method.c',
  'mosaic.c',
  'operation.c',
  'output_space.c',
  'rendition.c',
  'series.c',
  'tap.c',
  'thumbnail.c',
)
