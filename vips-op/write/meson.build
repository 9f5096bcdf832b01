engine_sources += files(
  'icc_look.c',
  'mix.c',
  'previews.c',
  'render.c',
  'resample.c',
  'stored_look.c',
)
