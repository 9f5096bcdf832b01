# For scripts/refit-treatment.
refit = shared_module('refit', 'refit.c', c_args: core_args, dependencies: core_dep)
