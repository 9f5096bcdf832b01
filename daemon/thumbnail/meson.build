daemon_sources += files(
  'appearance.c',
  'thumbnail.c',
  'thumbnail_sampler.c',
)
