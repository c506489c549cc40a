/* CPU quotas and memory limits, read from mock cgroup directories. */
#include "platform/cgroup.h"
#include "support/harness.h"

#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

struct file {
    const char *path, *text;
};

static void write_file(const char *root, struct file file) {
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%s/%s", root, file.path);
    for (char *slash = path + strlen(root); (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        mkdir(path, 0700);
    }
    FILE *stream = fopen(path, "w");
    assert_non_null(stream);
    (void)fputs(file.text, stream);
    (void)fclose(stream);
}

static int remove_entry(const char *path, const struct stat *, int, struct FTW *) {
    return remove(path);
}

static size_t read_limit(enum cgroup_resource resource, const struct file *files) {
    char root[] = "/tmp/simdc-cgroup-XXXXXX";
    char membership[sizeof root + 8];
    assert_non_null(mkdtemp(root));
    for (; files->path; files++)
        write_file(root, *files);
    (void)snprintf(membership, sizeof membership, "%s/self", root);
    size_t limit = simdc_read_cgroup_limit(resource, membership, root);
    nftw(root, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    return limit;
}

#define READ_CPU_QUOTA(...) read_limit(CGROUP_CPUS, (struct file[]){__VA_ARGS__, {}})
#define READ_MEMORY_LIMIT(...) read_limit(CGROUP_MEMORY, (struct file[]){__VA_ARGS__, {}})

TEST_ONCE(quota_of_cgroup_v2_is_the_minimum_over_ancestors) {
    assert_int_equal(READ_CPU_QUOTA({"self", "0::/a/b:c\n"}, {"a/b:c/cpu.max", "max 100000\n"},
                                    {"a/cpu.max", "250000 100000\n"},
                                    {"cpu.max", "400000 50000\n"}),
                     3);
    assert_int_equal(READ_CPU_QUOTA({"self", "0::/\n"}, {"cpu.max", "1000 100000\n"}), 1);
}

TEST_ONCE(quota_of_cgroup_v1_is_found_inside_a_container) {
    assert_int_equal(READ_CPU_QUOTA({"self", "5:cpuset:/x\n4:cpuacct,cpu:/docker/1f\n0::/\n"},
                                    {"cpu/x/cpu.cfs_quota_us", "100000\n"},
                                    {"cpu/x/cpu.cfs_period_us", "100000\n"},
                                    {"cpu/cpu.cfs_quota_us", "200000\n"},
                                    {"cpu/cpu.cfs_period_us", "100000\n"}),
                     2);
}

TEST_ONCE(quota_that_is_absent_or_unreadable_sets_no_limit) {
    assert_int_equal(READ_CPU_QUOTA({"cpu.max", "1 1\n"}), SIZE_MAX);
    assert_int_equal(READ_CPU_QUOTA({"self", "1:cpu:/\n"}, {"cpu/cpu.cfs_quota_us", "-1\n"},
                                    {"cpu/cpu.cfs_period_us", "100000\n"}),
                     SIZE_MAX);
    assert_int_equal(READ_CPU_QUOTA({"self", "\nnonsense\n1:\n0::/a\n"}, {"a/cpu.max", ""},
                                    {"cpu.max", "100 0\n"}),
                     SIZE_MAX);
}

TEST_ONCE(memory_limit_is_the_minimum_over_ancestors_in_either_version) {
    assert_int_equal(READ_MEMORY_LIMIT({"self", "0::/a/b\n"}, {"a/b/memory.max", "max\n"},
                                       {"a/memory.max", "4096\n"}, {"memory.max", "8192\n"}),
                     4096);
    assert_int_equal(READ_MEMORY_LIMIT({"self", "5:cpu:/\n4:memory:/docker/1f\n"},
                                       {"memory/memory.limit_in_bytes", "8192\n"}),
                     8192);
    assert_int_equal(READ_MEMORY_LIMIT({"self", "0::/\n"}, {"memory.max", "max\n"}), SIZE_MAX);
}
