kernel_files += {
  'gather': files('gather.c'),
  'gather_bits': files('gather_bits.c'),
  'gather_rounded': files('gather_rounded.c'),
  'histogram': files('histogram.c'),
  'invert': files('invert.c'),
  'lookup': files('lookup.c'),
  'patterns': files('patterns.c'),
  'resolve': files('resolve.c'),
}
vbmi2_kernels += 'lookup'
# Their scalar loads and stores take the time, not their vectors.
inherited_kernels += ['avx512/gather_bits', 'avx512/gather_rounded', 'avx512/invert']
