#include "platform/thread.h"

#include <sched.h>
#include <signal.h>

void simdc_call_once(once_state *once, void (*function)(void)) {
    pthread_once(once, function);
}

/* A thread inherits its creator's signal mask. A fault's signal goes to the faulting thread in any
 * case, and if it were blocked it would bypass the host's handler. */
bool simdc_start_thread(thread_handle *thread, void *(*function)(void *), void *argument) {
    static const int fault_signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS};
    sigset_t blocked;
    sigset_t previous;
    sigfillset(&blocked);
    for (size_t i = 0; i < sizeof fault_signals / sizeof *fault_signals; i++)
        sigdelset(&blocked, fault_signals[i]);
    pthread_sigmask(SIG_SETMASK, &blocked, &previous);
    bool is_started = !pthread_create(thread, nullptr, function, argument);
    pthread_sigmask(SIG_SETMASK, &previous, nullptr);
    return is_started;
}

void simdc_join_thread(thread_handle thread) {
    pthread_join(thread, nullptr);
}

int simdc_get_current_cpu(void) {
    return sched_getcpu();
}

void simdc_wake_on_other_cpu(thread_handle thread, futex_word *word, int cpu) {
    cpu_set_t allowed;
    if (pthread_getaffinity_np(thread, sizeof allowed, &allowed))
        return;
    cpu_set_t others = allowed;
    CPU_CLR(cpu, &others);
    if (CPU_COUNT(&others) && !pthread_setaffinity_np(thread, sizeof others, &others)) {
        simdc_wake_waiters(word);
        pthread_setaffinity_np(thread, sizeof allowed, &allowed);
    }
}

bool simdc_add_fork_handler(void (*handler)(void)) {
    return !pthread_atfork(nullptr, nullptr, handler);
}
