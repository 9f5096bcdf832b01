engine_sources += files(
  'mix.c',
  'previews.c',
  'render.c',
  'stored_look.c',
)
