daemon_sources += files(
  'arguments.c',
  'ask.c',
  'check.c',
  'init.c',
  'run.c',
  'transfer.c',
  'watch.c',
)
