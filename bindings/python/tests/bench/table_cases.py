"""A table like the lineitem of TPC-H, with nulls, in the form of each host."""

import functools

import numpy as np
import polars as pl
import pyarrow as pa
import simdcompact as sc
from array_cases import Case, draw_mask

INSTRUCTIONS = ["DELIVER IN PERSON", "COLLECT COD", "NONE", "TAKE BACK RETURN"]
MODES = ["REG AIR", "AIR", "RAIL", "SHIP", "TRUCK", "MAIL", "FOB"]


@functools.cache
def make_lineitem(n, chunks, seed):
    rng = np.random.default_rng(seed)

    def numbers(high, kind, nulls=0.0):
        missing = draw_mask(rng, n, nulls) if nulls else None
        return pa.array(rng.integers(high, size=n, dtype=np.int32), mask=missing).cast(kind)

    def words(choices, nulls=0.0):
        return pa.array(choices).take(numbers(len(choices), pa.int32(), nulls))

    letters = rng.integers(ord("a"), ord("z"), (5000, 43), np.uint8)
    comments = [row.tobytes()[: rng.integers(10, 44)].decode() for row in letters]
    table = pa.table(
        {
            "orderkey": numbers(6_000_000, pa.int64()),
            "partkey": numbers(200_000, pa.int64()),
            "suppkey": numbers(10_000, pa.int64()),
            "linenumber": numbers(7, pa.int32()),
            "quantity": numbers(50, pa.decimal128(15, 2)),
            "extendedprice": numbers(100_000, pa.float64()),
            "discount": numbers(10, pa.float64(), nulls=0.1),
            "tax": numbers(8, pa.float64()),
            "returnflag": words(["R", "A", "N"]),
            "linestatus": words(["O", "F"]),
            "shipdate": numbers(10_000, pa.date32()),
            "commitdate": numbers(10_000, pa.date32()),
            "receiptdate": numbers(10_000, pa.date32(), nulls=0.05),
            "shipinstruct": words(INSTRUCTIONS),
            "shipmode": words(MODES),
            "comment": words(comments, nulls=0.1),
        }
    )
    table = pa.Table.from_batches(table.to_batches(-(-n // chunks)))
    return table, pl.from_arrow(table, rechunk=False)


def compare_with_hosts(label, calls, groups):
    assert calls["ours/pa"](0).equals(calls["pyarrow"](0))
    assert calls["ours/pl"](0).equals(calls["polars"](0))
    pairs = {"pyarrow": ("ours/pa", "pyarrow"), "polars": ("ours/pl", "polars")}
    return Case(label, calls, pairs | groups)


def make_filter_case(table, frame, label, flags):
    mask, series = pa.array(flags), pl.Series(flags)
    calls = {
        "ours/pa": lambda r: sc.compact(table, mask),
        "pyarrow": lambda r: table.filter(mask),
        "ours/pl": lambda r: sc.compact(frame, series),
        "polars": lambda r: frame.filter(series),
    }
    return compare_with_hosts(
        label, calls, {"ours on pyarrow's table against polars": ("ours/pa", "polars")}
    )


def make_take_case(table, frame, label, rows):
    indices, series = pa.array(rows), pl.Series(rows)
    calls = {
        "ours/pa": lambda r: sc.gather(table, indices),
        "pyarrow": lambda r: table.take(indices),
        "ours/pl": lambda r: sc.gather(frame, series),
        "polars": lambda r: frame[series],
    }
    groups = {
        f"{ours} against the faster": (ours, "pyarrow", "polars") for ours in ("ours/pa", "ours/pl")
    }
    return compare_with_hosts(label, calls, groups)


def list_filter_cases(options):
    rng = np.random.default_rng(options.seed)
    tables = make_lineitem(options.rows, options.chunks, options.seed)
    for density in [0.002, 0.02, 0.1, 0.25, 0.5, 0.9, 0.986]:
        yield make_filter_case(*tables, f"{density:.1%}", draw_mask(rng, options.rows, density))


def list_take_cases(options):
    rng = np.random.default_rng(options.seed)
    tables = make_lineitem(options.rows, options.chunks, options.seed)
    for share in [0.01, 0.1, 0.5]:
        rows = rng.integers(options.rows, size=int(options.rows * share), dtype=np.uint32)
        yield make_take_case(*tables, f"{share:.0%} random", rows)
        yield make_take_case(*tables, f"{share:.0%} sorted", np.sort(rows))


SUITES = {"filter": list_filter_cases, "take": list_take_cases}
