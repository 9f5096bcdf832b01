daemon_sources += files(
  'keys.c',
  'merge.c',
  'recipe.c',
  'sidecar.c',
)
daemon_dependencies += dependency('inih', include_type: 'system')
