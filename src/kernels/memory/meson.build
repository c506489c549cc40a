kernel_files += {'fill': files('fill.c'), 'non_temporal': files('non_temporal.c')}
