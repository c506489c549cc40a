baseline_sources += files('job.c', 'look_back.c', 'tiles.c', 'worker_pool.c')
