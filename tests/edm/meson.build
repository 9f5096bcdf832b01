seeded = declare_dependency(
  link_with: static_library('seeded', 'seeded.c', dependencies: network_dep),
  dependencies: [check_main, network_dep])

edm_tests = {
  'layer': [[], []],
  'model': ['model_fuzzer.c', []],
  'reference': [[], pictures],
  'transfer': [[], pictures],
}
foreach name, extra : edm_tests
  test('edm-' + name,
    executable('edm-' + name, name + '.c', extra[0], dependencies: [seeded, extra[1]]),
    suite: 'edm', env: test_environment, depends: layout, timeout: 300)
endforeach

stylize_tests = executable('edm-stylize', 'stylize.c', dependencies: [seeded, pictures])
test('edm-stylize', stylize_tests, suite: 'edm', env: test_environment, depends: layout,
  timeout: 300)
test('edm-stylize-hourglass', find_program('env'), args: ['BHL_TEST_HOURGLASS=1', stylize_tests],
  suite: 'edm', env: test_environment, depends: layout, timeout: 300)

test('edm-hourglass', executable('edm-hourglass', 'hourglass.c', dependencies: seeded),
  suite: 'edm', env: test_environment, workdir: meson.project_source_root(), timeout: 300)

network_tests = executable('edm-network', 'network.c', dependencies: seeded)
foreach tier, number : tier_numbers
  test('edm-network-' + tier, network_tests, suite: 'edm', env: {'BHL_TEST_TIER': number},
    timeout: 300)
endforeach

test('edm-converter', find_program('env'),
  args: ['PYTHONPATH=' + meson.project_source_root() / 'tests/vips-op', 'python3', '-B',
         files('converter.py')],
  suite: 'edm', env: test_environment, depends: layout, timeout: 300)
