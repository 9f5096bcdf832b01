quality_environment = test_environment
quality_environment.set('PYTHONPATH', meson.project_source_root() / 'bench')
quality_environment.set('OPENBLAS_NUM_THREADS', '1')

# Debian's numpy, scipy and Pillow belong to this interpreter, whichever is first in PATH.
foreach name : ['limits', 'scorer']
  test(name, find_program('/usr/bin/python3'), args: ['-B', files(name + '.py')],
    suite: 'quality', env: quality_environment, depends: layout, timeout: 600)
endforeach
