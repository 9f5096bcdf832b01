engine_sources += files(
  'encoding.c',
  'mask.c',
  'picture.c',
  'profile.c',
  'sampler.c',
  'spool.c',
  'translate.c',
)
