kernel_files += {
  'reduction': files('reduction.c'),
  'segmented_scan': files('segmented_scan.c'),
  'vector_scan': files('vector_scan.c'),
  'widen': files('widen.c'),
}
vbmi2_kernels += ['vector_scan']
