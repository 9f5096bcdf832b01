pixels_environment = daemon_environment
pixels_environment.set('PYTHONPATH', meson.project_source_root() / 'tests/daemon')
pixels_environment.set('OPENBLAS_NUM_THREADS', '1')

# Debian's numpy, Pillow and tifffile belong to this interpreter, whichever is first in PATH.
foreach name : ['channels', 'declared_colour', 'half_pictures', 'short_cuts', 'whole_files']
  test(name, find_program('/usr/bin/python3'), args: ['-B', files(name + '.py')],
    suite: 'pixels', env: pixels_environment, depends: [bhl, layout], timeout: 600)
endforeach

test('containers', executable('containers', 'containers.c', dependencies: [check_main, daemon_dep]),
  suite: 'pixels', env: test_environment, depends: layout, timeout: 300)
