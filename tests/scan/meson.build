test_sources += files(
  'examples.c',
  'float_environment.c',
  'oracle.c',
  'properties.c',
)
examples += ['sparse_rows']
