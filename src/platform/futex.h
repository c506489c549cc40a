/* An atomic word that threads can block on. It holds no lock, so a fork cannot leave it locked. */
#pragma once

#include <stdatomic.h>
#include <stdint.h>

typedef _Atomic uint64_t futex_word;

/* A message is any value that has the bit FUTEX_READY. */
enum : uint64_t { FUTEX_EMPTY = 0, FUTEX_HAS_WAITERS = 1, FUTEX_READY = 2 };

/* Stores `message` with release order, and wakes the waiters. */
void simdc_store_and_wake(futex_word *word, uint64_t message);

/* Wakes the waiters, which then spin again. */
void simdc_wake_waiters(futex_word *word);

/* Returns the message once there is one, and leaves it in `word`. It spins briefly and then blocks.
 * With `is_idle` it spins for longer, but yields the CPU to any other thread. */
uint64_t simdc_wait_for_message(futex_word *word, bool is_idle);
