"""Process-wide settings."""

import os
from pathlib import Path

from . import _native


def backend() -> str:
    """Names the instruction set in use. SIMDCOMPACT_BACKEND caps it, if set before the import."""
    return _native.BACKEND


def threads() -> int:
    """Returns the most threads that a call may use."""
    return _native.threads()


def set_threads(count: int) -> None:
    """Lets long calls use up to `count` threads, or every available CPU for 0. The default is 1."""
    _native.set_threads(_native.parse_integer(count, "count", 0))


def set_cache_limit(size: int) -> int:
    """Sets how many bytes of freed results are kept for reuse, and returns the previous limit."""
    return _native.set_cache_limit(_native.parse_integer(size, "size", 0))


def get_default_cache_limit() -> int:
    """Under strict overcommit accounting, cached blocks could make other allocations fail."""
    mode = Path("/proc/sys/vm/overcommit_memory")
    if os.access(mode, os.R_OK) and mode.read_text().strip() == "2":
        return 0
    physical_bytes = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGESIZE")
    return min(2**30, physical_bytes // 16, _native.get_cgroup_memory_limit() // 16)


set_cache_limit(get_default_cache_limit())
