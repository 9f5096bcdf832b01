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
daemon_sources += import('gnome').compile_resources('proof_resources', 'proof_page/resources.xml',
  source_dir: 'proof_page', c_name: 'proof')
