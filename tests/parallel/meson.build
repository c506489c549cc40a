test_sources += files(
  'host_process.c',
  'look_back.c',
  'quota.c',
  'stack.c',
  'threads.c',
)

if get_option('default_library') != 'static' and not meson.is_cross_build()
  unload = executable(
    'unload',
    'unload.c',
    include_directories: public_includes,
    dependencies: dependency('dl'),
  )
  both = get_option('default_library') == 'both'
  test('unload', unload, args: both ? libsimdcompact.get_shared_lib() : libsimdcompact)
endif
