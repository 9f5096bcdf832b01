core_sources += files(
  'pool.c',
  'verdict.c',
)
