# For `info`: this architecture's backends, and the CPU features that their -m flags name.
listed_backends = '{"scalar", true}'
foreach backend : vector_backends
  if backend[1] != host_machine.cpu_family()
    continue
  endif
  is_built = backend[0] in backend_names
  features = []
  foreach flag : is_built ? backend[3] : []
    feature = flag == '-mbmi' ? 'bmi1' : flag.substring(2)
    features += 'NAME_IF_MISSING(@0@, "@1@")'.format(feature.underscorify(), feature.to_upper())
  endforeach
  listed_backends = '{"@0@", @1@, {@2@}}, @3@'.format(backend[0], is_built, ', '.join(features), listed_backends)
endforeach
info_args = ['-DBACKENDS=' + listed_backends]
if cpu_features.found() and host_machine.cpu_family() == 'x86_64'
  info_args += '-DHAS_X86_BACKENDS'
endif

# For `bench`. Distributions build for the oldest CPU, so the baseline loops get no -march flag.
workloads = static_library(
  'workloads',
  'bench/index.c',
  'bench/mask.c',
  'bench/permute.c',
  'bench/scan.c',
  'bench/strings.c',
  include_directories: public_includes,
  override_options: ['optimization=3'],
)

bin_to_lib = run_command(relative_path, libdir, prefix / get_option('bindir'), check: true).stdout()
tool = executable(
  'simdcompact',
  'arrays.c',
  'bench/bench.c',
  'bench/measure.c',
  'check/abi.c',
  'check/arrow.c',
  'check/check.c',
  'check/contexts.c',
  'check/exports.c',
  'check/fixture.c',
  'check/foreign.c',
  'check/index.c',
  'check/mask.c',
  'check/permute.c',
  'check/scan.c',
  'check/strings.c',
  'info.c',
  'main.c',
  c_args: info_args,
  link_with: workloads,
  dependencies: [simdcompact_dep, cpu_features, libffi, cc.find_library('m'), dependency('dl'), dependency('threads')],
  install: true,
  install_rpath: prefix == '/usr' ? '' : '$ORIGIN' / bin_to_lib,
)
install_man('../../docs/man/simdcompact.1')
