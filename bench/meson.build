foreach name : ['edm_convolution', 'edm_layers']
  executable(name, name + '.c', c_args: core_args, dependencies: [network_dep, vips])
endforeach

executable('optimisers', 'optimisers.c', '../tests/core/draw.c', dependencies: core_dep)
executable('mixture_only', 'mixture_only.c', dependencies: [core_dep, vips])
executable('in_process', 'in_process.c', dependencies: [core_dep, front_dep])
executable('api_calls', 'api_calls.c', dependencies: front_dep)
