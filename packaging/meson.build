# What pkg-config and CMake need to find the installed library.
system_libraries = ['-pthread']
if host_machine.cpu_family() not in ['x86_64', 'aarch64']
  system_libraries += '-lm'
endif

import('pkgconfig').generate(
  name: 'simdcompact',
  description: 'Vectorised compaction, select, gather, scatter, permutes and scans',
  libraries: ['-L${libdir}', '-lsimdcompact'],
  # cpu_features appears by its path, since its versions differ in the layout of their structs.
  libraries_private: [cpu_features, system_libraries],
)

# Installed files refer to each other by relative paths, so that the tree can be moved.
relative_path = [python, '-c', 'import os, sys; print(os.path.relpath(*sys.argv[1:]), end="")']
prefix = get_option('prefix')
libdir = prefix / get_option('libdir')

has_shared_library = get_option('default_library') != 'static'
cmake_values = {
  'VERSION': meson.project_version(),
  'MAJOR': meson.project_version().split('.')[0],
  'POINTER_SIZE': cc.sizeof('void *'),
  'LIBRARY_TYPE': has_shared_library ? 'SHARED' : 'STATIC',
  'FILE': has_shared_library ? 'libsimdcompact.so.' + meson.project_version() : 'libsimdcompact.a',
  'LIBRARIES': has_shared_library ? '' : ';'.join(system_libraries),
  'CPU_FEATURES_VERSION': not has_shared_library and cpu_features.found() ? cpu_features.version() : '',
  'CPU_FEATURES_HINTS': ';'.join(get_option('cmake_prefix_path')),
  'LIB_TO_INCLUDE': run_command(relative_path, prefix / get_option('includedir'), libdir, check: true).stdout(),
}
foreach name : ['simdcompact-config.cmake', 'simdcompact-config-version.cmake']
  configure_file(
    input: 'cmake' / name + '.in',
    output: name,
    configuration: cmake_values,
    install_dir: get_option('libdir') / 'cmake/simdcompact',
  )
endforeach
