benchmark_includes = [public_includes, include_directories('.')]

simdcompact_sources = files('batches/simdcompact.c', 'fixed_cost/simdcompact.c')
plain_sources = files('batches/plain_formats.c', 'batches/plain_queries.c', 'fixed_cost/plain.c', 'threads/plain.c')
foreach family : ['index', 'mask', 'permute', 'scan', 'strings']
  simdcompact_sources += files(family / 'simdcompact.c')
  plain_sources += files(family / 'plain.c')
endforeach
highway_sources = files('index/highway.cc', 'mask/highway.cc', 'permute/highway.cc', 'scan/highway.cc')

# The flags that cap the baselines at each ISA level. Some levels have only the plain C baselines.
isa_levels = {'native': ['-march=native']}
plain_isa_levels = {'scalar': []}
if host_machine.cpu_family() == 'x86_64'
  isa_levels += {'avx2': ['-march=native', '-mno-avx512f'], 'sse4': ['-march=westmere']}
  plain_isa_levels += {'avx512': ['-march=skylake-avx512']}
endif

# Each module's name, with its sources, compiler flags and dependencies. No module links
# libsimdcompact: modules.py binds the simdcompact module to any build of it at run time.
modules = {
  'simdcompact': [simdcompact_sources, [], []],
  'timing': ['timing.c', '-DCOMPILER_NAME="@0@ @1@"'.format(cc.get_id(), cc.version()), []],
}

foreach level, flags : isa_levels + plain_isa_levels
  # These flags let the compiler vectorise a conditional float sum that is marked `omp simd`.
  flags += ['-fopenmp-simd', '-fno-trapping-math']
  modules += {'plain-' + level: [plain_sources, flags, dependency('threads')]}
endforeach

libyuv = cc.find_library('yuv', required: false)
if libyuv.found()
  modules += {'libyuv': ['batches/libyuv.c', [], libyuv]}
endif
# Only the static library exposes the shuffle without the compressor around it.
blosc = cc.find_library('blosc', static: true, required: false)
if blosc.found()
  modules += {'blosc': ['batches/blosc.c', [], blosc]}
endif

module_options = ['optimization=3']
if add_languages('cpp', native: false, required: false)
  module_options += 'cpp_std=c++23'
  highway = dependency('libhwy', version: '>= 1.4', required: false, include_type: 'system')
  if highway.found()
    headers = highway.partial_dependency(compile_args: true, includes: true)
    # On AVX-512, each of Highway's two targets is the faster one in some cases.
    foreach level, flags : isa_levels + {'native-zen4': ['-march=native', '-DHWY_WANT_AVX3_ZEN4']}
      modules += {'highway-' + level: [highway_sources, flags + '-DHWY_COMPILE_ONLY_STATIC', headers]}
    endforeach
  endif
  tbb = dependency('tbb', required: false, include_type: 'system')
  if tbb.found()
    foreach level, flags : isa_levels
      modules += {'tbb-' + level: ['scan/tbb.cc', flags, tbb]}
    endforeach
  endif
endif

module_targets = []
foreach name, module : modules
  module_targets += shared_module(
    name,
    module[0],
    name_prefix: '',
    c_args: module[1],
    cpp_args: module[1],
    dependencies: module[2],
    include_directories: benchmark_includes,
    override_options: module_options,
  )
endforeach
alias_target('benchmark-modules', module_targets)
