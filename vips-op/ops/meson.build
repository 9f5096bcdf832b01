engine_sources += files(
  'choose.c',
  'compare.c',
  'edm_transfer.c',
  'frame.c',
  'inputs.c',
  'reference.c',
  'sample.c',
  'stamp.c',
  'transfer.c',
)
