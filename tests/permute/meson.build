test_sources += files(
  'interleave.c',
  'path.c',
  'reverse.c',
  'shuffle.c',
  'strided.c',
)
examples += ['even_and_odd', 'rgb_to_bgra', 'struct_layouts']
