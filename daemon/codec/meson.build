daemon_sources += files(
  'formats.c',
  'load.c',
  'overlay.c',
  'save.c',
  'sniff.c',
)
subdir('containers')
