baseline_sources += files('scan.c', 'scan_block.c')
