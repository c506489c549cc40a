#include "platform/cpu_count.h"

#include "platform/cgroup.h"

#include <sched.h>
#include <sys/param.h>

size_t simdc_count_usable_cpus(void) {
    cpu_set_t allowed[8]; /* Linux can be built for 8192 CPUs. */
    if (sched_getaffinity(0, sizeof allowed, allowed))
        return 1;
    size_t cpus = (size_t)CPU_COUNT_S(sizeof allowed, allowed);
    size_t quota = get_cgroup_limit(CGROUP_CPUS);
    return MIN(cpus, quota);
}
