daemon_sources += files(
  'xmp_sidecar.c',
)
