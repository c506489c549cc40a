"""Loads the installed library with ctypes, and keeps the readings above a limit."""

import ctypes
from ctypes import c_char_p, c_double, c_int64, c_size_t, c_ssize_t, c_uint32, c_void_p

SIMDC_F64, SIMDC_GT = 0x2A, 0x43


class Mask(ctypes.Structure):
    _fields_ = (
        ("data", c_void_p),
        ("type", c_uint32),
        ("test", c_uint32),
        ("bit_offset", c_size_t),
        ("stride", c_ssize_t),
        ("operand", c_void_p),
        ("operand_count", c_size_t),
        ("also", c_void_p),
        ("otherwise", c_void_p),
        ("reserved", c_size_t),
    )


library = ctypes.CDLL("libsimdcompact.so.1")
compact = library.simdc_compact
compact.restype = c_int64
compact.argtypes = [c_void_p, c_void_p, c_size_t, c_void_p, c_size_t, c_size_t, c_void_p]
strerror = library.simdc_strerror
strerror.restype = c_char_p
strerror.argtypes = [c_int64]

readings = (c_double * 6)(0.5, 7.25, -3, 9, 2, 4.5)
kept = (c_double * len(readings))()
limit = c_double(2)
above = Mask(ctypes.addressof(readings), SIMDC_F64, SIMDC_GT, operand=ctypes.addressof(limit))

size = ctypes.sizeof(c_double)
count = compact(None, kept, len(kept), readings, len(readings), size, ctypes.byref(above))
if count < 0:
    raise SystemExit(strerror(count).decode())
print(*(f"{value:g}" for value in kept[:count]))
