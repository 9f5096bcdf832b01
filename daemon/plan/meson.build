daemon_sources += files(
  'folder.c',
  'job.c',
  'listing.c',
  'locate.c',
  'record.c',
  'survey.c',
  'watcher.c',
)
