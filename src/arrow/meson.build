baseline_sources += files(
  'dictionary.c',
  'entry.c',
  'layout.c',
  'nested.c',
  'result.c',
  'rows.c',
  'runs.c',
  'strings.c',
  'values.c',
  'views.c',
)
