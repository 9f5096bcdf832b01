synthetic = static_library('synthetic', 'draw.c', 'dead_leaves.c', dependencies: core_dep)

foreach name : ['fit', 'linalg', 'match', 'mggd', 'palette']
  test(name, executable(name, name + '.c', link_with: synthetic, dependencies: [check_main, core_dep, lcms]),
    suite: 'core', timeout: 300)
endforeach

kernel_tests = executable('kernels', 'kernels.c', link_with: synthetic,
  dependencies: [check_main, core_dep])
foreach tier, number : tier_numbers
  test('kernels-' + tier, kernel_tests, suite: 'core', env: {'BHL_TEST_TIER': number}, timeout: 300)
endforeach
