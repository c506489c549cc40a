test_sources += files(
  'errors.c',
  'gather.c',
  'indices.c',
  'invert.c',
  'large.c',
  'read_only.c',
  'scatter.c',
)
examples += ['histogram', 'reverse_by_scatter']
