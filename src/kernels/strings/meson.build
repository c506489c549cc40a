kernel_files += {'slices': files('slices.c')}
