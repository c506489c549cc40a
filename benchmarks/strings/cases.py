"""Strings whose lengths are uniform from a quarter of `max_size` up to it."""

import numpy as np
import pyarrow as pa
from case import Case, get_array, has_python_baselines, make_job, store_array
from inputs import MaskWindows, make_values

MAX_SIZES = [3, 12, 43, 200]
VARIANTS = ("", "_padded")


def make_strings(n, max_size):
    lengths = np.random.default_rng(3).integers(max_size // 4, max_size + 1, n)
    offsets = store_array("offsets", np.r_[0, lengths.cumsum()].astype(np.int32))
    data = make_values("a", int(offsets[-1]), 1)
    buffers = [None, pa.py_buffer(offsets), pa.py_buffer(data)]
    return offsets, data, pa.Array.from_buffers(pa.binary(), n, buffers)


def view_data(result):
    return np.frombuffer(result.buffers()[2] or b"", np.uint8)


def make_string_case(function, n, max_size, selector, window_stride, window_count, table, baseline):
    offsets, data, _ = table
    first = baseline(0)
    ends = np.frombuffer(first.buffers()[1], np.int32)[: len(first) + 1]
    outputs = [get_array("out0", n * max_size), get_array("out1", n + 1, np.int32)]
    args = [len(offsets) - 1, data.size, n * max_size]
    job = make_job(
        outputs, [selector, offsets, data], n, max_size, [window_stride], window_count, args
    )
    expected = [view_data(first)[: ends[-1]], ends]
    traffic_bytes = 2 * sum(part.nbytes for part in expected)
    case = Case(function, job, expected, traffic_bytes, VARIANTS)
    if has_python_baselines(n):
        case.python_baselines = {"pyarrow": lambda r: view_data(baseline(r))}
    return case


def make_compact_case(n, density, max_size):
    masks, table = MaskWindows(density, n), make_strings(n, max_size)
    bitmaps = masks.convert_windows(masks.pool, pa.array)
    selector = (masks.store_bitmap(), masks.stride // 8, masks.window_count)
    return make_string_case(
        "compact_strings", n, max_size, *selector, table, lambda r: table[2].filter(bitmaps(r))
    )


def make_gather_case(n, length, max_size):
    window_count = max(1, (1 << 20) // n)
    positions = store_array(
        "mask", np.random.default_rng(4).integers(length, size=n * window_count, dtype="u4")
    )
    indices, table = pa.array(positions), make_strings(length, max_size)

    def take_window(repetition):
        return table[2].take(indices.slice(repetition % window_count * n, n))

    return make_string_case(
        "gather_strings", n, max_size, positions, 4 * n, window_count, table, take_window
    )


SUITES = {
    "compact_strings": (
        make_compact_case,
        {"n": [4096, 1 << 20], "density": [1, 10, 50, 99.9, "runs"], "max_size": MAX_SIZES},
    ),
    "gather_strings": (
        make_gather_case,
        {"n": [4096, 1 << 18], "length": [8, 4096, 1 << 20], "max_size": MAX_SIZES},
    ),
}
