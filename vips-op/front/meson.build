front_sources = files(
  'api.c',
  'argument.c',
  'operations.c',
  'rectangle.c',
  'register.c',
)
