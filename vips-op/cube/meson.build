cube_sources = files(
  'cube.c',
  'foreign.c',
  'format.c',
  'image.c',
  'layout.c',
  'parse.c',
)
