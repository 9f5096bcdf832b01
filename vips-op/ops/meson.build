engine_sources += files(
  'compare.c',
  'edm_transfer.c',
  'inputs.c',
  'transfer.c',
)
