daemon_dependencies = [
  front_dep, json, maths,
  dependency('libsystemd', include_type: 'system'),
  dependency('libtiff-4', version: '>= 4.5', include_type: 'system'),
  dependency('libxxhash', include_type: 'system'),
]

# base/meson.build lists the rest of that folder.
daemon_sources = files('base/remarks.c')
foreach subject : ['base', 'metadata', 'codec', 'image', 'thumbnail', 'sidecar', 'plan',
                   'report', 'work', 'schedule', 'commands']
  subdir(subject)
endforeach

# All but main(), for the sidecar fuzzer to link as well.
daemon_dep = declare_dependency(
  link_with: static_library('daemon', daemon_sources, dependencies: daemon_dependencies),
  dependencies: daemon_dependencies)

bhl = executable('bhl', 'main.c',
  dependencies: daemon_dep,
  install: true,
  install_rpath: install_rpath)

install_data('completion.bash', rename: 'bhl',
  install_dir: get_option('datadir') / 'bash-completion/completions')
