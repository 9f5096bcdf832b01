systemd = dependency('systemd', required: false)
unit_dir = 'lib/systemd/system'
if systemd.found() and get_option('prefix') == '/usr'
  unit_dir = systemd.get_variable('systemd_system_unit_dir')
endif

script_dir = get_option('prefix') / get_option('datadir') / 'bhl'
install_data('link-options', install_dir: script_dir, install_mode: 'rwxr-xr-x')

fs = import('fs')
foreach unit : ['bhl@.service', 'bhl-batch@.service']
  configure_file(input: unit + '.in', output: unit, install_dir: unit_dir, configuration: {
    'BINDIR': get_option('prefix') / get_option('bindir'),
    'CONFINEMENT': fs.read('confinement.conf').replace('@SCRIPTDIR@', script_dir),
    'DEPENDENCIES': fs.read('dependencies.conf'),
  })
endforeach
install_data('bhl-batch@.timer', 'bhl-mounts@.target', install_dir: unit_dir)
install_data('bhl.sysusers', rename: 'bhl.conf', install_dir: 'lib/sysusers.d')
