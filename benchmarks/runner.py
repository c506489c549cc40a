"""Checks the result of each implementation of a case, then times them in interleaved rounds."""

import contextlib
import ctypes
import math
import os
import time

import numpy as np
from case import FILL_BYTE, get_array, make_job, settings
from modules import builds, load_module

ROUND_SECONDS = 0.001
# A baseline this many times slower than another cannot be the fastest, and gets no more rounds.
MAX_BASELINE_SLOWDOWN = 2.5


def make_c_timer(function, job):
    """A timer takes a number of repetitions, and returns their time in seconds."""
    measure_seconds = load_module("timing").measure_seconds
    measure_seconds.restype = ctypes.c_double
    return lambda count: measure_seconds(function, ctypes.byref(job), ctypes.c_size_t(count))


def make_python_timer(function):
    def measure_seconds(count):
        start = time.perf_counter()
        for repetition in range(count):
            function(repetition)
        return time.perf_counter() - start

    return measure_seconds


def make_memcpy_timer(traffic_bytes):
    n = max(traffic_bytes // 2, 1)
    job = make_job([get_array("memcpy dst", n)], [get_array("memcpy src", n)], n)
    return make_c_timer(load_module("timing").copy_bytes, job)


def call_implementation(function, job):
    function.restype = ctypes.c_int64
    return function(ctypes.byref(job))


def view_bytes(values):
    """Returns the bytes of a NumPy, pyarrow or Polars array."""
    if hasattr(values, "to_arrow"):
        values = values.to_arrow()
    if hasattr(values, "buffers"):
        data = np.frombuffer(values.buffers()[1] or b"", np.uint8)
        return data[values.offset * values.type.bit_width // 8 :]
    return values.reshape(-1).view(np.uint8) if values.flags.contiguous else values.view(np.uint8)


def view_checked_bytes(output, expected):
    """An output with gaps between its rows is checked whole, and any other at its start."""
    data = view_bytes(output)
    return data[: expected.nbytes] if data.ndim == 1 else data


def check_output(name, label, output, expected):
    actual_bytes = view_checked_bytes(output, expected).reshape(-1)
    if not np.array_equal(actual_bytes, view_bytes(np.ascontiguousarray(expected))):
        raise SystemExit(f"{name}: output differs from the NumPy reference ({label})")


def check_implementation(name, label, function, job, case):
    """Returns the function's result. If that is negative, the outputs are not checked."""
    pairs = list(zip(case.checked_outputs or job.output_arrays, case.expected, strict=True))
    for output, expected in pairs:
        view_checked_bytes(output, expected)[...] = FILL_BYTE
    result = call_implementation(function, job)
    if result >= 0:
        for output, expected in pairs:
            check_output(name, label, output, expected)
    return result


def make_build_timers(case, label):
    timers = {}
    for name, build in builds.items():
        function, job = build.get_function(case.function), case.job.copy()
        job.ctx = build.get_context(case.thread_count)
        if (result := check_implementation(name, label, function, job, case)) < 0:
            raise SystemExit(f"{name}: returned error {result} ({label})")
        timers[name] = make_c_timer(function, job)
    return timers


def make_baseline_timers(case, label):
    timers = {}
    for module in ["plain"] if settings.plain_only else case.modules:
        for variant in case.variants[:1] if settings.plain_only else case.variants:
            name, symbol = module + variant, f"{module.split('-')[0]}_{case.function}{variant}"
            function = getattr(load_module(module), symbol, None)
            if function and check_implementation(name, label, function, case.job, case) >= 0:
                timers[name] = make_c_timer(function, case.job)
    for name, function in case.python_baselines.items():
        check_output(name, label, function(0), case.expected[0])
        timers[name] = make_python_timer(function)
    if case.traffic_bytes:
        timers["memcpy"] = make_memcpy_timer(case.traffic_bytes)
    return timers


def is_baseline(name):
    return name not in ("simdcompact", "memcpy")


def calibrate_timer(timer):
    """Returns the repetitions that fill a round, and the seconds for one."""
    count = 1
    while (seconds := timer(count)) < ROUND_SECONDS / 4:
        count *= 4
    return math.ceil(count * ROUND_SECONDS / seconds), seconds / count


def find_best_times(timers, round_count):
    counts, best = {}, {}
    for name, timer in timers.items():
        counts[name], best[name] = calibrate_timer(timer)
    # Calls that are much longer than a round vary less, and dominate the time of a whole run.
    is_long = best["simdcompact"] > 4 * ROUND_SECONDS
    for index in range(round_count // 2 if is_long else round_count):
        fastest = min(best[name] for name in best if is_baseline(name))
        # An implementation finds a large table warmed by the one before, so the order alternates.
        for name, timer in reversed(timers.items()) if index % 2 else timers.items():
            if not is_baseline(name) or best[name] < MAX_BASELINE_SLOWDOWN * fastest:
                # Replaces what the previous implementation left in the cache.
                timer(2 if best[name] < 2 * ROUND_SECONDS else 0)
                best[name] = min(best[name], timer(counts[name]) / counts[name])
    return best


@contextlib.contextmanager
def pin_to_one_cpu():
    """Pins this thread and the threads that it starts."""
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(allowed)})
    yield
    os.sched_setaffinity(0, allowed)


def measure_case(case, label, round_count):
    """Returns each implementation's best time in nanoseconds, or None if there is no baseline."""
    with pin_to_one_cpu() if case.is_pinned else contextlib.nullcontext():
        timers, budget = make_build_timers(case, label), 1
        if "against" not in builds:
            timers |= make_baseline_timers(case.baseline_case or case, label)
            budget = case.budget
        if not any(map(is_baseline, timers)):
            return None
        best = find_best_times(timers, round_count)
    return {name: 1e9 * best[name] * (budget if is_baseline(name) else 1) for name in best}
