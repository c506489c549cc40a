# Compiled once, for the oldest CPU of the architecture.
baseline_sources = files(
  'api/context.c',
  'api/diagnostics.c',
  'api/range_set.c',
  'cursor/diagnostic.c',
  'cursor/evaluate_mask.c',
  'cursor/lower_mask.c',
  'cursor/mask_aliasing.c',
  'cursor/validate.c',
  'cursor/write_bits.c',
  'cursor/index.c',
)
baseline_sources += custom_target(
  output: 'tables.c',
  command: [python, files('common/tables.py'), '@OUTPUT@'],
)
subdir('kernels/scalar')
subdir('platform')
subdir('driver')
subdir('arrow')

# Compiled once for each backend.
# Each file under the name of its table: see kernels/kernel_table.h.
kernel_files = {}
# A backend shares its parent's table for a file that it does not improve. AVX-512 VBMI2 improves only
# those in the first list, and any other backend all but the 'backend/name' pairs in the second.
vbmi2_kernels = []
inherited_kernels = []
foreach directory : ['bitmap', 'compaction', 'elementwise', 'index', 'memory', 'permute', 'scan', 'strings']
  subdir('kernels' / directory)
endforeach

foreach family : families
  subdir('api' / family)
endforeach
