"""What a cases.py builds: a job for the C implementations, its arrays and its expected result."""

import ctypes
import functools
from dataclasses import dataclass, field

import numpy as np

PADDING_BYTES = 512  # Some baselines read and write past their arrays.
PAGE_BYTES = 4096
MAX_ARRAY_BYTES = 1 << 26  # Twice a large L3 cache. A longer array only makes a run take longer.
FILL_BYTE = 0xA5  # The value of every checked output byte before an implementation runs.


@dataclass
class Settings:
    isa_level: str = "native"
    offset: int = 0  # Arrays start this many bytes past a cache line.
    plain_only: bool = False  # The first variant of the plain loop is the only baseline.
    uses_python_baselines: bool = True


settings = Settings()


class Job(ctypes.Structure):
    """struct job of job.h."""

    _fields_ = [
        ("out", ctypes.c_void_p * 2),
        ("inputs", ctypes.c_void_p * 6),
        ("window_stride", ctypes.c_size_t * 6),
        ("window_count", ctypes.c_size_t),
        ("n", ctypes.c_size_t),
        ("size", ctypes.c_size_t),
        ("arg", ctypes.c_size_t * 4),
        ("ctx", ctypes.c_void_p),
    ]

    def copy(self):
        job = Job.from_buffer_copy(self)
        job.output_arrays, job.input_arrays = self.output_arrays, self.input_arrays
        return job


def make_job(outputs, inputs, n, size=0, window_strides=(), window_count=1, args=()):
    job = Job(window_count=window_count, n=n, size=size)
    job.output_arrays, job.input_arrays = outputs, inputs
    job.out[: len(outputs)] = [array.ctypes.data for array in outputs]
    job.inputs[: len(inputs)] = [array.ctypes.data for array in inputs]
    job.window_stride[: len(window_strides)] = window_strides
    job.arg[: len(args)] = args
    return job


@dataclass
class Case:
    """One measurement.

    The C implementations are simdcompact_<function>, and <module>_<function><variant> for each of
    `modules` and `variants` that exists. On the first window, each must write `expected` to the
    start of `checked_outputs`, which default to the job's outputs.
    """

    function: str
    job: Job
    expected: list
    traffic_bytes: int = 0  # Bytes that must be read and written. If given, memcpy is timed too.
    variants: tuple = ("",)
    modules: tuple = ("plain", "highway", "highway-zen4")
    checked_outputs: list | None = None
    # Each takes the repetition's number, and returns expected[0] in its own format.
    python_baselines: dict = field(default_factory=dict)
    baseline_case: "Case | None" = None  # A different job, which the baselines run instead.
    budget: float = 1  # The baselines' times are multiplied by this.
    thread_count: int = 1  # Of the context that simdcompact is given.
    is_pinned: bool = False  # All threads run on one CPU.


def has_python_baselines(n):
    """Python's overhead hides short calls."""
    return settings.uses_python_baselines and n >= 4096


@functools.cache
def get_buffer(name, capacity):
    """Returns memory that cases share, so that its pages are faulted in once."""
    raw = np.ones(capacity + PADDING_BYTES + 2 * PAGE_BYTES, np.uint8)
    # Different arrays get different page offsets, as they would in most programs.
    return raw[(sum(name.encode()) * 320 - raw.ctypes.data) % PAGE_BYTES :]


def get_array(name, n, dtype=np.uint8):
    """Returns an uninitialized array in the buffer called `name`."""
    byte_count = n * np.dtype(dtype).itemsize
    buffer = get_buffer(name, max(1 << 25, 1 << (byte_count - 1).bit_length()))
    return buffer[settings.offset :][:byte_count].view(dtype)


def store_array(name, values):
    """Returns a copy of `values` in the buffer called `name`."""
    copy = get_array(name, values.size, values.dtype).reshape(values.shape)
    copy[...] = values
    return copy


def make_unwritten(n, dtype):
    """Returns what an output holds before an implementation runs."""
    return np.full(n * np.dtype(dtype).itemsize, FILL_BYTE, np.uint8).view(dtype)


def cap_length(n, size):
    return n if n * size <= MAX_ARRAY_BYTES else MAX_ARRAY_BYTES // size // 64 * 64


def cap_suite_lengths(suites, get_size):
    """Applies cap_length to every case. `get_size` takes its other axes, and returns its size."""

    def wrap(make_case):
        return lambda n, **axes: make_case(cap_length(n, get_size(axes)), **axes)

    return {name: (wrap(make_case), grid) for name, (make_case, grid) in suites.items()}


def make_grid(**axes):
    """Returns the values of each axis, without the axes that have none."""
    return {axis: list(values) for axis, values in axes.items() if values}
