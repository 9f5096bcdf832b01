daemon_sources += files(
  'formats.c',
  'load.c',
  'redacted_source.c',
  'save.c',
  'sniff.c',
)
subdir('containers')
