daemon_sources += files(
  'draft.c',
  'fault.c',
  'files.c',
  'fingerprint.c',
  'json.c',
  'log.c',
  'options.c',
  'pipeline.c',
  'privacy.c',
  'studio.c',
  'text.c',
)
