libxml = dependency('libxml-2.0', include_type: 'system')

metadata_dep = declare_dependency(
  link_with: static_library('metadata', 'photoshop.c', 'stale.c', 'xmp.c',
    include_directories: root_include,
    gnu_symbol_visibility: 'hidden',
    dependencies: [glib, libxml]),
  dependencies: libxml)
