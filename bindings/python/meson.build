interpreter = import('python').find_installation(pure: false)
numpy_headers = run_command(interpreter, '-c', 'import numpy; print(numpy.get_include())', check: true)

# The library is linked in and hidden, so the package never meets another installed version.
interpreter.extension_module(
  '_native',
  files(
    'native/arguments.c',
    'native/arrays.c',
    'native/arrow_capsules.c',
    'native/arrow_schema.c',
    'native/chunks.c',
    'native/chunks_numpy.c',
    'native/chunks_parts.c',
    'native/chunks_rows.c',
    'native/chunks_type.c',
    'native/indexed.c',
    'native/indices.c',
    'native/masked.c',
    'native/masks.c',
    'native/module.c',
    'native/outputs.c',
    'native/permutes.c',
    'native/pool.c',
    'native/pool_numpy.c',
    'native/results.c',
    'native/scan.c',
    'native/select.c',
    'native/streams.c',
  ),
  c_args: ['-isystem', numpy_headers.stdout().strip()],
  include_directories: private_includes,
  dependencies: [simdcompact_dep.as_static(), dependency('threads'), interpreter.dependency().as_system()],
  link_args: '-Wl,--exclude-libs,ALL',
  subdir: 'simdcompact',
  install: true,
  install_tag: 'python-runtime',
)

install_subdir(
  'simdcompact',
  exclude_directories: ['__pycache__', '_hosts/__pycache__'],
  install_dir: interpreter.get_install_dir(),
  install_tag: 'python-runtime',
)
