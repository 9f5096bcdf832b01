daemon_sources += files(
  'keys.c',
  'merge.c',
  'recipe.c',
  'sidecar.c',
  'values.c',
)
