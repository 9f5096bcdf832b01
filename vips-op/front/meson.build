front_sources = files(
  'api.c',
  'argument.c',
  'engine.c',
  'look_files.c',
  'operations.c',
  'rectangle.c',
  'register.c',
)
