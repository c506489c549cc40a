kernel_files += {
  'band': files('band.c'),
  'interleave': files('interleave.c'),
  'remap': files('remap.c'),
  'reverse': files('reverse.c'),
  'shuffle': files('shuffle.c'),
  'tile': files('tile.c'),
  'wide_interleave': files('wide_interleave.c'),
}
vbmi2_kernels += ['interleave', 'remap', 'reverse', 'shuffle']
