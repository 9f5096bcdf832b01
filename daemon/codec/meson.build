daemon_sources += files(
  'formats.c',
  'load.c',
  'overlay.c',
  'metadata.c',
  'save.c',
  'sniff.c',
  'tiff_tags.c',
)
subdir('containers')
