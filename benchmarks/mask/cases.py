"""The operations that a mask drives."""

import functools

import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.compute as pc
from case import (
    Case,
    cap_suite_lengths,
    get_array,
    has_python_baselines,
    make_grid,
    make_job,
    store_array,
)
from inputs import MaskWindows, convert_to_arrow, convert_to_polars, make_values
from modules import ROOT

LENGTHS = [4096, 1 << 16, 1 << 20, 1 << 25]
DENSITIES = [0.1, 1, 3, 10, 25, 50, 90, 99.9, "runs", "changing"]
FEW_DENSITIES = [1, 10, 50, 90]
LANE_SIZES = [1, 2, 4, 8]
SIZES = [*LANE_SIZES, 16, 12]
DATA_POOL_BYTES = 1 << 16  # Where the mask is the data, fresh windows of it still fit in cache.


def make_bitmap_case(function, masks, inputs, size, expected, traffic_bytes):
    outputs = [get_array(f"out{i}", max(masks.n * size, 8)) for i in range(len(expected))]
    strides = [masks.stride // 8]
    job = make_job(
        outputs, [masks.store_bitmap(), *inputs], masks.n, size, strides, masks.window_count
    )
    return Case(function, job, expected, traffic_bytes + masks.n // 8, variants=("", "_set_bits"))


def count_compaction_traffic(is_selected, size):
    """Returns the bytes of the cache lines that hold a selected element, and of the output."""
    per_line = max(64 // size, 1)
    lines = (
        is_selected[: is_selected.size - is_selected.size % per_line]
        .reshape(-1, per_line)
        .any(axis=1)
        .sum()
    )
    return int(lines * per_line + is_selected.sum()) * size


def make_python_filters(masks, source, is_bitmap=True):
    as_arrow, as_polars = convert_to_arrow(source), convert_to_polars(source)
    is_selected, bitmaps = (
        masks.convert_windows(masks.pool),
        masks.convert_windows(masks.pool, pa.array),
    )
    series = masks.convert_windows(masks.pool, pl.Series)
    baselines = {
        "numpy": lambda r: source[is_selected(r)],
        "pyarrow": lambda r: as_arrow.filter(bitmaps(r) if is_bitmap else pa.array(is_selected(r))),
    }
    if as_polars is not None:
        baselines["polars"] = lambda r: as_polars.filter(series(r) if is_bitmap else is_selected(r))
    return baselines


def make_compact_case(n, density, size):
    masks, source = MaskWindows(density, n), make_values("a", n, size)
    traffic_bytes = count_compaction_traffic(masks.first_window, size)
    case = make_bitmap_case(
        "compact", masks, [source], size, [source[masks.first_window]], traffic_bytes
    )
    case.python_baselines = make_python_filters(masks, source) if has_python_baselines(n) else {}
    return case


def make_short_case(n, density, size):
    case = make_compact_case(n, density, size)
    case.modules, case.variants = ("plain",), ("",)
    return case


def make_bytemask_case(n, density, size):
    masks, source = MaskWindows(density, n, 1 << 18), make_values("a", n, size)
    inputs = [store_array("mask", masks.pool), source]
    job = make_job(
        [get_array("out0", n * size)], inputs, n, size, [masks.stride], masks.window_count
    )
    case = Case(
        "bytemask",
        job,
        [source[masks.first_window]],
        n + count_compaction_traffic(masks.first_window, size),
    )
    case.python_baselines = (
        make_python_filters(masks, source, is_bitmap=False) if has_python_baselines(n) else {}
    )
    return case


def make_comparison_case(function, n, density, size, compute_expected):
    """Returns the case, its masks, the compared values (below 50 if selected) and other values."""
    masks = MaskWindows(density, n, DATA_POOL_BYTES // size)
    noise = make_values("a", masks.pool.size, size) & 31
    compared = store_array("mask", np.where(masks.pool, noise, noise + 50))
    other = make_values("bb", n, size)
    expected = compute_expected(compared[:n], masks.first_window, other)
    strides = [masks.stride * size]
    out = [get_array("out0", n * size)]
    job = make_job(out, [compared, other, other], n, size, strides, masks.window_count, [50])
    return Case(function, job, [expected], n * size + expected.nbytes), masks, compared, other


def make_filter_case(n, density, size):
    case, masks, compared, _ = make_comparison_case(
        "filter", n, density, size, lambda x, m, _: x[m]
    )
    if has_python_baselines(n):
        x, a, s = (
            masks.convert_windows(compared, convert)
            for convert in (np.asarray, pa.array, pl.Series)
        )
        limit = pa.scalar(50, a(0).type)
        case.python_baselines = {
            "numpy": lambda r: x(r)[x(r) < 50],
            "pyarrow": lambda r: a(r).filter(pc.less(a(r), limit)),
            "polars": lambda r: s(r).filter(s(r) < 50),
        }
    return case


def make_select_if_case(n, density, size):
    case, _, _, other = make_comparison_case(
        "select_if", n, density, size, lambda x, m, y: np.where(m, x, y)
    )
    case.traffic_bytes += other.nbytes
    return case


def make_mask_store_case(n, size):
    def compute_expected(_, is_selected, __):
        return np.packbits(is_selected, bitorder="little")[: n // 8]

    return make_comparison_case("mask_store", n, 50, size, compute_expected)[0]


def make_whitespace_case(n):
    header = np.fromfile(ROOT / "include/simdcompact.h", np.uint8)
    text = store_array("mask", np.resize(header, n))
    expected = text[~np.isin(text, list(b" \t\r\n"))]
    job = make_job([get_array("out0", n)], [text], n, 1)
    return Case("whitespace", job, [expected], n + expected.size)


def make_sliced_case(n, density, size):
    masks, source = MaskWindows(density, n), make_values("a", n, size)
    bitmap = store_array("mask", np.packbits(np.append([0, 0, 0], ~masks.pool), bitorder="little"))
    strides = [masks.stride // 8]
    job = make_job(
        [get_array("out0", n * size)], [bitmap, source], n, size, strides, masks.window_count
    )
    return Case(
        "sliced",
        job,
        [source[masks.first_window]],
        count_compaction_traffic(masks.first_window, size),
    )


def make_self_masked_case(function, masks, data, is_kept):
    n, size = masks.n, data.itemsize
    job = make_job(
        [get_array("out0", n * size)], [data], n, size, [masks.stride * size], masks.window_count
    )
    return Case(function, job, [data[:n][is_kept]], (n + int(is_kept.sum())) * size)


def make_cull_case(n, density, size, pool_rows=None):
    if size < 4 or size % 4:
        return None
    masks = MaskWindows(density, n, pool_rows or DATA_POOL_BYTES // size)
    structs = make_values("a", masks.pool.size, size)
    structs.view(np.int32)[:: size // 4] = np.where(masks.pool, -1, 1)
    return make_self_masked_case("cull", masks, structs, masks.first_window)


def make_unique_case(n, density, size):
    masks = MaskWindows(density, n, DATA_POOL_BYTES // size)
    data = store_array("mask", np.cumsum(masks.pool, dtype=f"i{size}"))
    return make_self_masked_case("unique", masks, data, np.append(True, masks.first_window[1:]))


def make_partition_case(n, density, size):
    masks, source = MaskWindows(density, n), make_values("a", n, size)
    expected = [source[masks.first_window], source[~masks.first_window]]
    return make_bitmap_case("partition", masks, [source], size, expected, 2 * n * size)


def make_expand_case(n, density, size):
    masks, source = MaskWindows(density, n), make_values("a", n, size)
    count = int(masks.first_window.sum())
    expected = np.zeros(n, source.dtype)
    expected[masks.first_window] = source[:count]
    return make_bitmap_case("expand", masks, [source], size, [expected], (n + count) * size)


def make_indices_case(n, density, size):
    masks = MaskWindows(density, n)
    expected = np.flatnonzero(masks.first_window).astype(f"i{size}")
    case = make_bitmap_case("indices", masks, [], size, [expected], expected.nbytes)
    if has_python_baselines(n) and size == 4:
        series = masks.convert_windows(masks.pool, pl.Series)
        case.python_baselines = {"polars": lambda r: series(r).arg_true()}
    elif has_python_baselines(n):
        is_selected = masks.convert_windows(masks.pool)
        case.python_baselines = {"numpy": lambda r: np.flatnonzero(is_selected(r))}
    return case


def make_rank_case(n, size):
    masks = MaskWindows(50, n)
    expected = np.cumsum(masks.first_window, dtype=f"i{size}") - masks.first_window
    return make_bitmap_case("rank", masks, [], size, [expected], n * size)


def make_select_case(n, density, size):
    masks, a, b = MaskWindows(density, n), make_values("a", n, size), make_values("bb", n, size)
    case = make_bitmap_case(
        "select", masks, [a, b], size, [np.where(masks.first_window, a, b)], 3 * n * size
    )
    if has_python_baselines(n) and size != 12:
        series, if_true, if_false = (
            masks.convert_windows(masks.pool, pl.Series),
            convert_to_polars(a),
            convert_to_polars(b),
        )
        case.python_baselines = {"polars": lambda r: if_true.zip_with(series(r), if_false)}
    return case


def make_apply_case(n, size):
    masks, a, b = MaskWindows(50, n), make_values("a", n, size), make_values("bb", n, size)
    return make_bitmap_case(
        "apply", masks, [a, b], size, [np.where(masks.first_window, a + b, a)], 3 * n * size
    )


def make_bitselect_case(n):
    bits, a, b = (make_values(name, n, 1) for name in ("mask", "a", "bb"))
    job = make_job([get_array("out0", n)], [bits, a, b], n, 1)
    return Case("bitselect", job, [a & bits | b & ~bits], 4 * n)


def make_count_case(n):
    masks = MaskWindows(50, n)
    return make_bitmap_case("count", masks, [], 1, [np.int64([masks.first_window.sum()])], 0)


def make_find_case(n):
    masks = MaskWindows(50, n)
    case = make_bitmap_case(
        "find", masks, [], 1, [np.flatnonzero(masks.first_window)[n // 3 :][:1]], 0
    )
    case.job.arg[0] = n // 3
    return case


def make_compact_bits_case(n, density):
    masks, source = MaskWindows(density, n), make_values("a", n // 8 + 1, 1)
    bits = np.unpackbits(source.view(np.uint8), bitorder="little")[:n].view(bool)
    is_kept = bits[masks.first_window]
    expected = np.packbits(is_kept, bitorder="little")[: is_kept.size // 8]
    case = make_bitmap_case("compact_bits", masks, [source], 1, [expected], n // 8 + expected.size)
    if has_python_baselines(n):
        series, column = masks.convert_windows(masks.pool, pl.Series), pl.Series(bits)
        case.python_baselines = {"polars": lambda r: column.filter(series(r))}
    return case


def make_q6_case(n):
    """TPC-H's query 6 keeps about 2% of the rows."""
    rng = np.random.default_rng(6)
    columns = {
        "date": rng.integers(0, 2526, n, np.int32),
        "discount": rng.integers(0, 11, n) / 100,
        "quantity": rng.integers(1, 51, n).astype(float),
        "price": rng.random(n),
        "key": rng.integers(0, 1 << 30, n, np.int32),
    }
    columns = {name: store_array(name, column) for name, column in columns.items()}
    date, discount, quantity, price, key = columns.values()
    is_kept = (
        (date >= 731) & (date <= 1095) & (discount >= 0.05) & (discount <= 0.07) & (quantity < 24)
    )
    job = make_job([get_array("out0", 8 * n), get_array("out1", 4 * n)], list(columns.values()), n)
    case = Case("q6", job, [price[is_kept], key[is_kept]], 20 * n)
    if has_python_baselines(n):
        case.python_baselines = make_python_q6(columns)
    return case


def make_python_q6(columns):
    frame, batch = pl.DataFrame(columns), pa.record_batch(columns)
    predicates = [
        ("date", pc.greater_equal, 731),
        ("date", pc.less_equal, 1095),
        ("quantity", pc.less, 24),
    ]
    predicates += [("discount", pc.greater_equal, 0.05), ("discount", pc.less_equal, 0.07)]
    predicates = [
        (batch[name], compare, pa.scalar(limit, batch[name].type))
        for name, compare, limit in predicates
    ]
    outputs = batch.select(["price", "key"])
    query = (
        frame.lazy()
        .filter(
            pl.col("date").is_between(731, 1095),
            pl.col("discount").is_between(0.05, 0.07),
            pl.col("quantity") < 24,
        )
        .select("price", "key")
    )
    return {
        "polars": lambda _: query.collect()["price"].rechunk(),
        "pyarrow": lambda _: outputs.filter(
            functools.reduce(
                pc.and_, (compare(column, limit) for column, compare, limit in predicates)
            )
        )["price"],
    }


def make_mask_grid(densities=None, sizes=None, lengths=LENGTHS):
    return make_grid(n=lengths, density=densities, size=sizes)


SUITES = {
    "compact": (make_compact_case, make_mask_grid(DENSITIES, SIZES)),
    "short": (make_short_case, make_mask_grid([10, 50, 90], SIZES, [64, 128, 256])),
    "tiny": (make_short_case, make_mask_grid([50], SIZES, [16])),
    "bytemask": (make_bytemask_case, make_mask_grid(FEW_DENSITIES, LANE_SIZES)),
    "filter": (make_filter_case, make_mask_grid(FEW_DENSITIES, LANE_SIZES)),
    "sliced": (make_sliced_case, make_mask_grid([1, 50], [1, 4, 12])),
    "cull": (make_cull_case, make_mask_grid([10, 90], [8, 12, 16, 24])),
    "unique": (make_unique_case, make_mask_grid([10, 90], [1, 4, 8])),
    "whitespace": (make_whitespace_case, make_mask_grid()),
    "q6": (make_q6_case, make_mask_grid(lengths=[*LENGTHS[:-1], 1 << 23])),
    "partition": (make_partition_case, make_mask_grid(FEW_DENSITIES, LANE_SIZES)),
    "expand": (make_expand_case, make_mask_grid(FEW_DENSITIES, [*LANE_SIZES, 16])),
    "indices": (make_indices_case, make_mask_grid(FEW_DENSITIES, [4, 8])),
    "rank": (make_rank_case, make_mask_grid(sizes=[4, 8])),
    "select": (make_select_case, make_mask_grid([1, 50], SIZES)),
    "select_if": (make_select_if_case, make_mask_grid([50], LANE_SIZES)),
    "apply": (make_apply_case, make_mask_grid(sizes=LANE_SIZES)),
    "bitselect": (make_bitselect_case, make_mask_grid()),
    "mask_store": (make_mask_store_case, make_mask_grid(sizes=LANE_SIZES)),
    "count": (make_count_case, make_mask_grid()),
    "find": (make_find_case, make_mask_grid()),
    "compact_bits": (make_compact_bits_case, make_mask_grid([1, 50, 90])),
}
SUITES = cap_suite_lengths(SUITES, lambda axes: axes.get("size", 1))
