kernel_files += {
  'apply': files('apply.c'),
  'bitselect': files('bitselect.c'),
  'blend': files('blend.c'),
  'blend_if': files('blend_if.c'),
}
