# Each example checks its own result. The families' test directories list them.
foreach name : examples
  test(name, executable(name, name + '.c', dependencies: simdcompact_dep), suite: 'examples', workdir: meson.project_source_root())
endforeach
