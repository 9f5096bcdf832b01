daemon_sources += files(
  'dispatcher.c',
  'scheduler.c',
  'service.c',
  'worker_pool.c',
)
