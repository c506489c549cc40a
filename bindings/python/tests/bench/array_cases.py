"""NumPy arrays: on a grid, and in a seeded sweep off it."""

import itertools
from typing import NamedTuple

import numpy as np
import simdcompact as sc


class Case(NamedTuple):
    label: str
    calls: dict  # Each takes the number of the repetition.
    groups: dict  # For each figure to report: our implementation, and then its baselines.


def count_variants(n):
    """Short calls get fresh masks and indices, or the branch predictor learns them."""
    return max(1, min(64, 200_000 // n))


def draw_values(rng, n, dtype, row=()):
    return rng.integers(0, 100, (n, *row), np.uint8).astype(dtype)


def draw_mask(rng, n, density, run=1):
    return np.repeat(rng.random(-(-n // run), np.float32) < density, run)[:n]


def compare_with_numpy(label, group, ours, baselines, check=np.testing.assert_array_equal):
    for baseline in baselines.values():
        check(ours(0), baseline(0))
    groups = dict.fromkeys((group, "all"), ("ours", *baselines))
    return Case(f"{group} {label}", {"ours": ours} | baselines, groups)


def make_compact_case(label, x, masks):
    k = len(masks)
    baselines = {
        "x[m]": lambda r: x[masks[r % k]],
        "compress": lambda r: x.compress(masks[r % k], axis=0),
    }
    return compare_with_numpy(label, "compact", lambda r: sc.compact(x, masks[r % k]), baselines)


def make_predicate_case(label, x, limit):
    baselines = {"x[m]": lambda r: x[x < limit], "compress": lambda r: x.compress(x < limit)}
    return compare_with_numpy(
        label, "predicate", lambda r: sc.compact(x, sc.each(x) < limit), baselines
    )


def make_select_case(label, x, y, masks):
    k = len(masks)
    baselines = {"where": lambda r: np.where(masks[r % k], x, y)}
    return compare_with_numpy(label, "select", lambda r: sc.select(masks[r % k], x, y), baselines)


def make_gather_case(label, table, indices):
    k = len(indices)
    baselines = {
        "x[i]": lambda r: table[indices[r % k]],
        "take": lambda r: table.take(indices[r % k], 0),
    }
    return compare_with_numpy(
        label, "gather", lambda r: sc.gather(table, indices[r % k]), baselines
    )


def make_scan_case(label, x):
    def close(ours, expected):
        exact = x.cumsum(dtype="f8")
        assert ours.dtype == expected.dtype and np.allclose(ours, exact, rtol=1e-4)

    check = close if x.dtype.kind == "f" else np.testing.assert_array_equal
    return compare_with_numpy(
        label, "scan", lambda r: sc.scan(x), {"cumsum": lambda r: x.cumsum()}, check
    )


def list_grid_cases(options):
    """Each of the four operations has the same number of cases."""
    rng = np.random.default_rng(options.seed)
    for n, dtype in itertools.product([4096, 1 << 16, 1 << 20, 1 << 23], ["u1", "f4", "i8"]):
        x, y = draw_values(rng, n, dtype), draw_values(rng, n, dtype)
        for density in [0.1, 0.5, 0.9]:
            masks = [draw_mask(rng, n, density) for _ in range(count_variants(n))]
            yield make_compact_case(f"n={n} {dtype} {density:.0%}", x, masks)
            yield make_select_case(f"n={n} {dtype} {density:.0%}", x, y, masks)
        for length in [256, 16384, 1 << 20]:
            indices = [rng.integers(length, size=n) for _ in range(count_variants(n))]
            yield make_gather_case(
                f"n={n} {dtype} table={length}", draw_values(rng, length, dtype), indices
            )
        for summed in {"u1": ["?", "u1", "i2"], "f4": ["f4", "i4", "u4"], "i8": ["f8", "i8", "u8"]}[
            dtype
        ]:
            yield make_scan_case(f"n={n} {summed}", x.astype(summed))


def list_short_cases(options):
    rng = np.random.default_rng(options.seed)
    for n, dtype in itertools.product([100, 1000], ["u1", "f4", "i8"]):
        x, y = draw_values(rng, n, dtype), draw_values(rng, n, dtype)
        for density in [0.01, 0.5, 0.99]:
            masks = [draw_mask(rng, n, density) for _ in range(count_variants(n))]
            yield make_compact_case(f"n={n} {dtype} {density:.0%}", x, masks)
            yield make_select_case(f"n={n} {dtype} {density:.0%}", x, y, masks)
        yield make_select_case(f"n={n} {dtype} scalar", x, 0, masks)
        yield make_predicate_case(f"n={n} {dtype}", x, 50)
        yield make_gather_case(f"n={n} {dtype}", x, [rng.integers(n, size=n)])
        yield make_scan_case(f"n={n} {dtype}", x)


def list_page_fault_cases(options):
    """What fresh pages cost: the same call into memory that is reused, pooled, and newly mapped."""
    rng = np.random.default_rng(options.seed)
    for n in [1 << 16, 1 << 20, 1 << 23]:
        x, mask = draw_values(rng, n, "i8"), draw_mask(rng, n, 0.5)
        out = np.empty_like(x)

        calls = {
            "out": lambda r, x=x, mask=mask, out=out: sc.select(mask, x, 0, out),
            "new": lambda r, x=x, mask=mask: sc.select(mask, x, 0),
        }
        groups = {"pooled against out": ("new", "out")}
        yield Case(f"select n={n} i8", calls, groups)
        limit = sc.set_cache_limit(0)
        yield Case(f"select n={n} i8, no pool", calls, {"fresh against out": ("new", "out")})
        sc.set_cache_limit(limit)


def draw_log_uniform(rng, low, high):
    return int(np.exp(rng.uniform(np.log(low), np.log(high))))


def draw_indices(rng, n, length, pattern, dtype):
    indices = rng.integers(-length if pattern == "negative" else 0, length, n)
    if pattern == "sorted":
        indices.sort()
    return (indices[rng.integers(min(n, 16), size=n)] if pattern == "repeated" else indices).astype(
        dtype
    )


def make_scatter_case(label, table, indices, values):
    def ours(_):
        sc.scatter(table, indices, values)
        return table

    def assign(_, copy=table.copy()):  # noqa: B008
        copy[indices] = values
        return copy

    return compare_with_numpy(label, "scatter", ours, {"x[i] = v": assign})


def draw_case(rng):
    operation = rng.choice(["compact", "predicate", "select", "gather", "scatter", "scan"])
    moves_only = operation not in ("predicate", "scan")
    dtype = rng.choice(["u1", "i2", "i4", "f4", "i8", "f8", *["c16", ">i4", "S7"] * moves_only])
    layout = rng.choice(["plain"] * 5 + ["strided", "reversed"] + ["rows"] * moves_only)
    n = draw_log_uniform(rng, 100, 2_000_000)

    def values(length):
        if layout == "rows":
            return draw_values(rng, length, "u1", (3,)).astype(dtype)
        step = {"strided": 2, "reversed": -1}.get(layout, 1)
        return draw_values(rng, length * abs(step), "u1").astype(dtype)[::step]

    label = f"n={n} {dtype} {layout}"
    if operation == "scan":
        return make_scan_case(label, values(n))
    if operation in ("gather", "scatter"):
        length, index_type = draw_log_uniform(rng, 4, 2_000_000), rng.choice(["i8", "i8", "i4"])
        pattern = rng.choice(["random", "sorted", "repeated", "negative"])
        indices = [
            draw_indices(rng, n, length, pattern, index_type) for _ in range(count_variants(n))
        ]
        label += f" table={length} {pattern} {index_type}"
        if operation == "gather":
            return make_gather_case(label, values(length), indices)
        return make_scatter_case(label, values(length), indices[0], values(n))
    density, run = rng.choice([rng.random(), rng.random() ** 6]), rng.choice([1, 1, 1, 300])
    if operation == "predicate":
        return make_predicate_case(f"{label} {density:.0%}", values(n), int(100 * density))
    masks = [draw_mask(rng, n, density, run) for _ in range(count_variants(n))]
    label += f" {density:.1%} runs={run}"
    if operation == "compact":
        return make_compact_case(label, values(n), masks)
    masks = [mask[:, None] if layout == "rows" else mask for mask in masks]
    return make_select_case(label, values(n), values(n), masks)


def list_sweep_cases(options):
    return (draw_case(np.random.default_rng([options.seed, i])) for i in range(options.cases))


SUITES = {
    "faults": list_page_fault_cases,
    "numpy": list_grid_cases,
    "short": list_short_cases,
    "sweep": list_sweep_cases,
}
