core_sources += files(
  'basis_grade.c',
  'basis_light.c',
  'calibration.c',
  'light_prior.c',
  'match.c',
  'overlay.c',
  'palette_light.c',
  'posterior_local.c',
  'posterior_regions.c',
  'same_set.c',
  'same_things.c',
  'shared_light.c',
)
