project('bhl', 'c',
  version: '0.2.0',
  license: 'LGPL-2.1-or-later',
  meson_version: '>= 0.63',
  # gnu2x is the name that Debian's Meson knows for GNU C23.
  default_options: ['buildtype=release', 'c_std=gnu2x', 'warning_level=2'])

cc = meson.get_compiler('c')
least_version = {'gcc': '16', 'clang': '22'}.get(cc.get_id(), '0')
if cc.version().version_compare('<' + least_version)
  error('bhl is written in C23, and needs GCC 16 or Clang 22; name one in CC')
endif
add_project_arguments(
  '-D_GNU_SOURCE', '-DBHL_VERSION="@0@"'.format(meson.project_version()),
  '-Wshadow', '-Wmissing-prototypes', '-Wno-missing-field-initializers',
  language: 'c')

# Headers are included by their path from here, which shows the layer that they belong to.
root_include = include_directories('.')
libdir = get_option('prefix') / get_option('libdir')
# What is installed outside /usr finds its library without ldconfig.
install_rpath = get_option('prefix') == '/usr' ? '' : libdir

maths = cc.find_library('m')
glib = dependency('glib-2.0', version: '>= 2.72', include_type: 'system')
json = dependency('json-glib-1.0', include_type: 'system')
vips = dependency('vips', version: '>= 8.14', include_type: 'system')
if not cc.has_type('VipsImage_autoptr', prefix: '#include <vips/vips.h>', dependencies: vips)
  add_project_arguments('-DBHL_DECLARE_VIPS_AUTOPTRS', language: 'c')
endif

subdir('core')
subdir('vips-op')
subdir('daemon')
subdir('systemd')
subdir('man')
subdir('tests')
subdir('bench')

install_data('scripts/bhl-edm-model', install_dir: get_option('bindir'), install_mode: 'rwxr-xr-x')
