test_sources += files('strings.c')
