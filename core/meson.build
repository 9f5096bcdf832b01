# Linked statically, a serial OpenBLAS starts in well under a millisecond and has no threads to
# compete with libvips's. Where there is no archive, the shared library serves.
openblas = dependency('openblas', include_type: 'system')
openblas_archive = openblas.get_variable('libdir') / 'libopenblas.a'
if import('fs').exists(openblas_archive)
  openblas = declare_dependency(link_args: openblas_archive,
    dependencies: [openblas.partial_dependency(compile_args: true), cc.find_library('gfortran'),
                   dependency('threads')])
endif

core_args = ['-fopenmp-simd', '-fno-math-errno', '-fno-trapping-math']
# Clang warns of each `omp simd` loop that it leaves scalar.
core_args += cc.get_supported_arguments('-Wno-pass-failed')

core_sources = []
kernel_sources = []
foreach subject : ['base', 'colour', 'holistic', 'analysis', 'map', 'mixture', 'treatment',
                   'match', 'fit', 'series', 'edm', 'metrics']
  subdir(subject)
endforeach

tiers = {'c': []}
if host_machine.cpu_family() == 'x86_64'
  tiers += {
    'avx2': ['-mavx2', '-mfma', '-mtune=haswell'],
    'avx512': ['-mavx512bw', '-mavx512dq', '-mavx512vl', '-mfma', '-mtune=skylake-avx512',
               '-mprefer-vector-width=512'],
  }
endif
# Left to itself, GCC fuses the products of a loop's last few pixels differently from the rest, so
# that a pixel would depend on where its tile ends. The networks need that freedom for their speed.
kernel_sets = {'kernels': [kernel_sources, []], 'pixels': [pixel_sources, ['-ffp-contract=on']]}
kernels = []
foreach tier, tier_args : tiers
  foreach name, set : kernel_sets
    kernels += static_library(name + '-' + tier, set[0],
      c_args: core_args + set[1] + tier_args + ['-DBHL_COMPILING_' + tier.to_upper()],
      include_directories: root_include,
      gnu_symbol_visibility: 'hidden',
      dependencies: glib)
  endforeach
endforeach

core = static_library('core', core_sources,
  c_args: core_args,
  include_directories: root_include,
  gnu_symbol_visibility: 'hidden',
  link_whole: kernels,
  dependencies: [glib, maths, openblas])
core_dep = declare_dependency(link_with: core, include_directories: root_include,
  dependencies: [glib, maths, openblas])

subdir('stylize')
