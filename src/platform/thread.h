/* Threads, their CPUs, and fork. */
#pragma once

#include "platform/futex.h"

#include <pthread.h>

typedef pthread_t thread_handle;
typedef pthread_once_t once_state;
#define ONCE_STATE_INIT PTHREAD_ONCE_INIT

static constexpr int CPU_UNKNOWN = -1;

void simdc_call_once(once_state *once, void (*function)(void));

/* Starts a thread that blocks all signals except those that a fault raises. */
[[nodiscard]] bool simdc_start_thread(thread_handle *thread, void *(*function)(void *),
                                      void *argument);
void simdc_join_thread(thread_handle thread);

/* Returns the CPU that the calling thread runs on, or CPU_UNKNOWN. */
int simdc_get_current_cpu(void);

/* Wakes a `thread` that blocks on `word`, on another CPU than `cpu` if its affinity allows one. */
void simdc_wake_on_other_cpu(thread_handle thread, futex_word *word, int cpu);

/* Makes the child of each later fork call `handler`, until the library is unloaded. */
[[nodiscard]] bool simdc_add_fork_handler(void (*handler)(void));
