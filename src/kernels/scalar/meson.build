baseline_sources += files(
  'indexed.c',
  'pack.c',
  'patch.c',
  'permute.c',
  'reduce.c',
  'repeat_bits.c',
  'scan.c',
)
