cube_sources = files(
  'cube.c',
  'format.c',
  'image.c',
  'layout.c',
  'parse.c',
)
