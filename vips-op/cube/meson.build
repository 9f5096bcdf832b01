cube_sources = files(
  'cube.c',
  'foreign.c',
  'format.c',
  'image.c',
  'parse.c',
)
