/* A context's own threads. */
#pragma once

#include "common/base.h"

struct worker_pool;

/* For `thread_count` threads, the caller's included. It starts none. nullptr if memory is short. */
struct worker_pool *simdc_create_worker_pool(size_t thread_count);

/* Joins the threads. */
void simdc_free_worker_pool(struct worker_pool *pool);

/* An executor for tasks of which any one finishes the whole job. It runs task 0 on this thread, and
 * omits those whose worker is busy, is late, or cannot be started. */
void simdc_run_on_workers(void *opaque_pool, simdc_task task, void *argument, size_t count);
