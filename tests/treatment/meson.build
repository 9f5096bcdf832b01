# For scripts/refit-treatment.
refit = shared_module('refit', 'refit.c', c_args: core_args, dependencies: core_dep)

test('mood',
  executable('mood', 'mood.c', dependencies: pictures,
    c_args: '-DSAMPLES="@0@"'.format(meson.project_source_root() / 'samples')),
  suite: 'treatment', env: test_environment, depends: layout, timeout: 300)

# Python cannot load a sanitised library.
numeric_python = find_program('/usr/bin/python3', required: false)
if numeric_python.found() and get_option('b_sanitize') == 'none'
  test('refitting', numeric_python, args: ['-B', files('refitting.py'), refit],
    suite: 'treatment', timeout: 300)
endif
