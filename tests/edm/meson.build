seeded = declare_dependency(
  link_with: static_library('seeded', 'seeded.c', dependencies: network_dep),
  dependencies: [check_main, network_dep])

edm_tests = {
  'layer': [[], []],
  'model': ['model_fuzzer.c', []],
  'reference': [[], pictures],
  'transfer': [[], pictures],
  'stylize': [[], pictures],
}
foreach name, extra : edm_tests
  test('edm-' + name,
    executable('edm-' + name, name + '.c', extra[0], dependencies: [seeded, extra[1]]),
    suite: 'edm', env: test_environment, depends: layout, timeout: 300)
endforeach

network_tests = executable('edm-network', 'network.c', dependencies: seeded)
foreach tier, number : tier_numbers
  test('edm-network-' + tier, network_tests, suite: 'edm', env: {'BHL_TEST_TIER': number},
    timeout: 300)
endforeach

test('edm-converter', find_program('python3'), args: ['-B', '-m', 'tests.edm.converter'],
  workdir: meson.project_source_root(),
  suite: 'edm', env: test_environment, depends: layout, timeout: 300)
