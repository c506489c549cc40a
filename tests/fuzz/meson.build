# Built by tests/fuzz/run, which has the flags for coverage and the sanitizers.
fuzz_targets = {
  'masks': '"/mask/"',
  'moves': '"/index/","/permute/","/scan/"',
  'tables': '"/strings/","/arrow/"',
}
foreach name, directories : fuzz_targets
  executable(
    'fuzz-' + name,
    'target.c',
    c_args: '-DDIRECTORIES=' + directories,
    link_args: '-fsanitize=fuzzer',
    objects: [
      test_runner.extract_objects(support_sources + test_sources),
      libsimdcompact.extract_all_objects(recursive: true),
    ],
    include_directories: test_includes,
    dependencies: [cmocka, cpu_features, cc.find_library('m'), dependency('threads')],
    build_by_default: false,
  )
endforeach
