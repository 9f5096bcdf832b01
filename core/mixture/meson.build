core_sources += files(
  'correspondences.c',
  'field.c',
  'gmm.c',
  'grade.c',
  'posterior.c',
  'posterior_paper.c',
)
kernel_sources += files('kernels.c')
