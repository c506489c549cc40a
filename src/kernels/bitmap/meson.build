kernel_files += {
  'bitmap': files('bitmap.c'),
  'positions': files('positions.c'),
  'predicate': files('predicate.c'),
}
vbmi2_kernels += ['bitmap', 'positions']
