network = static_library('network',
  files('adain.c', 'detail.c', 'model.c', 'network.c', 'safetensors.c', 'stylize.c'),
  c_args: core_args,
  gnu_symbol_visibility: 'hidden',
  dependencies: [core_dep, json])
network_dep = declare_dependency(link_with: network, dependencies: [core_dep, json])
