front_sources = files(
  'api.c',
  'argument.c',
  'operations.c',
  'register.c',
)
