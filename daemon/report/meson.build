daemon_sources += files(
  'notes.c',
  'prometheus.c',
  'proof.c',
  'proof_frame.c',
  'proof_pictures.c',
  'report_file.c',
  'reporter.c',
  'status_file.c',
  'summary.c',
  'timings.c',
)
