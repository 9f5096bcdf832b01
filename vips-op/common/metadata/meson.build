metadata_dep = declare_dependency(
  dependencies: dependency('libxml-2.0', include_type: 'system'))
