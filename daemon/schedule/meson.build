daemon_sources += files(
  'cpus.c',
  'dispatcher.c',
  'handover.c',
  'mounts.c',
  'scheduler.c',
  'service.c',
  'worker_pool.c',
)
