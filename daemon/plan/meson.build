daemon_sources += files(
  'decision.c',
  'folder.c',
  'job.c',
  'listing.c',
  'locate.c',
  'record.c',
  'selection.c',
  'shoot_file.c',
  'siblings.c',
  'survey.c',
  'watcher.c',
)
