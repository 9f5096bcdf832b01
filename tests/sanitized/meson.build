start_first = shared_library('start-first', 'start_first.c', link_args: '-Wl,-z,initfirst')
configure_file(input: 'vips.in', output: 'vips', configuration: {
  'RUNTIME': run_command(cc.cmd_array(), '-print-file-name=libasan.so', check: true).stdout().strip(),
  'START': start_first.full_path(),
  'VIPS': find_program('vips').full_path(),
})
test_environment.prepend('PATH', meson.current_build_dir())
test_environment.set('UBSAN_OPTIONS', 'halt_on_error=1:print_stacktrace=1')
test_environment.set('G_SLICE', 'always-malloc')
test_environment.set('LSAN_OPTIONS',
  'print_suppressions=0:suppressions=' + meson.current_source_dir() / 'leaks.supp')
