"""Indexed operations. The library checks every index, and the C baselines none."""

import functools

import numpy as np
from case import (
    Case,
    get_array,
    has_python_baselines,
    make_grid,
    make_job,
    make_unwritten,
    store_array,
)
from inputs import convert_to_arrow, convert_to_polars, make_values

HUGE = "256MiB"
LENGTHS = [4096, 1 << 20]
TABLES = [8, 256, 4096, 1 << 16, HUGE]
PATTERNS = ["random", "sorted", "repeated"]
SIZES = [1, 2, 4, 8, 16, 12]
BOUNDS = {"check": 0, "wrap": 0x61, "trust": 0x64}
VARIANTS = ("", "_unrolled", "_prefetching", "_registers")
CHECKED_BYTES = 4 << 20  # of a scatter's table


def get_table_length(table, size):
    return (256 << 20) // size if table == HUGE else table


@functools.lru_cache(maxsize=8)
def draw_indices(pattern, length, n, window_count):
    """A row of indices for each window.

    In "repeated" nine in ten are one index, "zipf" is skewed, and "runs" are consecutive for
    about 200 at a time.
    """
    rng = np.random.default_rng(3)
    indices = rng.integers(0, length, (window_count, n), np.uint32)
    if pattern == "sorted":
        indices.sort(axis=1)
    elif pattern == "repeated":
        indices[rng.random(indices.shape, np.float32) < 0.9] = length // 3
    elif pattern == "zipf":
        indices = (rng.zipf(1.5, indices.shape) * 40503 % length).astype(np.uint32)
    elif pattern == "runs":
        increments = np.where(rng.random(indices.shape, np.float32) < 1 / 200, indices, 1)
        indices = (increments.cumsum(axis=1, dtype=np.uint64) % length).astype(np.uint32)
    return indices


