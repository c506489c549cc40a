"""Polars' data, against Polars."""

import math
from datetime import date, datetime
from decimal import Decimal

import numpy as np
import polars as pl
import pyarrow as pa
import pytest
import simdcompact as sc
from host_samples import (
    COMPARISONS,
    ERRORS,
    WORDS,
    arrow_columns,
    boolean_lists,
    call_host,
    index_lists,
    lengths,
    list_answers,
    number_types,
    scalars,
    types,
)
from hypothesis import given, settings
from hypothesis import strategies as st
from polars.testing import assert_frame_equal, assert_series_equal

MASK = [True, False]


@st.composite
def columns(draw, length, data_types=types):
    series = pl.from_arrow(draw(arrow_columns(length, data_types)), rechunk=False).alias("s")
    casts = {
        pl.Int64: [pl.Int128],
        pl.UInt64: [pl.UInt128],
        pl.String: [pl.Enum(WORDS), pl.Enum(WORDS[::-1])],
        pl.List(pl.Int64): [pl.List(pl.Int128)],
    }
    return series.cast(draw(st.sampled_from([series.dtype, *casts.get(series.dtype, [])])))


def evaluate(expression):
    return pl.select(expression).to_series().alias("s")


@given(lengths, st.data())
def test_rows_move_as_in_polars(length, data):
    frame = pl.DataFrame({name: data.draw(columns(length)) for name in ("a", "")})
    mask, indices = data.draw(boolean_lists(length)), data.draw(index_lists(length))
    is_selected = pl.Series(mask, dtype=pl.Boolean).fill_null(False)
    rows = pl.Series(indices, dtype=pl.Int64)
    kept, rest = sc.partition(frame, mask)
    assert_frame_equal(kept, frame.filter(is_selected))
    assert_frame_equal(rest, frame.filter(~is_selected))
    assert_frame_equal(sc.gather(frame, indices), frame.select(pl.all().gather(rows)))
    assert_frame_equal(sc.reverse(frame), frame.reverse())
    assert_frame_equal(sc.interleave(sc.deinterleave(frame, 3)), frame)
    assert_frame_equal(sc.select(mask, frame, frame), frame)
    assert_frame_equal(sc.expand(kept, mask), frame.select(pl.when(is_selected).then(pl.all())))
    assert_series_equal(sc.compact(frame["a"], is_selected), frame["a"].filter(is_selected))
    assert_series_equal(sc.gather(frame["a"], rows.cast(pl.Int128)), frame["a"].gather(rows))


@settings(max_examples=4 * settings().max_examples)
@given(st.integers(2, 20), st.booleans(), st.data())
def test_select_equals_when_then(length, is_swapped, data):
    mask = pl.Series([True, False, *data.draw(boolean_lists(length - 2))])
    column, other = data.draw(columns(length)), data.draw(scalars | columns(length))
    a, b = (other, column) if is_swapped else (column, other)
    expected = call_host(lambda: evaluate(pl.when(mask).then(pl.lit(a)).otherwise(pl.lit(b))))
    try:
        result = sc.select(mask, a, b)
    except ERRORS as error:
        assert "if_true" in str(error)
        # Polars itself truncates some scalars, and turns what it cannot cast into nulls.
        assert (
            expected is None
            or column.dtype.is_nested()
            or "become" in str(error)
            or "conversion" in str(error)
        )
    else:
        assert_series_equal(result, expected, check_exact=True)


@settings(max_examples=4 * settings().max_examples)
@given(lengths, st.sampled_from(COMPARISONS), st.data())
def test_comparisons_equal_polars(length, compare, data):
    column = data.draw(columns(length))
    other = data.draw(scalars | columns(length) | st.just(column.reverse()))
    expected = call_host(lambda: evaluate(compare(pl.lit(column), pl.lit(other))))
    if expected is not None:
        assert list_answers(compare(sc.each(column), other)) == expected.to_list()


@given(lengths, st.data())
def test_between_and_isin_equal_polars(length, data):
    column = data.draw(columns(length, number_types))
    low, high = (data.draw(st.sampled_from([0, 2, 2.75, math.inf, math.nan])) for _ in range(2))
    expected = evaluate((pl.lit(column) >= low) & (pl.lit(column) <= high))
    assert list_answers(sc.each(column).between(low, high)) == expected.to_list()
    expected = column.is_in(column[:3].implode()).to_list()
    assert list_answers(sc.each(column).isin(column[:3])) == expected
    assert list_answers(sc.each(column).isin(column[:3].to_list())) == expected


@given(lengths, st.sampled_from(["min", "max"]), st.data())
def test_running_extremes_equal_polars(length, op, data):
    column = data.draw(columns(length, number_types))
    assert_series_equal(sc.scan(column, op), getattr(column, f"cum_{op}")(), check_exact=True)


def test_nan_is_above_every_number_and_skipped_by_extremes():
    series = pl.Series([1.0, math.nan, 3.0])
    assert sc.indices(sc.each(series) > 2).tolist() == [1, 2]
    assert sc.indices(sc.each(series) == math.nan).tolist() == [1]
    assert sc.indices(sc.each(np.full(3, 2.0)) < series).tolist() == [1, 2]
    assert sc.scan(series, "max").to_list() == [1, 1, 3]
    assert sc.scan(series, "max", exclusive=True).to_list() == [-math.inf, 1, 1]


