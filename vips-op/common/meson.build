# What the operations and the daemon must decide alike.
common = static_library('common',
  files('colorimetry.c', 'extra_bands.c', 'map_rows.c', 'matrix_shaper.c',
        'meaning.c', 'raw_rows.c'),
  c_args: core_args,
  include_directories: root_include,
  gnu_symbol_visibility: 'hidden',
  dependencies: [vips, lcms, maths])
common_dep = declare_dependency(link_with: common, include_directories: root_include,
  dependencies: [vips, lcms, maths])
