engine_sources += files(
  'icc_look.c',
  'inks.c',
  'mix.c',
  'previews.c',
  'render.c',
  'resample.c',
  'stored_look.c',
)
