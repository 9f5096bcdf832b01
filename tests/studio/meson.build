studio_environment = daemon_environment
studio_environment.set('PYTHONPATH', meson.project_source_root() / 'tests/daemon')

foreach name : ['recipes', 'series']
  test(name, find_program('python3'), args: ['-B', files(name + '.py')],
    suite: 'studio', env: studio_environment, depends: [bhl, layout], timeout: 300)
endforeach
