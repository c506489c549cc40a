test_sources += files('callbacks.c', 'errors.c', 'oracle.c', 'ownership.c', 'samples.c', 'selection.c')
examples += ['filter_batch']
