foreach name : ['formats', 'contents']
  test(name, find_program('python3'), args: ['-B', files(name + '.py')],
    suite: 'metadata', env: daemon_environment, depends: [bhl, faults, layout], timeout: 600)
endforeach

test('mutated_files',
  executable('mutated_files', 'mutated_files.c', 'fuzzer.c',
    c_args: '-DSEEDS_SCRIPT="@0@"'.format(meson.current_source_dir() / 'seeds.py'),
    dependencies: [check_main, daemon_dep]),
  suite: 'metadata', env: daemon_environment, depends: layout, timeout: 300)
