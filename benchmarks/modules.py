"""Loads the compiled implementations, and builds of libsimdcompact."""

import ctypes
import functools
import os
from pathlib import Path

from case import settings

ROOT = Path(__file__).resolve().parents[1]
BUILD_DIRECTORY = ROOT / "build/bench"
MODULE_DIRECTORY = BUILD_DIRECTORY / "benchmarks"
MODULE_FILES = {
    "timing": "timing.so",
    "plain": "plain-{}.so",
    "highway": "highway-{}.so",
    "highway-zen4": "highway-{}-zen4.so",
    "tbb": "tbb-{}.so",
    "libyuv": "libyuv.so",
    "blosc": "blosc.so",
}
LM_ID_NEWLM, RTLD_DI_LMID = -1, 1  # From <dlfcn.h>.

libc = ctypes.CDLL(None)
libc.dlmopen.restype, libc.dlerror.restype = ctypes.c_void_p, ctypes.c_char_p


@functools.cache
def load_module(name):
    """Returns None if the module was not built for this ISA level."""
    path = MODULE_DIRECTORY / MODULE_FILES[name].format(settings.isa_level)
    return ctypes.CDLL(str(path)) if path.exists() else None


def get_compiler():
    return ctypes.c_char_p.in_dll(load_module("timing"), "compiler_name").value.decode()


def load_into_namespace(namespace, path):
    handle = libc.dlmopen(ctypes.c_long(namespace), bytes(path.resolve()), os.RTLD_LAZY)
    if not handle:
        raise SystemExit(f"cannot load {libc.dlerror().decode()}")
    return ctypes.CDLL(str(path), handle=handle)


class Build:
    """One libsimdcompact.so, with a copy of the simdcompact module that is bound to it.

    Each build has its own linker namespace, so that two can be timed in one process.
    """

    def __init__(self, path):
        self.library = load_into_namespace(LM_ID_NEWLM, path)
        namespace = ctypes.c_long()
        libc.dlinfo(ctypes.c_void_p(self.library._handle), RTLD_DI_LMID, ctypes.byref(namespace))
        self.module = load_into_namespace(namespace.value, MODULE_DIRECTORY / "simdcompact.so")
        self.library.simdc_backend.restype = ctypes.c_char_p
        self.backend = self.library.simdc_backend(None).decode()
        self.contexts = {1: ctypes.c_void_p()}

    def get_function(self, name):
        return getattr(self.module, f"simdcompact_{name}")

    def get_context(self, thread_count):
        if thread_count not in self.contexts:
            context = self.contexts[thread_count] = ctypes.c_void_p()
            arguments = ctypes.byref(context), None, ctypes.c_size_t(thread_count)
            if status := self.library.simdc_context_new(*arguments):
                raise SystemExit(f"simdc_context_new returned {status} for {thread_count} threads")
        return self.contexts[thread_count]


# The build under test is "simdcompact", and the one given by --against is "against".
builds = {}
