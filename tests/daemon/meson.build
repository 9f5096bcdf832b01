faults = shared_module('faults', 'faults.c',
  dependencies: dependency('dl'),
  override_options: ['b_sanitize=none'])

daemon_environment = test_environment
daemon_environment.set('BHL', bhl.full_path())
daemon_environment.set('BHL_FAULTS', faults.full_path())
daemon_environment.set('BHL_UNITS', meson.project_build_root() / 'systemd')

foreach name : ['arrivals', 'commands', 'confinement', 'crashes', 'deciding', 'doubt',
                'failures', 'keeping', 'manual',
                'outputs', 'planning', 'proof_sheet', 'service', 'sharing', 'shoots', 'sidecars']
  test(name, find_program('python3'), args: ['-B', files(name + '.py')],
    suite: 'daemon', env: daemon_environment, depends: [bhl, faults, layout], timeout: 600)
endforeach

test('mutations',
  executable('mutations', 'mutations.c', 'sidecar_fuzzer.c', dependencies: [check_main, daemon_dep]),
  suite: 'daemon', env: test_environment, timeout: 300)