def test_enums_with_other_categories_are_an_error():
    first = pl.Series(["low", "high"], dtype=pl.Enum(["low", "high"]))
    second = pl.Series(["low", "mid"], dtype=pl.Enum(["low", "mid"]))
    for a, b in [
        (first, second),
        (first.to_frame(), second.to_frame()),
        (first.implode().extend(first.implode()), second.implode().extend(second.implode())),
    ]:
        with pytest.raises(TypeError, match="if_false.*mid"):
            sc.select(MASK, a, b)
        with pytest.raises(TypeError, match=r"arrays\[1\].*mid"):
            sc.interleave([a, b])
    with pytest.raises(ERRORS, match="fill"):
        sc.expand(first[:1], MASK, "mid")
    assert sc.expand(first[:1], MASK, "high").equals(first)


def test_isin_takes_numbers_of_another_type():
    assert sc.indices(sc.each(pl.Series([1, 2])).isin([1.0, 2.5])).tolist() == [0]
    assert sc.indices(sc.each(pl.Series([1.5, 2.0])).isin(np.array([1, 2]))).tolist() == [1]


def test_fills_are_exact_or_an_error():
    assert sc.expand(pl.Series([4]), MASK, 2.0).to_list() == [4, 2]
    with pytest.raises(ERRORS, match=r"values \(Int64\) and fill \(float\)"):
        sc.expand(pl.Series([4]), MASK, 2.75)
    with pytest.raises(ERRORS, match="if_false"):
        sc.select(MASK, pl.Series([[4], [8]]), [2.75])


@pytest.mark.parametrize("dtype", [pl.Int128, pl.UInt128])
def test_integers_of_128_bits(dtype):
    big = 2**100
    series = pl.Series("n", [big + 1, None, big, big], dtype)
    assert sc.compact(series, sc.each(series) > big).to_list() == [big + 1]
    assert sc.count(sc.each(series).isin([big])) == 2
    assert sc.indices(sc.each(series.drop_nulls()).changed()).tolist() == [0, 1]
    assert_series_equal(sc.scan(series), series.cum_sum())
    assert sc.scan(series, exclusive=True).to_list() == [0, None, big + 1, 2 * big + 1]
    assert sc.scan(series, "min", exclusive=True).to_list()[1:] == [None, big + 1, big]
    permutation = pl.Series("p", [1, 2, 0], dtype)
    assert_series_equal(sc.invert_permutation(permutation), pl.Series("p", [2, 0, 1], dtype))
    with pytest.raises(ERRORS, match="indices"):
        sc.gather(series, series)


def test_operands_of_other_hosts_are_converted():
    series = pl.Series("s", [1, 2])
    assert sc.select(MASK, series, pa.array([0.5, 0.25])).to_list() == [1, 0.25]
    assert sc.select(MASK, np.array([7, 8], ">i2"), series).to_list() == [7, 2]
    assert sc.select(MASK, series, pa.scalar(0.5)).to_list() == [1, 0.5]
    assert sc.select(MASK, series.to_frame(), pa.table({"s": [7, 8]}))["s"].to_list() == [1, 8]
    assert sc.interleave([pa.array([7, 8]), series]).to_pylist() == [7, 1, 8, 2]


def test_a_frame_without_columns_keeps_its_height():
    assert sc.compact(pl.DataFrame({"a": [1, 2]}).drop("a"), MASK).shape == (1, 0)


@pytest.mark.parametrize("dtype", [pl.Date, pl.Datetime("ms"), pl.Duration("ns"), pl.Time])
@pytest.mark.parametrize("number", [Decimal("1.234"), np.float32(0.1), 2**53 + 1])
def test_a_number_is_not_reinterpreted_as_a_time(dtype, number):
    series = pl.Series([1]).cast(dtype)
    with pytest.raises(TypeError, match="fill"):
        sc.expand(series, MASK, number)
    with pytest.raises(TypeError, match="members"):
        sc.count(sc.each(series).isin([number]))


def test_a_fill_is_converted_to_the_dtype_of_the_series():
    dates = pl.Series([date(2020, 1, 1)])
    with pytest.raises(ERRORS, match="fill"):
        sc.expand(dates, MASK, datetime(2020, 1, 1, 12))
    lists = pl.Series([[0.5]], dtype=pl.List(pl.Float32))
    assert sc.expand(lists, MASK, np.array([1, 2], np.int8)).to_list() == [[0.5], [1, 2]]


@pytest.mark.parametrize("dtype", [pl.Float16, pl.Float32, pl.Float64])
def test_isin_does_not_round_the_members(dtype):
    series, members = pl.Series([0.1, 0.5, math.nan], dtype=dtype), [0.1, 0.5, math.nan]
    assert list_answers(sc.each(series).isin(members)) == series.is_in(members).to_list()


def test_partitions_by_a_polars_mask_have_no_empty_chunks():
    series, mask = pl.Series(["a", "b"], dtype=pl.Categorical), pl.Series(MASK)
    for _ in range(16):
        series = pl.concat(sc.partition(series, mask), rechunk=False)
    assert series.chunk_lengths() == [1, 1]
