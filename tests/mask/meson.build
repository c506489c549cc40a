test_sources += files('compact.c', 'errors.c', 'fused.c', 'known_answers.c', 'side_effects.c', 'validation.c', 'conversions.c', 'select.c')
examples += ['cull_structs', 'filter_rows', 'keep_positive', 'opencl_select', 'packed_store', 'strip_whitespace']
