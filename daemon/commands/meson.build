daemon_sources += files(
  'arguments.c',
  'check.c',
  'init.c',
  'pending.c',
  'run.c',
  'status.c',
  'transfer.c',
  'watch.c',
)
