# server.py needs a guest, so scripts/test-service runs it.
test('machine', executable('machine', 'machine.c', dependencies: [check_main, daemon_dep]),
  suite: 'daemon', env: test_environment)

shared_module('clock_offset', 'clock_offset.c', dependencies: dependency('dl'),
  build_by_default: false)
