daemon_sources += files(
  'notes.c',
  'proof.c',
  'proof_pictures.c',
  'report_file.c',
  'reporter.c',
  'summary.c',
  'timings.c',
)
