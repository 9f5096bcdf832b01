core_sources += files(
  'bounds.c',
  'ends.c',
  'estimate.c',
  'mood.c',
  'posterior_bounded.c',
  'reading.c',
  'remainder.c',
  'statistics.c',
  'toning.c',
  'treatment.c',
)
