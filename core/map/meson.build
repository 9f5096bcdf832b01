core_sources += files(
  'bake.c',
  'blend.c',
  'keep.c',
  'light.c',
)
