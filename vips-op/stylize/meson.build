engine_sources += files(
  'edm_stylize.c',
  'model_file.c',
  'reduce.c',
)

# bhl-edm-model looks for this in ../share/bhl, from its own folder.
install_data(meson.project_source_root() / 'share/bhl/hourglass-decoder.safetensors',
  install_dir: 'share/bhl')
