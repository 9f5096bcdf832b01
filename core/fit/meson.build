core_sources += files(
  'fit.c',
  'holistic_map.c',
  'intent_holistic.c',
  'intent_light.c',
  'intent_look.c',
  'intent_match.c',
  'intent_mood.c',
  'intent_paper.c',
  'narrow_example.c',
)
