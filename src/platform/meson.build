baseline_sources += files('cgroup.c', 'clock.c', 'cpu_count.c', 'futex.c', 'thread.c')

# For <fenv.h>: see float_mode.h.
if host_machine.cpu_family() not in ['x86_64', 'aarch64']
  add_project_dependencies(cc.find_library('m'), language: 'c')
endif
