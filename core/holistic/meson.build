core_sources += files(
  'gamma.c',
  'mggd.c',
  'transport.c',
)
kernel_sources += files('kernels.c')
