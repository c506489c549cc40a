"""Scans and reductions."""

import functools

import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.compute as pc
from case import Case, cap_suite_lengths, get_array, has_python_baselines, make_job
from inputs import MaskWindows

LENGTHS = [4096, 1 << 16, 1 << 20, 1 << 25]
TYPES = ["u1", "i1", "u2", "i2", "u4", "i4", "u8", "i8", "f4", "f8"]
OPS = {
    "add": (np.add, pc.cumulative_sum, pl.Series.cum_sum),
    "min": (np.minimum, pc.cumulative_min, pl.Series.cum_min),
    "max": (np.maximum, pc.cumulative_max, pl.Series.cum_max),
    "and": (np.bitwise_and, None, None),
    "or": (np.bitwise_or, None, None),
    "xor": (np.bitwise_xor, None, None),
    "mul": (np.multiply, pc.cumulative_prod, None),
}
SIMDC_U8, SIMDC_ADD, SIMDC_EXCLUSIVE = 0x21, 0x80, 0x8000

# Each is op-type or op-source-type, with NumPy's names of types.
SUMS = ["add-u1", "add-u2", "add-u4", "add-u8", "add-f4", "add-f8"]
WIDENING = ["add-u1-u4", "add-u4-u8", "add-f4-f8"]
OTHER_OPS = [
    "max-u1",
    "max-i4",
    "min-i8",
    "max-f4",
    "min-f8",
    "xor-u8",
    "mul-u4",
    "mul-u8",
    "mul-f8",
]


@functools.cache
def get_value_pool(op, dtype):
    """Floats whose results are exact, so that every association gives the same bits."""
    rng = np.random.default_rng(5)
    if dtype.kind != "f":
        return rng.integers(0, 256, 1_000_003 * dtype.itemsize, np.uint8).view(dtype) | (
            op == "mul"
        )
    if op == "mul":
        return rng.choice([-1, 1], 1_000_003).astype(dtype)
    integers = rng.integers(-99, 100, 500_000)
    return (np.concatenate([integers, -integers]) + 0.5 * np.repeat([1, -1], integers.size)).astype(
        dtype
    )


def make_base_case(function, n, op_types, compute_expected, flags=0):
    op, *types = op_types.split("-")
    source, dtype = get_array("a", n, types[0]), np.dtype(types[-1])
    pool = get_value_pool(op, source.dtype)
    for start in range(0, n, pool.size):
        source[start : start + pool.size] = pool[: n - start]
    expected = compute_expected(OPS[op][0], source, dtype)
    codes = [SIMDC_U8 + TYPES.index(name) for name in (types[-1], types[0])]
    args = [*codes, SIMDC_ADD + list(OPS).index(op), flags]
    job = make_job([get_array("out0", n, dtype)], [source], n, dtype.itemsize, args=args)
    case = Case(function, job, [expected], source.nbytes + expected.nbytes)
    return case, source


def accumulate_values(ufunc, source, dtype):
    return ufunc.accumulate(source, dtype=dtype)


def make_scan_case(n, op_types):
    case, source = make_base_case("scan", n, op_types, accumulate_values)
    ufunc, in_arrow, in_polars = OPS[op_types.split("-")[0]]
    out = case.job.output_arrays[0]
    # Out of cache these are never the fastest, and each call takes seconds.
    if has_python_baselines(n) and n <= 1 << 20:
        case.python_baselines = {
            "numpy": lambda _: ufunc.accumulate(source, dtype=out.dtype, out=out)
        }
        as_arrow, as_polars = pa.array(source), pl.Series(source)
        if in_arrow and source.dtype == out.dtype:
            case.python_baselines["pyarrow"] = lambda _: in_arrow(as_arrow)
        if in_polars and in_polars(as_polars[:1]).to_numpy().dtype == out.dtype == source.dtype:
            case.python_baselines["polars"] = lambda _: in_polars(as_polars)
    return case


def make_rising_case(n, op_types):
    """Sorted input, on which every element updates the extreme. On random input few do."""

    def compute_expected(ufunc, source, dtype):
        source[:] = np.arange(n) * (1 if ufunc is np.maximum else -1)
        return accumulate_values(ufunc, source, dtype)

    return make_base_case("scan", n, op_types, compute_expected)[0]


def make_exclusive_case(n, op_types):
    def compute_expected(ufunc, source, dtype):
        return np.insert(accumulate_values(ufunc, source[:-1], dtype), 0, 0)

    return make_base_case("scan", n, op_types, compute_expected, SIMDC_EXCLUSIVE)[0]


def make_short_case(n, op_types):
    case = make_base_case("scan", n, op_types, accumulate_values)[0]
    case.modules = ("plain",)
    return case


def make_segments_case(n, density, op_types):
    """Sums only."""
    masks = MaskWindows(density, n)

    def compute_expected(ufunc, source, dtype):
        sums = accumulate_values(ufunc, source, dtype)
        starts = np.flatnonzero(masks.first_window)
        before = np.insert(sums[starts] - source[starts], 0, 0)
        return sums - np.repeat(before, np.diff(starts, prepend=0, append=n))

    case, _ = make_base_case("scan_segments", n, op_types, compute_expected)
    case.job.inputs[1] = masks.store_bitmap().ctypes.data
    case.job.window_stride[1], case.job.window_count = masks.stride // 8, masks.window_count
    return case


def make_reduce_case(n, op_types):
    def compute_expected(ufunc, source, dtype):
        return np.array([ufunc.reduce(source, dtype=dtype, initial=0)], dtype)

    case, source = make_base_case("scan_reduce", n, op_types, compute_expected)
    ufunc, dtype = OPS[op_types.split("-")[0]][0], case.expected[0].dtype
    if has_python_baselines(n):
        case.python_baselines = {"numpy": lambda _: compute_expected(ufunc, source, dtype)}
    return case


def make_tbb_case(n, op_types):
    case = make_base_case("scan", n, op_types, accumulate_values)[0]
    case.thread_count = 2
    case.modules, case.variants = ("tbb",), ("", "_coarse")
    return case


SUITES = {
    "scan": (make_scan_case, {"n": LENGTHS, "op_types": SUMS + WIDENING + OTHER_OPS}),
    "scan_rising": (
        make_rising_case,
        {"n": [1 << 16], "op_types": ["max-i4", "min-i8", "max-f4", "min-f8"]},
    ),
    "scan_exclusive": (make_exclusive_case, {"n": LENGTHS, "op_types": ["add-u4", "add-f8"]}),
    "scan_segments": (
        make_segments_case,
        {"n": LENGTHS, "density": [0.1, 10], "op_types": ["add-u4", "add-f8"]},
    ),
    "scan_reduce": (
        make_reduce_case,
        {"n": LENGTHS, "op_types": ["add-u4", "add-u1-u4", "add-f4", "max-f4"]},
    ),
    "scan_short": (make_short_case, {"n": [64, 100, 128, 256], "op_types": SUMS}),
    "scan_tbb": (make_tbb_case, {"n": [1 << 20, 1 << 25], "op_types": SUMS[2:]}),
}
SUITES = cap_suite_lengths(SUITES, lambda axes: int(axes["op_types"][-1]))
