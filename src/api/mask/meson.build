baseline_sources += files(
  'apply.c',
  'bitmaps.c',
  'compact.c',
  'count.c',
  'elementwise.c',
  'expand.c',
  'numbering.c',
  'partition.c',
  'select.c',
)
