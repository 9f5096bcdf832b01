check = dependency('check', include_type: 'system', required: get_option('tests'))
if not check.found()
  subdir_done()
endif

# Each C test is a program made of its own file, which defines add_tests(), and this main().
check_main = declare_dependency(
  link_with: static_library('check-main', 'main.c', include_directories: root_include,
    dependencies: check),
  include_directories: root_include,
  dependencies: check)

# See tier.h.
tier_numbers = {'c': '0', 'avx2': '1', 'avx512': '2'}

test_environment = environment({'VIPSHOME': vips_home})
if get_option('b_sanitize').contains('address')
  subdir('sanitized')
endif

subdir('core')
subdir('daemon')
subdir('docs')
subdir('vips-op')
subdir('edm')
subdir('quality')
subdir('treatment')
subdir('pixels')
subdir('metadata')
subdir('studio')
subdir('service')
