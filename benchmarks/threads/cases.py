"""What a context with several threads adds to the operations of the other families."""

import ctypes
from dataclasses import replace

import numpy as np
from case import FILL_BYTE, Case, make_grid, make_job
from index import cases as index
from mask import cases as mask
from modules import builds
from permute import cases as permute
from runner import call_implementation, view_bytes
from scan import cases as scan

# The function that makes each operation's case, and its arguments after the length.
OPERATIONS = {
    "scan": (scan.make_scan_case, "add-u4"),
    "float_scan": (scan.make_scan_case, "add-f4"),
    "segments": (scan.make_segments_case, 10, "add-f4"),
    "gather": (index.make_gather_case, 1 << 16, "random", 4),
    "transpose": (permute.make_strided_case, "quarter-turn", 4),
    "compact": (mask.make_compact_case, 50, 4),
    "sparse": (mask.make_compact_case, 0.1, 4),
    "odd_size": (mask.make_compact_case, 50, 3),
    "filter": (mask.make_filter_case, 50, 4),
    "partition": (mask.make_partition_case, 50, 4),
    "expand": (mask.make_expand_case, 50, 4),
    "indices": (mask.make_indices_case, 10, 4),
    "select": (mask.make_select_case, 50, 4),
}


def make_parallel_case(n, operation, thread_count=2):
    make_case, *arguments = OPERATIONS[operation]
    return replace(make_case(n, *arguments), thread_count=thread_count)


def make_serial_baseline(name, function, job, expected):
    """Returns a case for plain.c, which calls simdcompact_<function> without a context."""
    job.inputs[-1] = ctypes.cast(builds["simdcompact"].get_function(function), ctypes.c_void_p)
    return Case(name, job, expected)


def make_one_thread_case(n, operation, thread_count=2):
    case = make_parallel_case(n, operation, thread_count)
    baseline = make_serial_baseline("one_thread", case.function, case.job.copy(), case.expected)
    return replace(case, baseline_case=baseline)


def make_one_cpu_case(n, operation):
    return replace(make_one_thread_case(n, operation, thread_count=16), is_pinned=True)


def split_job(job):
    """Returns independent jobs for the halves of every array that is not a lookup table."""
    first, second = job.copy(), job.copy()
    first.n = job.n // 128 * 64
    second.n = job.n - first.n
    for i in range(len(job.output_arrays)):
        second.out[i] += first.n * job.size
    lengths = [array.size for array in job.input_arrays]
    for i, window_stride in enumerate(job.window_stride):
        if window_stride:
            second.inputs[i] += window_stride * 8 // job.n * first.n // 8
        elif lengths[i : i + 1] == [job.n]:
            second.inputs[i] += first.n * job.input_arrays[i].itemsize
    return first, second


def make_halves_case(n, operation):
    if operation == "transpose":
        return None  # Its shape is in an input array, which split_job cannot halve.
    case = make_parallel_case(n, operation)
    case.job.window_count = 1  # The halves are fixed, and too long for a predictor to learn.
    halves = split_job(case.job)
    # The concurrent calls must give what the same calls give one after the other.
    outputs = [view_bytes(output) for output in case.job.output_arrays]
    for output in outputs:
        output[:] = FILL_BYTE
    for half in halves:
        call_implementation(builds["simdcompact"].get_function(case.function), half)
    expected = [output.copy() for output in outputs]
    job = make_job(outputs, [np.frombuffer(half, np.uint8) for half in halves], n)
    baseline = make_serial_baseline("two_calls", case.function, job, expected)
    return replace(case, baseline_case=baseline)


MEMORY_BOUND = ["scan", "float_scan", "compact", "filter", "partition", "expand", "select"]
COMPUTE_BOUND = ["segments", "odd_size", "indices", "gather"]
SUITES = {
    "threads_halves": (
        make_halves_case,
        make_grid(n=[1 << 20, 1 << 23], operation=[*MEMORY_BOUND, *COMPUTE_BOUND]),
    ),
    "threads_memory": (
        make_one_thread_case,
        make_grid(n=[1 << 25], operation=[*MEMORY_BOUND, "transpose"]),
    ),
    "threads_compute": (make_one_thread_case, make_grid(n=[1 << 22], operation=COMPUTE_BOUND)),
    "threads_lengths": (
        make_one_thread_case,
        make_grid(
            n=[1 << shift for shift in (12, 16, 19, 20, 21, 22)],
            operation=["scan", "float_scan", "compact", "sparse", "filter", "select"],
        ),
    ),
    "threads_on_one_cpu": (
        make_one_cpu_case,
        make_grid(n=[1 << 22, 1 << 25], operation=["scan", "filter"]),
    ),
}
