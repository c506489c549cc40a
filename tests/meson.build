cmocka = dependency('cmocka')
test_includes = [private_includes, include_directories('.')]

support_sources = files(
  'support/arrays.c',
  'support/contexts.c',
  'support/harness.c',
  'support/masks.c',
  'support/numbers.c',
  'support/random.c',
)
test_sources = []
examples = []
foreach suite : families + ['arrow', 'dispatch', 'kernels', 'parallel']
  subdir(suite)
endforeach

# The test cases link the library's objects, to access context tuning and backend selection.
test_runner = executable(
  'checks',
  support_sources + test_sources + files('support/main.c'),
  objects: libsimdcompact.extract_all_objects(recursive: true),
  include_directories: test_includes,
  dependencies: [cmocka, cpu_features, cc.find_library('m'), dependency('threads')],
)
test('checks', test_runner, timeout: 900, verbose: true)

if libffi.found()
  test('conformance', tool, args: 'check', timeout: 300)
endif

subdir('fuzz')
