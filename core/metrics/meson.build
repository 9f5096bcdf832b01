core_sources += files(
  'distances.c',
  'ssim.c',
)
kernel_sources += files('kernels.c')
