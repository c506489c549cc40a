baseline_sources += files('compact.c', 'gather.c', 'transfer.c')
