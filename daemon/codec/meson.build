daemon_sources += files(
  'formats.c',
  'load.c',
  'metadata.c',
  'save.c',
  'sniff.c',
  'tiff_tags.c',
)
