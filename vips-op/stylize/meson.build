engine_sources += files(
  'edm_stylize.c',
  'model_file.c',
  'reduce.c',
)
