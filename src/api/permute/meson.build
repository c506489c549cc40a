baseline_sources += files(
  'copy_plan.c',
  'copy_run.c',
  'interleave.c',
  'interleave_plan.c',
  'interleave_run.c',
  'layout.c',
  'path.c',
  'records.c',
  'reverse.c',
  'shuffle.c',
  'strided.c',
  'transpose.c',
)
