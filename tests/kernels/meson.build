test_sources += files('index.c', 'mask.c', 'permute.c', 'scan.c', 'strategy_test.c', 'strings.c')