def make_index_job(out, source, n, length, pattern, width, bounds="check"):
    """Returns the job and its windows, which touch more of a large table than the cache holds."""
    pool = 1 << 20 if length * source.itemsize > 1 << 20 else 1 << 14
    window_count = max(1, pool // n)
    index_limit = 1 << 32 if bounds == "wrap" else length
    indices = store_array(
        "mask", draw_indices(pattern, index_limit, n, window_count).astype(f"u{width}", copy=False)
    )
    arguments = [length, width, BOUNDS[bounds]]
    job = make_job(
        [out], [indices, source], n, source.itemsize, [n * width], window_count, arguments
    )
    return job, indices


@functools.lru_cache(maxsize=1)
def get_random_bytes(size):
    return make_values("indexed", size, 1)


def get_elements(n, size):
    dtype = f"u{size}" if size in (1, 2, 4, 8) else f"V{size}"
    return get_random_bytes(max(256 << 20, n * size))[: n * size].view(dtype)


def make_gather_case(n, table, pattern, size, width=4, bounds="check"):
    length = get_table_length(table, size)
    source = get_elements(length, size)
    job, indices = make_index_job(
        get_array("out0", n * size), source, n, length, pattern, width, bounds
    )
    expected = source[indices[0] % length if bounds == "wrap" else indices[0]]
    function = "gather_wrapped" if bounds == "wrap" else "gather"
    case = Case(function, job, [expected], n * (width + size), VARIANTS)
    if has_python_baselines(n) and len(indices) == 1 and bounds != "wrap":
        as_arrow, as_polars = (
            convert_to_arrow(source),
            convert_to_polars(source) if size < 16 else None,
        )
        arrow_indices, series = convert_to_arrow(indices[0]), convert_to_polars(indices[0])
        case.python_baselines = {
            "numpy": lambda _: source.take(indices[0]),
            "pyarrow": lambda _: as_arrow.take(arrow_indices),
        }
        if as_polars is not None:
            case.python_baselines["polars"] = lambda _: as_polars.gather(series)
    return case


def make_gather_short_case(n, table, size):
    case = make_gather_case(n, table, "random", size)
    case.modules, case.variants = ("plain",), ("",)
    return case


def make_gather_masked_case(n, table, density, size):
    source = get_elements(table, size)
    job, indices = make_index_job(get_array("out0", n * size), source, n, table, "random", 4)
    is_selected = np.random.default_rng(4).random((len(indices), n), np.float32) * 100 < density
    job.inputs[2] = store_array("bitmap", np.packbits(is_selected, bitorder="little")).ctypes.data
    job.window_stride[2] = n // 8
    expected = source[indices[0]] * is_selected[0]
    return Case("gather_masked", job, [expected], n * (4 + size), VARIANTS)


def make_gather_bits_case(n, table):
    source = get_elements(-(-table // 8), 1)
    job, indices = make_index_job(get_array("out0", n // 8), source, n, table, "random", 4)
    bits = np.unpackbits(source, bitorder="little")[indices[0]]
    expected = np.packbits(bits, bitorder="little")[: n // 8]
    return Case("gather_bits", job, [expected], n * 4 + n // 8)


def make_update_case(function, update, source, table, pattern, width, bounds="check"):
    n, size = len(source), source.itemsize
    length = get_table_length(table, size)
    job, indices = make_index_job(
        get_array("out0", length * size), source, n, length, pattern, width, bounds
    )
    expected = make_unwritten(min(length, CHECKED_BYTES // size), source.dtype)
    is_checked = indices[0] < len(expected)
    update(expected, indices[0][is_checked].astype(np.intp), source[is_checked])
    return Case(function, job, [expected], n * (width + size), VARIANTS)


def make_scatter_case(n, table, pattern, size, width=4, bounds="check"):
    return make_update_case("scatter", np.put, get_elements(n, size), table, pattern, width, bounds)


def make_histogram_case(n, table, pattern, addend, width):
    source = {
        "counts": lambda: np.ones(n, np.uint32),
        "integers": lambda: get_elements(n, 8),
        "floats": lambda: store_array("a", get_elements(n, 2) / 7),
    }[addend]()
    return make_update_case(f"bin_{addend}", np.add.at, source, table, pattern, width)


def make_invert_case(n, size):
    order = store_array("mask", np.random.default_rng(5).permutation(n).astype(f"u{size}"))
    job = make_job([get_array("out0", n * size)], [order], n, size, args=[n, size])
    return Case("invert", job, [order.argsort().astype(order.dtype)], 2 * n * size, VARIANTS)


def make_index_grid(
    n=LENGTHS, table=TABLES, pattern=PATTERNS, size=SIZES, width=(4,), bounds=("check",)
):
    return make_grid(n=n, table=table, pattern=pattern, size=size, width=width, bounds=bounds)


RANDOM = ["random"]
SUITES = {
    "gather": (make_gather_case, make_index_grid()),
    "scatter": (make_scatter_case, make_index_grid()),
    "lookup": (
        make_gather_case,
        make_index_grid([4096, 1 << 16, 1 << 20], [16, 64, 256], RANDOM, [1, 2, 4, 8], [1]),
    ),
    "gather_trusted": (
        make_gather_case,
        make_index_grid(pattern=RANDOM, size=[4, 8], bounds=["trust"]),
    ),
    "scatter_trusted": (
        make_scatter_case,
        make_index_grid(pattern=RANDOM, size=[4, 8], bounds=["trust"]),
    ),
    "gather_wide": (
        make_gather_case,
        make_index_grid([1 << 16], pattern=RANDOM, size=[4, 8], width=[8]),
    ),
    "gather_long": (make_gather_case, make_index_grid([1 << 25], [4096], RANDOM, [4])),
    "scatter_long": (make_scatter_case, make_index_grid([1 << 25], [1 << 16], RANDOM, [4])),
    "gather_runs": (
        make_gather_case,
        make_index_grid(table=[1 << 16], pattern=["runs"], size=[1, 4, 12]),
    ),
    "scatter_runs": (
        make_scatter_case,
        make_index_grid(table=[1 << 16], pattern=["runs"], size=[1, 4, 12]),
    ),
    "gather_wrapped": (
        make_gather_case,
        make_index_grid([1 << 16], [1000], RANDOM, [4], [4, 8], ["wrap"]),
    ),
    "gather_short": (make_gather_short_case, {"n": [64, 256], "table": [8, 4096], "size": [4, 8]}),
    "gather_masked": (
        make_gather_masked_case,
        {"n": [1 << 16], "table": [4096], "density": [1, 25, 50, 99], "size": [4, 8]},
    ),
    "gather_bits": (make_gather_bits_case, {"n": LENGTHS, "table": [1000, 1 << 20]}),
    "histogram": (
        make_histogram_case,
        {
            "n": [1 << 16],
            "table": [8, 256, 1 << 16],
            "pattern": [*PATTERNS, "zipf"],
            "addend": ["counts", "integers", "floats"],
            "width": [4],
        },
    ),
    "invert": (make_invert_case, {"n": LENGTHS, "size": [4, 8]}),
}
