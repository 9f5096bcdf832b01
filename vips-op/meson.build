gmodule = dependency('gmodule-2.0', include_type: 'system')
lcms = dependency('lcms2', include_type: 'system')

subdir('common')
subdir('common/metadata')
subdir('cube')
cube = static_library('cube', cube_sources,
  include_directories: root_include,
  gnu_symbol_visibility: 'hidden',
  dependencies: common_dep)
cube_dep = declare_dependency(link_with: cube, include_directories: root_include,
  dependencies: common_dep)

engine_sources = []
foreach subject : ['read', 'write', 'ops', 'stylize']
  subdir(subject)
endforeach
engine = shared_module('engine', engine_sources,
  name_prefix: '',
  c_args: core_args,
  gnu_symbol_visibility: 'hidden',
  # Keeps our OpenBLAS apart from any other in the process, such as numpy's.
  link_args: '-Wl,--exclude-libs,ALL',
  dependencies: [core_dep, cube_dep, metadata_dep, network_dep, vips, lcms],
  install: true,
  install_dir: libdir / 'vips-bhl')

subdir('front')
front = shared_library('vips-bhl', front_sources,
  include_directories: root_include,
  dependencies: [cube_dep, dependency('dl')],
  version: meson.project_version(),
  install: true)
front_dep = declare_dependency(link_with: front, include_directories: root_include,
  dependencies: vips)

vips_version = vips.version().split('.')
modules_name = 'vips-modules-@0@.@1@'.format(vips_version[0], vips_version[1])
vips_libdir = vips.get_variable('libdir')
module = shared_module('bhl', 'front/module.c',
  name_prefix: 'vips-',
  # It calls nothing in libc, but Debian wants every library to name it.
  link_args: ['-Wl,--push-state,--no-as-needed', '-lc', '-Wl,--pop-state'],
  dependencies: [front_dep, gmodule],
  install: true,
  build_rpath: meson.current_build_dir(),
  install_rpath: install_rpath,
  install_dir: vips_libdir / modules_name)

# Gives the build tree the layout that is installed; see scripts/lay-out-build.
layout = custom_target('layout',
  output: 'layout.stamp',
  command: [files('../scripts/lay-out-build'), '@OUTPUT@', engine, module, vips_libdir, modules_name],
  build_by_default: true)
vips_home = meson.project_build_root() / 'vips-home'
meson.add_devenv({'VIPSHOME': vips_home})

install_headers('bhl.h', subdir: 'vips')
import('pkgconfig').generate(front,
  name: 'vips-bhl',
  description: 'Example-based colour transfer for libvips',
  libraries: install_rpath == '' ? [] : ['-Wl,-rpath,' + install_rpath],
  requires: 'vips')
