baseline_sources += files(
  'common.c',
  'gather.c',
  'gather_bits.c',
  'invert.c',
  'scatter.c',
  'scatter_reduce.c',
)
