"""Gives cffi the declarations on standard input, and binds every function among them."""

import sys

import cffi

ffi = cffi.FFI()
ffi.cdef(sys.stdin.read())
library = ffi.dlopen("libsimdcompact.so.1")
for name in sys.argv[1:]:
    getattr(library, name)
flags = ffi.new("uint8_t[]", [1, 0, 7, 0, 1])
mask = ffi.new("simdc_mask *", {"data": flags, "type": library.SIMDC_U8})
print(library.simdc_count(ffi.NULL, len(flags), mask))
