#include "platform/cgroup.h"

#include <limits.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

/* Returns field 0 or 1 of a file, or 0 if that is not a positive number. */
static size_t read_number(const char *directory, const char *group, const char *name,
                          size_t field) {
    char path[PATH_MAX];
    char text[64] = "";
    bool fits =
        (size_t)snprintf(path, sizeof path, "%s%s/%s", directory, group, name) < sizeof path;
    FILE *file = fits ? fopen(path, "re") : nullptr;
    if (!file)
        return 0;
    const char *start = fgets(text, sizeof text, file) && field ? strchr(text, ' ') : text;
    (void)fclose(file);
    long number = start ? strtol(start, nullptr, 10) : 0;
    return number > 0 ? (size_t)number : 0;
}

static size_t read_group_limit(enum cgroup_resource resource, const char *directory,
                               const char *group, bool is_version_2) {
    if (resource == CGROUP_MEMORY) {
        size_t bytes =
            read_number(directory, group, is_version_2 ? "memory.max" : "memory.limit_in_bytes", 0);
        return bytes ? bytes : SIZE_MAX;
    }
    size_t quota = read_number(directory, group, is_version_2 ? "cpu.max" : "cpu.cfs_quota_us", 0);
    size_t period = is_version_2 ? read_number(directory, group, "cpu.max", 1)
                                 : read_number(directory, group, "cpu.cfs_period_us", 0);
    return quota && period ? (quota - 1) / period + 1 : SIZE_MAX;
}

static const char *get_controller(enum cgroup_resource resource) {
    return resource == CGROUP_MEMORY ? "memory" : "cpu";
}

/* In a container the group's own directory may be the mount itself, which the walk reaches last. */
static size_t find_lowest_limit(enum cgroup_resource resource, const char *mount, char *group,
                                bool is_version_2) {
    size_t lowest = SIZE_MAX;
    char directory[PATH_MAX];
    (void)snprintf(directory, sizeof directory, "%s/%s", mount,
                   is_version_2 ? "" : get_controller(resource));
    for (;;) {
        size_t limit = read_group_limit(resource, directory, group, is_version_2);
        lowest = MIN(lowest, limit);
        char *slash = strrchr(group, '/');
        if (!slash)
            return lowest;
        *slash = '\0';
    }
}

static bool has_controller(char *controllers, enum cgroup_resource resource) {
    for (const char *name; (name = strsep(&controllers, ","));)
        if (!strcmp(name, get_controller(resource)))
            return true;
    return false;
}

size_t simdc_read_cgroup_limit(enum cgroup_resource resource, const char *membership,
                               const char *mount) {
    size_t lowest = SIZE_MAX;
    FILE *file = fopen(membership, "re");
    if (!file)
        return lowest;
    /* Each line is "number:controllers:group", and version 2 names no controller. */
    for (char line[PATH_MAX]; fgets(line, sizeof line, file);) {
        char *rest = line;
        strsep(&rest, ":");
        char *controllers = strsep(&rest, ":");
        char *group = strsep(&rest, "\n");
        bool is_version_2 = group && !*controllers;
        if (is_version_2 || (group && has_controller(controllers, resource))) {
            size_t limit = find_lowest_limit(resource, mount, group, is_version_2);
            lowest = MIN(lowest, limit);
        }
    }
    (void)fclose(file);
    return lowest;
}
