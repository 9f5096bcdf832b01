daemon_sources += files(
  'blocks.c',
  'carriers/jxl_jp2_boxes.c',
  'carriers/heif_items.c',
  'carriers/jpeg_segments.c',
  'carriers/png_chunks.c',
  'carriers/tiff_directories.c',
  'carriers/webp_chunks.c',
  'exif.c',
  'iptc.c',
  'location.c',
  'metadata.c',
  'resources.c',
  'xmp_sidecar.c',
)

# libvips loads all of these anyway.
daemon_dependencies += metadata_dep
foreach library : ['libbrotlidec', 'libexif', 'libjpeg', 'libwebp', 'libwebpmux', 'zlib']
  daemon_dependencies += dependency(library, include_type: 'system')
endforeach
