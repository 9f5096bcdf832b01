daemon_sources += files(
  'arguments.c',
  'check.c',
  'fit.c',
  'init.c',
  'key_options.c',
  'operands.c',
  'pending.c',
  'run.c',
  'status.c',
  'transfer.c',
  'transfer_series.c',
  'watch.c',
)
