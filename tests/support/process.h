/* Inspects this process's threads through /proc. */
#pragma once

#include <dirent.h>
#include <stdlib.h>
#include <unistd.h>

/* Stores up to `capacity` IDs of the threads other than the caller, and returns their total count.
 */
static inline size_t list_other_threads(long *ids, size_t capacity) {
    DIR *tasks = opendir("/proc/self/task");
    size_t count = 0;
    for (struct dirent *entry; (entry = readdir(tasks));) {
        long id = strtol(entry->d_name, nullptr, 10);
        if (id && id != gettid() && count++ < capacity)
            ids[count - 1] = id;
    }
    closedir(tasks);
    return count;
}

/* Polls for up to 10 seconds, because /proc still lists a thread briefly after it is joined. */
static inline bool wait_for_thread_count(size_t count) {
    for (size_t attempt = 0; attempt < 10000 && list_other_threads(nullptr, 0) != count; attempt++)
        usleep(1000);
    return list_other_threads(nullptr, 0) == count;
}

/* A test case that inspects real threads and processes. Emulators and ThreadSanitizer skip it. */
#define NATIVE_TEST(name) TEST_CASE(name, .round_count = 1, .is_slow = true)
