daemon_sources += files(
  'archive.c',
  'encode.c',
  'frames.c',
  'perform.c',
  'publish.c',
  'request.c',
  'shoot.c',
  'worker.c',
)
