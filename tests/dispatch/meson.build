test_sources += files('selection.c', 'state.c')
