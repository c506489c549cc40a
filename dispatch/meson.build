# Each backend's flags enable exactly the features that backends.c requires of the CPU.
sse4_flags = ['-msse4.2', '-mpopcnt']
avx2_flags = sse4_flags + ['-mavx2', '-mbmi', '-mbmi2']
avx512_flags = avx2_flags + ['-mavx512f', '-mavx512bw', '-mavx512dq', '-mavx512vl']
vbmi2_flags = avx512_flags + ['-mavx512vbmi', '-mavx512vbmi2', '-mavx512bitalg']

# name, architecture, directories under src/isa (the first one that has a header wins), flags
vector_backends = [
  ['sse4', 'x86_64', ['sse4', 'x86'], sse4_flags],
  ['avx2', 'x86_64', ['avx2', 'x86'], avx2_flags],
  ['avx512', 'x86_64', ['avx512', 'x86'], avx512_flags],
  ['avx512vbmi2', 'x86_64', ['avx512vbmi2', 'avx512', 'x86'], vbmi2_flags],
  ['neon', 'aarch64', ['neon'], []],
]

parent_backends = {'sse4': 'scalar', 'avx2': 'sse4', 'avx512': 'avx2', 'avx512vbmi2': 'avx512', 'neon': 'scalar'}

backends = [['scalar', 'any', ['scalar'], ['-Wno-psabi']]]
dispatch_args = []
foreach backend : vector_backends
  is_built = backend[1] == host_machine.cpu_family() and host_machine.endian() == 'little' and get_option(backend[0])
  if is_built
    backends += [backend]
  endif
  dispatch_args += '-DHAS_@0@=@1@'.format(backend[0].to_upper(), is_built)
endforeach

kernel_flags = cc.get_supported_arguments(
  # The kernels are vectorized by hand; the compiler would only add gathers and bulk.
  '-fno-tree-vectorize',
  '-fno-tree-slp-vectorize',
  # Link-time optimization could move wide instructions into baseline code.
  '-fno-lto',
  # With it, GCC may omit VZEROUPPER in a function that calls a local one.
  '-fno-ipa-ra',
  # Below -O2, GCC emits no VZEROUPPER at all without it.
  '-fexpensive-optimizations',
  # Following each variable through so much inlining takes longer than the compilation itself.
  '-fno-var-tracking',
)

# Otherwise Clang may speculate float arithmetic, or replace a quiet comparison with one that raises
# an exception for a NaN. On some targets, such as 32-bit Arm, it ignores the flag with a warning.
float_flags = ['-ffp-exception-behavior=maytrap']
if not cc.has_multi_arguments(float_flags, '-Werror=unsupported-floating-point-opt')
  float_flags = []
endif
kernel_flags += float_flags
dispatch_args += float_flags
# Validation consists of predictable tests, for which GCC's SETcc and AND cost more than branches.
dispatch_args += cc.get_supported_arguments('--param=logical-op-non-short-circuit=0')
# Packing a descriptor's fields into vectors takes more instructions than storing them singly.
dispatch_args += cc.get_supported_arguments('-fno-tree-slp-vectorize')

# Saving each register only on the paths that need it adds 5% of code, and saves no time.
size_flags = cc.get_supported_arguments('-fno-shrink-wrap-separate')
kernel_flags += size_flags
dispatch_args += size_flags

dispatch_sources = files('backends.c', 'bind.c', 'cpu.c', 'tuning.c')
backend_names = []
backend_objects = []
symbols = {}
table_entries = {}
table_symbols = {}
foreach backend : backends
  isa_includes = []
  foreach directory : backend[2] + ['generic']
    isa_includes += include_directories('../src/isa' / directory)
  endforeach
  sources = []
  foreach name, file : kernel_files
    parent = parent_backends.get(backend[0], '')
    is_improved = backend[0] == 'avx512vbmi2' ? name in vbmi2_kernels : backend[0] / name not in inherited_kernels
    inherits = parent in backend_names and not is_improved
    symbol = inherits ? symbols[parent / name] : 'simdc_@0@_@1@_kernels'.format(backend[0], name)
    symbols += {backend[0] / name: symbol}
    entry = '[BACKEND_@0@] = &@1@'.format(backend[0].to_upper(), symbol)
    table_entries += {name: table_entries.get(name, []) + entry}
    if not inherits
      table_symbols += {name: table_symbols.get(name, []) + symbol}
      sources += file
    endif
  endforeach
  objects = static_library(
    backend[0],
    sources,
    c_args: backend[3] + kernel_flags + ['-DBACKEND=' + backend[0]],
    include_directories: [private_includes, isa_includes],
    gnu_symbol_visibility: 'hidden',
    override_options: library_options,
    pic: true,
    build_by_default: false,
  )
  backend_names += backend[0]
  backend_objects += objects.extract_all_objects(recursive: false)
endforeach

foreach name, entries : table_entries
  dispatch_sources += configure_file(
    input: 'kernel_tables.c.in',
    output: name + '_tables.c',
    configuration: {'NAME': name, 'SYMBOLS': ', '.join(table_symbols[name]), 'ENTRIES': ', '.join(entries)},
  )
endforeach

cpu_features = dependency('', required: false)
if backends.length() > 1
  find_program('cmake', version: '>= 4.4', native: true)
  cpu_features = dependency('CpuFeatures', method: 'cmake', modules: 'CpuFeatures::cpu_features')
  dispatch_args += '-DPROBE_CPU'
endif
