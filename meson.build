project(
  'simdcompact',
  'c',
  version: '1.1.0',
  license: 'MIT',
  meson_version: '>= 1.13',
  default_options: [
    # With the fallback, a compiler that lacks C23 reaches the version check below.
    'c_std=c23,none',
    'optimization=2',
    'debug=false',
    'warning_level=2',
    'default_library=both',
  ],
)

cc = meson.get_compiler('c')
min_compiler_versions = {'gcc': '16', 'clang': '22'}
if cc.get_id() not in min_compiler_versions or cc.version().version_compare('<' + min_compiler_versions[cc.get_id()])
  error('GCC 16 or Clang 22, or a later one, is required, but the C compiler is', cc.get_id(), cc.version() + '.',
        'Set CC to select another.')
endif

# These flags change results for NaN, infinities, -0.0, subnormals or rounding. When linking, some
# also add start-up code that sets the floating-point mode of the whole process.
unsafe_math_flags = [
  '-Ofast',
  '-fapprox-func',
  '-fassociative-math',
  '-fdenormal-fp-math=positive-zero',
  '-fdenormal-fp-math=preserve-sign',
  '-ffast-math',
  '-ffinite-math-only',
  '-ffp-contract=fast',
  '-ffp-contract=on',
  '-ffp-model=aggressive',
  '-ffp-model=fast',
  '-fno-honor-infinities',
  '-fno-honor-nans',
  '-fno-signed-zeros',
  '-freciprocal-math',
  '-fsingle-precision-constant',
  '-funsafe-math-optimizations',
  '-mdaz-ftz',
  '-mpc32',
  '-mpc64',
]
foreach flag : cc.cmd_array() + get_option('c_args') + get_option('c_link_args')
  if flag in unsafe_math_flags
    error(flag, 'changes the floating-point results that the header specifies.',
          'Remove it from CC, CFLAGS, LDFLAGS, c_args and c_link_args.')
  endif
endforeach

python = find_program('python3')

add_project_arguments(
  '-D_GNU_SOURCE',
  '-Wshadow',
  '-Wstrict-prototypes',
  '-Wmissing-prototypes',
  '-Wundef',
  '-Wvla',
  '-Wno-missing-field-initializers',
  # A fused multiply-add would make one backend round differently from another.
  '-ffp-contract=off',
  language: 'c',
)

public_includes = include_directories('include')
private_includes = include_directories('.', 'include', 'src')

# A subproject inherits its parent's level. Unoptimised, the branches on literal sizes and types do
# not fold away, and the kernels outgrow the stack that the header promises.
library_options = meson.is_subproject() and get_option('optimization') == '0' ? ['optimization=2'] : []
# A parent's c_std overrides default_options.
library_options += 'c_std=c23'

families = ['mask', 'index', 'permute', 'scan', 'strings']

subdir('include')
subdir('src')
subdir('dispatch')

version_map = files('src/simdcompact.map')
libsimdcompact = library(
  'simdcompact',
  baseline_sources + dispatch_sources,
  objects: backend_objects,
  c_args: dispatch_args + ['-DVERSION="@0@"'.format(meson.project_version())],
  include_directories: private_includes,
  dependencies: [cpu_features, dependency('threads')],
  gnu_symbol_visibility: 'hidden',
  override_options: library_options,
  link_args: [
    '-Wl,--version-script=' + meson.current_source_dir() / 'src/simdcompact.map',
    # Two copies in one process must not call into each other.
    '-Wl,-Bsymbolic-functions',
  ],
  link_depends: version_map,
  version: meson.project_version(),
  install: true,
)

simdcompact_dep = declare_dependency(link_with: libsimdcompact, include_directories: public_includes)
meson.override_dependency('simdcompact', simdcompact_dep)

subdir('packaging')
if not meson.is_subproject()
  subdir('docs/man')
endif

tool_option = get_option('tool').disable_auto_if(meson.is_subproject() or get_option('python'))
tool_option = tool_option.require(has_shared_library, error_message: 'it needs the shared library')
libffi = dependency('libffi', required: tool_option)
if libffi.found()
  subdir('src/tool')
endif

if get_option('tests')
  subdir('tests')
  subdir('docs/examples')
endif
if get_option('benchmarks')
  subdir('benchmarks')
endif
if get_option('python')
  subdir('bindings/python')
endif
