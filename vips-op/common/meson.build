# What the operations and the daemon must decide alike.
common = static_library('common',
  files('colorimetry.c', 'extra_bands.c', 'meaning.c'),
  include_directories: root_include,
  gnu_symbol_visibility: 'hidden',
  dependencies: [vips, lcms, maths])
common_dep = declare_dependency(link_with: common, include_directories: root_include,
  dependencies: [vips, lcms, maths])
