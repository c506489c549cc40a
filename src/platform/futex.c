#include "platform/futex.h"

#include "platform/byte_order.h"
#include "platform/clock.h"

#include <limits.h>
#include <linux/futex.h>
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

/* The first covers a tile that is running, and the second the gap between calls in a loop. */
static constexpr uint64_t BUSY_SPIN_NANOSECONDS = 30'000;
static constexpr uint64_t IDLE_SPIN_NANOSECONDS = 100'000;

/* The kernel compares 32 bits, and the low ones distinguish a message from FUTEX_HAS_WAITERS. */
static void call_futex(futex_word *word, int operation, int value) {
    syscall(SYS_futex, (uint32_t *)word + IS_BIG_ENDIAN, operation, value, nullptr);
}

void simdc_wake_waiters(futex_word *word) {
    call_futex(word, FUTEX_WAKE_PRIVATE, INT_MAX);
}

void simdc_store_and_wake(futex_word *word, uint64_t message) {
    /* No wake-up is lost: either this exchange sees FUTEX_HAS_WAITERS, or the waiter fails to set
     * it or to block on it. */
    if (atomic_exchange_explicit(word, message, memory_order_release) == FUTEX_HAS_WAITERS)
        simdc_wake_waiters(word);
}

uint64_t simdc_wait_for_message(futex_word *word, bool is_idle) {
    for (uint64_t deadline = 0;;) {
        uint64_t value = atomic_load_explicit(word, memory_order_acquire);
        if (value & FUTEX_READY)
            return value;
        uint64_t now = simdc_get_nanoseconds();
        if (!deadline)
            deadline = now + (is_idle ? IDLE_SPIN_NANOSECONDS : BUSY_SPIN_NANOSECONDS);
        if (now < deadline) {
            if (is_idle)
                sched_yield();
        } else if (atomic_compare_exchange_strong_explicit(word, &value, FUTEX_HAS_WAITERS,
                                                           memory_order_relaxed,
                                                           memory_order_relaxed)) {
            /* Relaxed: the flag carries no data, and the acquire load above is repeated. */
            call_futex(word, FUTEX_WAIT_PRIVATE, FUTEX_HAS_WAITERS);
            deadline = 0;
        }
    }
}
