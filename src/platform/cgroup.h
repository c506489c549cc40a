/* The limits of the process's control groups. */
#pragma once

#include <stddef.h>

enum cgroup_resource {
    CGROUP_CPUS,   /* the quota, rounded up */
    CGROUP_MEMORY, /* in bytes */
};

/* Returns the lowest limit of the cgroups that the file `membership` lists and of their ancestors,
 * whose files are under `mount`. SIZE_MAX if there is none. */
size_t simdc_read_cgroup_limit(enum cgroup_resource resource, const char *membership,
                               const char *mount);

static inline size_t get_cgroup_limit(enum cgroup_resource resource) {
    return simdc_read_cgroup_limit(resource, "/proc/self/cgroup", "/sys/fs/cgroup");
}
