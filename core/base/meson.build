core_sources += files(
  'colours.c',
  'linalg.c',
  'matrix.c',
  'parallel.c',
  'sort.c',
)
