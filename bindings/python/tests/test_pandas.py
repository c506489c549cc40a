"""pandas' data, against pandas."""

from unittest import mock

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import simdcompact as sc
from host_samples import (
    COMPARISONS,
    ERRORS,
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
from simdcompact._hosts.pandas_columns import MIN_SPLIT_ROW_COUNTS

MASK = [True, False]
BIG = 2**53 + 1
SCANS = {"add": "cumsum", "mul": "cumprod", "min": "cummin", "max": "cummax"}
MASKED_DTYPES = {
    pa.int8(): pd.Int8Dtype(),
    pa.int64(): pd.Int64Dtype(),
    pa.uint64(): pd.UInt64Dtype(),
    pa.float32(): pd.Float32Dtype(),
    pa.bool_(): pd.BooleanDtype(),
    pa.string(): pd.StringDtype("python"),
}


@pytest.fixture(autouse=True, scope="module")
def split_short_frames():
    """The library then moves frames from 10 rows up, and pandas the shorter ones."""
    with mock.patch.dict(MIN_SPLIT_ROW_COUNTS, {pd.Series: 10, pd.DataFrame: 10}):
        yield


def draw_index(data, length):
    numbers = np.arange(length)
    choices = [
        pd.RangeIndex(5, 5 + 2 * length, 2),
        pd.Index(numbers % 3, name="repeats"),
        pd.date_range("2020", periods=length, tz="UTC"),
        pd.MultiIndex.from_arrays([numbers % 2, numbers.astype(str)], names=["parity", "text"]),
    ]
    return data.draw(st.sampled_from(choices))


@st.composite
def columns(draw, index, data_types=types):
    column = draw(arrow_columns(len(index), data_types))
    mapper = draw(st.sampled_from([None, MASKED_DTYPES.get, pd.ArrowDtype]))
    return pa.table({"s": column}).to_pandas(types_mapper=mapper)["s"].set_axis(index)


def assert_equal(result, expected):
    check = pd.testing.assert_series_equal if expected.ndim == 1 else pd.testing.assert_frame_equal
    check(result, expected, check_exact=True, check_freq=False)


def list_booleans(series):
    return [None if value is pd.NA else value for value in series.tolist()]


@given(lengths, st.booleans(), st.data())
def test_rows_move_as_in_pandas(length, is_frame, data):
    index = draw_index(data, length)
    values = data.draw(columns(index))
    if is_frame:
        arrays = [values, data.draw(columns(index)), pd.Series("text", index, object)]
        values = pd.concat(arrays, axis=1, keys=["a", "a", 3]).rename_axis(columns="names")
    values.attrs["origin"] = "test"
    mask = pd.Series(data.draw(boolean_lists(length)), index, "boolean")
    is_selected = mask.to_numpy(bool, na_value=False)
    indices = data.draw(index_lists(length, nulls=False))
    kept, rest = sc.partition(values, mask)
    assert kept.attrs == values.attrs
    assert_equal(kept, values[is_selected])
    assert_equal(rest, values[~is_selected])
    assert_equal(sc.gather(values, indices), values.iloc[indices])
    assert_equal(sc.reverse(values), values.iloc[::-1])
    assert_equal(sc.rotate(values, 3), values.iloc[np.roll(np.arange(length), 3)])
    assert_equal(sc.interleave(sc.deinterleave(values, 3)), values)


@given(lengths, st.data())
def test_expand_equals_reindex(length, data):
    mask = pd.Series(data.draw(boolean_lists(length, nulls=False)), np.arange(length) * 2, bool)
    values = data.draw(columns(mask.index[mask]))
    try:
        assert_equal(sc.expand(values, mask), values.reindex(mask.index))
    except ValueError as error:
        assert "would be rounded" in str(error) and values.max() > 2**53


@settings(max_examples=3 * settings().max_examples)
@given(lengths, st.booleans(), st.data())
def test_select_equals_where(length, is_swapped, data):
    index = draw_index(data, length)
    mask = np.array(data.draw(boolean_lists(length, nulls=False)), bool)
    column = data.draw(columns(index))
    other = data.draw(
        scalars if is_swapped else scalars | columns(index) | st.just(column[::-1].set_axis(index))
    )
    expected = call_host(column.where, mask, other)
    try:
        result = sc.select(~mask, other, column) if is_swapped else sc.select(mask, column, other)
    except ERRORS as error:
        assert "if_true" in str(error)
        # pandas lets pyarrow truncate a scalar.
        assert expected is None or isinstance(column.dtype, pd.ArrowDtype)
    else:
        assert_equal(result, expected)


@settings(max_examples=3 * settings().max_examples)
@given(lengths, st.sampled_from(COMPARISONS), st.data())
def test_comparisons_equal_pandas(length, compare, data):
    index = pd.RangeIndex(length)
    column = data.draw(columns(index))
    other = data.draw(scalars | columns(index) | st.just(column[::-1].set_axis(index)))
    if (expected := call_host(compare, column, other)) is not None:
        assert list_answers(compare(sc.each(column), other)) == list_booleans(expected)


@given(lengths, st.data())
def test_isin_equals_pandas(length, data):
    column = data.draw(columns(pd.RangeIndex(length)))
    members = data.draw(st.lists(scalars, max_size=2) | st.just([0, 2]) | st.just(column[:2]))
    if (expected := call_host(column.isin, members)) is not None:
        assert list_answers(sc.each(column).isin(members)) == list_booleans(expected)


@settings(max_examples=2 * settings().max_examples)
@given(st.integers(0, 8), st.sampled_from(list(SCANS)), st.data())
def test_scans_equal_pandas(length, op, data):
    index = draw_index(data, length)
    values = data.draw(columns(index, number_types | types))
    with np.errstate(all="ignore"):
        if (expected := call_host(getattr(values, SCANS[op]))) is not None:
            pd.testing.assert_series_equal(sc.scan(values, op), expected, check_freq=False)


def test_integers_never_pass_through_floats():
    series = pd.Series([BIG, None, 7], dtype="Int64")
    assert sc.compact(series, [True, True, False]).tolist() == [BIG, pd.NA]
    assert sc.count(sc.each(series) == BIG - 1) == 0
    assert sc.scan(series).tolist() == [BIG, pd.NA, BIG + 7]
    assert sc.scan(series, exclusive=True).tolist() == [0, pd.NA, BIG]
    assert sc.transpose(series.dropna()).tolist() == [BIG, 7]
    frame = pd.DataFrame({"i": [BIG, 1], "f": [0.5, 1.5]})
    assert_equal(sc.compact(frame, MASK), frame[:1])
    assert_equal(sc.scan(frame), frame.cumsum())
    assert_equal(sc.select(MASK, frame, 0), frame.assign(i=[BIG, 0], f=[0.5, 0]))
    assert_equal(sc.select(frame > 1, frame, 0), frame.where(frame > 1, 0))
    assert sc.indices(sc.each(frame) > BIG - 1).tolist() == [0]
    with pytest.raises(ValueError, match=f"values holds the int64 {BIG}"):
        sc.transpose(frame)
    with pytest.raises(ValueError, match=r"values\[1\] is null"):
        sc.scatter(np.zeros(3, int), [0, 1, 2], series)


@pytest.mark.parametrize("dtype", ["int64", "Int64", "int64[pyarrow]", "category"])
def test_a_fill_is_exact_or_an_error(dtype):
    series = pd.Series([4, 8], dtype=dtype)
    assert_equal(sc.expand(series, [True, False, True], 8), series[[0, 1, 1]].set_axis(range(3)))
    with pytest.raises(ERRORS, match="fill"):
        sc.expand(series, [True, False, True], 2.75)


def test_rows_with_different_labels_are_not_paired_by_position():
    series = pd.Series([1, 2], ["a", "b"])
    reordered = series[::-1]
    for call in [
        lambda: sc.compact(series, reordered > 1),
        lambda: sc.compact(series, reordered > 1, out=np.empty(2, int)),
        lambda: sc.partition(series.to_frame(), sc.each(reordered) > 1),
        lambda: sc.select(MASK, series, reordered),
        lambda: sc.select(series.to_frame("x") > 1, series.to_frame("y"), 0),
        lambda: sc.select(reordered > 1, series, 0),
        lambda: sc.count(sc.each(series) < reordered),
        lambda: sc.count((series > 1) & (sc.each(reordered) > 1)),
    ]:
        with pytest.raises(ValueError, match="must have the same index"):
            call()
    assert sc.compact(series, (reordered > 1).array).tolist() == [1]


@pytest.mark.parametrize(
    "values",
    [
        pd.Index([BIG, 2], name="n"),
        pd.MultiIndex.from_arrays([[1, 2], ["a", "b"]], names=["n", "s"]),
        pd.array([BIG, None]),
        pd.Categorical(["b", "a"], ["b", "a", "c"], ordered=True),
        pd.period_range("2020", periods=2, freq="M").array,
        pd.arrays.SparseArray([0, 3]),
    ],
    ids=lambda values: type(values).__name__,
)
def test_indexes_and_extension_arrays_keep_their_class(values):
    for result, expected in [
        (sc.compact(values, MASK), values[:1]),
        (sc.reverse(values), values[::-1]),
        (sc.select(MASK, values, values[::-1]), values[[0, 0]]),
        (sc.interleave([values, values]), values[[0, 0, 1, 1]]),
        (sc.expand(values, [True, True]), values),
    ]:
        assert (type(result), result.dtype) == (type(values), values.dtype)
        assert result.equals(expected)


def test_a_subclass_comes_back_with_its_metadata():
    class Frame(pd.DataFrame):
        _metadata = ["unit"]
        _constructor = property(lambda self: Frame)

    frame = Frame({"a": range(50)})
    frame.unit = "m"
    assert sc.reverse(frame).unit == "m"


def test_missing_values_in_masks_and_indices():
    series = pd.Series([4, 8])
    for mask in [True, None], [True, pd.NA], pd.Series([True, None]), pd.array([True, None]):
        assert sc.compact(series, mask).tolist() == [4]
    assert sc.gather(pa.array([4, 8]), pd.array([1, None])).to_pylist() == [8, None]
    with pytest.raises(ValueError, match=r"indices\[1\] is null"):
        sc.gather(series, [1, None])


def test_scans_skip_nan_and_nat_with_any_option():
    floats, times = pd.Series([1, np.nan, 2]), pd.Series([1, None, 2], dtype="m8[s]")
    np.testing.assert_array_equal(sc.scan(floats, out=np.zeros(3)), floats.cumsum())
    assert_equal(sc.scan(times, exclusive=True), pd.Series([0, None, 1], dtype="m8[s]"))
    with pytest.raises(ValueError, match=r"values\[1\] is null"):
        sc.scan(floats, dtype=int)


@pytest.mark.parametrize("make", [np.asarray, pa.array, pl.Series])
@pytest.mark.parametrize(("dtype", "scalar"), [("M8[ns]", pd.Timestamp), ("m8[ns]", pd.Timedelta)])
def test_scalars_keep_their_nanoseconds_in_other_hosts(make, dtype, scalar):
    column = make(np.array([1, 1000], dtype))
    assert [sc.indices(sc.each(column) == scalar(n)).tolist() for n in (1, 1000)] == [[0], [1]]
    for result in sc.select(MASK, column, scalar(2)), sc.expand(column[:1], MASK, scalar(2)):
        assert np.asarray(result).astype(int).tolist() == [1, 2]


def test_a_result_is_independent_of_its_source():
    source = pd.DataFrame({"a": np.arange(50), "b": pd.array(range(50))})
    result = sc.compact(source, np.ones(50, bool))
    result.iloc[0] = -1
    assert source.iloc[0].tolist() == [0, 0]


def test_a_list_of_integers_and_none_is_not_rounded():
    series, operand = pd.Series([2**53, 2], dtype="Int64"), [2**53 + 1, None]
    assert sc.select([False, False], series, operand).tolist() == [2**53 + 1, pd.NA]
    assert sc.count(sc.each(series) == operand) == 0


def test_isin_of_a_frame_matches_by_label():
    frame = pd.DataFrame({"a": [1, 2], "b": [2, 1]})
    for members in ({"a": [1]}, pd.Series([2, 2]), frame[["b"]]):
        expected = frame.isin(members).to_numpy().tolist()
        assert np.asarray(sc.each(frame).isin(members)).tolist() == expected
    with pytest.raises(TypeError, match="members is a table"):
        sc.count(sc.each(frame["a"]).isin(frame))


@pytest.mark.parametrize(
    ("dtype", "wrap"),
    [
        (np.int64, lambda x: pd.arrays.ArrowExtensionArray(pa.array(x))),
        (np.int8, lambda x: pd.Categorical.from_codes(x, ["a", "b"])),
        (np.int64, lambda x: pd.arrays.IntervalArray.from_arrays(x, x + 1)),
    ],
)
def test_a_predicate_on_an_extension_array_survives_an_overwrite(dtype, wrap):
    x = np.array([0, 1, 0, 1], dtype)
    column = wrap(x)
    predicate = sc.each(column) == column[1]
    sc.compact(x, predicate, out=x)
    assert sc.indices(predicate).tolist() == [1, 3]


def test_a_short_series_may_be_byte_swapped():
    series = pd.Series(np.array([1, 2], np.dtype(np.int32).newbyteorder()), index=["a", "b"])
    assert sc.compact(series, [False, True]).to_dict() == {"b": 2}


def test_isin_takes_one_scalar_of_a_host():
    times = pd.Series(pd.to_datetime(["2020", "2021"]))
    assert sc.indices(sc.each(times).isin(times[1])).tolist() == [1]
    assert sc.indices(sc.each(pa.array([1, 2])).isin(pa.scalar(2))).tolist() == [1]


@pytest.mark.parametrize(
    "make",
    [
        np.array,
        pd.arrays.SparseArray,
        lambda values: pd.arrays.IntervalArray.from_arrays([0], values),
    ],
)
def test_expand_without_a_fill_never_rounds_integers(make):
    with pytest.raises(ValueError, match=f"{2**53 + 1}, which would be rounded"):
        sc.expand(pd.Series(make([2**53 + 1])), [True, False])
    values = pd.Series(make([7]))
    pd.testing.assert_series_equal(sc.expand(values, [True, False]), values.reindex([0, 1]))
