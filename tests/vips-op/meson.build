pictures = declare_dependency(
  link_with: static_library('pictures', 'harness.c', 'pictures.c',
    dependencies: [check_main, front_dep, lcms]),
  dependencies: [check_main, front_dep, lcms, maths])

foreach name : ['compare', 'degenerate', 'kinds', 'looks', 'masks', 'metadata', 'profiles',
                'properties', 'series', 'streaming']
  test(name, executable(name, name + '.c', dependencies: pictures),
    suite: 'vips-op', env: test_environment, depends: layout, timeout: 300)
endforeach

test('cube',
  executable('cube', 'cube.c', 'cube_fuzzer.c',
    c_args: '-DCUBES="@0@"'.format(meson.current_source_dir() / 'cubes'),
    dependencies: [check_main, cube_dep]),
  suite: 'vips-op', env: test_environment)

foreach name : ['command_line', 'other_programs']
  test(name, find_program('python3'), args: ['-B', files(name + '.py')],
    suite: 'vips-op', env: test_environment, depends: layout, timeout: 300)
endforeach

routes_environment = test_environment
routes_environment.prepend('PATH', meson.project_build_root() / 'daemon')
test('routes', find_program('python3'), args: ['-B', files('routes.py')],
  suite: 'vips-op', env: routes_environment, depends: [layout, bhl], timeout: 300)
