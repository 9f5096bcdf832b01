daemon_sources += files(
  'hald.c',
  'look_file.c',
  'method.c',
  'operation.c',
  'output_space.c',
  'rendition.c',
  'series.c',
)
