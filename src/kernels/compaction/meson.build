kernel_files += {
  'compress': files('compress.c'),
  'compress_if': files('compress_if.c'),
  'expand': files('expand.c'),
  'extract_bits': files('extract_bits.c'),
  'filter_structs': files('filter_structs.c'),
  'indices': files('indices.c'),
  'rank': files('rank.c'),
  'sparse': files('sparse.c'),
}
vbmi2_kernels += ['compress', 'compress_if', 'expand']
# These copy single elements, in at most 32 bytes at a time.
inherited_kernels += ['sse4/filter_structs', 'neon/filter_structs', 'avx512/filter_structs', 'avx512/sparse']
