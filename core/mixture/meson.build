core_sources += files(
  'field.c',
  'gmm.c',
  'posterior.c',
  'posterior_paper.c',
)
kernel_sources += files('kernels.c')
