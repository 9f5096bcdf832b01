core_sources += files(
  'fit.c',
  'intent_light.c',
  'intent_look.c',
  'intent_match.c',
  'intent_mood.c',
)
