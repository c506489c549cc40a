"""pyarrow's data, against pyarrow.compute."""

import datetime
from decimal import Decimal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pytest
import simdcompact as sc
from host_samples import (
    COMPARISONS,
    ERRORS,
    MIDNIGHT,
    VALUES,
    arrow_columns,
    boolean_lists,
    call_host,
    chunked,
    index_lists,
    lengths,
    list_answers,
    number_types,
    scalars,
    value_lists,
)
from hypothesis import given, settings
from hypothesis import strategies as st

KERNELS = [pc.less, pc.less_equal, pc.greater, pc.greater_equal, pc.equal, pc.not_equal]
MASK = [True, False]


class Length(pa.ExtensionType):
    """It is never registered. pyarrow's == ignores its unit."""

    def __init__(self, storage=None, unit="m"):
        self.unit = unit
        super().__init__(storage or pa.int64(), "test.length")

    def __arrow_ext_serialize__(self):
        return self.unit.encode()

    @classmethod
    def __arrow_ext_deserialize__(cls, storage_type, serialized):
        return cls(storage_type, serialized.decode())


def assert_equal(result, expected):
    """By repr, under which NaN equals itself."""
    result.validate(full=True)
    assert (result.type, repr(result.to_pylist())) == (expected.type, repr(expected.to_pylist()))


@given(lengths, st.data())
def test_tables_keep_their_schema(length, data):
    columns = [data.draw(arrow_columns(length)) for _ in range(2)]
    fields = [pa.field(f"c{j}", c.type, metadata={"j": str(j)}) for j, c in enumerate(columns)]
    table = pa.table(columns, schema=pa.schema(fields, {"origin": "test"}))
    mask, indices = data.draw(boolean_lists(length)), data.draw(index_lists(length))
    rows = pa.array([i and i % length for i in indices], pa.int64())
    for result, expected in [
        (sc.compact(table, mask), table.filter(pa.array(mask, pa.bool_()))),
        (sc.gather(table, indices), table.take(rows)),
        (sc.select(mask, table, table), table),
    ]:
        assert result.schema.equals(expected.schema, check_metadata=True)
        assert repr(result.to_pydict()) == repr(expected.to_pydict())


@settings(max_examples=4 * settings().max_examples)
@given(st.integers(2, 20), st.booleans(), st.data())
def test_select_equals_if_else(length, is_swapped, data):
    mask = data.draw(chunked([True, False, *data.draw(boolean_lists(length - 2))], pa.bool_()))
    column = data.draw(arrow_columns(length))
    other = data.draw(
        scalars | scalars.map(lambda v: call_host(pa.scalar, v)) | arrow_columns(length)
    )
    operands = (other, column) if is_swapped else (column, other)
    expected = call_host(pc.if_else, pa.array(map(bool, mask.to_pylist())), *operands)
    try:
        result = sc.select(mask, *operands)
    except ERRORS as error:
        assert "if_true" in str(error) and expected is None
    else:
        if expected is not None:
            assert_equal(result, expected)
        else:  # The column's own type holds the scalar.
            assert result.type == column.type
            stored = sc.select([is_swapped] * length, *operands)[0].as_py()
            assert stored == (other.as_py() if isinstance(other, pa.Scalar) else other)


@settings(max_examples=2 * settings().max_examples)
@given(arrow_columns(2), scalars)
def test_a_fill_is_exact_or_an_error(values, fill):
    try:
        result = sc.expand(values, [True, False, True], fill)
    except ERRORS as error:
        assert "fill (" in str(error) and f"values ({values.type})" in str(error)
        assert not any(type(v) is type(fill) and v == fill for v in VALUES[values.type])
    else:
        assert_equal(result.take([0, 2]), values)
        is_float = pa.types.is_floating(values.type)
        assert result[1].as_py() == (pytest.approx(float(fill), nan_ok=True) if is_float else fill)


@settings(max_examples=4 * settings().max_examples)
@given(lengths, st.integers(0, 5), st.data())
def test_comparisons_equal_pyarrows(length, test, data):
    column = data.draw(arrow_columns(length))
    same_type = arrow_columns(length, st.just(column.type))
    other = data.draw(
        scalars | arrow_columns(length) | same_type | st.sampled_from([None, *column])
    )
    expected = call_host(KERNELS[test], column, other)
    try:
        answers = list_answers(COMPARISONS[test](sc.each(column), other))
    except ERRORS as error:
        assert expected is None and "values (" in str(error)
    else:
        if expected is None:  # pyarrow has no common type, but the comparison is exact in Python.
            number = other.item() if isinstance(other, np.generic) else other
            rows = column.to_pylist()
            assert answers == [None if v is None else COMPARISONS[test](v, number) for v in rows]
        else:
            assert answers == expected.to_pylist()


@given(lengths, st.data())
def test_isin_equals_is_in_but_for_nulls(length, data):
    column = data.draw(arrow_columns(length))
    members = data.draw(value_lists(2, VALUES[column.type]) | st.lists(scalars, max_size=1))
    expected = call_host(lambda: pc.is_in(column, pa.array(members)))
    if expected is not None:
        is_null = [v is None and None not in members for v in column.to_pylist()]
        expected = pc.if_else(pa.array(is_null, pa.bool_()), pa.scalar(None, pa.bool_()), expected)
        assert list_answers(sc.each(column).isin(members)) == expected.to_pylist()


@given(lengths, st.sampled_from(["min", "max"]), st.data())
def test_running_extremes_skip_nulls_and_nan(length, op, data):
    column = data.draw(arrow_columns(length, number_types))
    expected = getattr(pc, f"cumulative_{op}")(column, skip_nulls=True)
    assert_equal(sc.scan(column, op), expected)


@pytest.mark.parametrize(
    ("column", "scalar"),
    [
        (pa.array([4, 8]), 2.75),
        (pa.array([4, 8], pa.date32()), MIDNIGHT.replace(hour=5)),
        (pa.array([4, 8], pa.timestamp("s")), MIDNIGHT.replace(microsecond=5)),
        (pa.array([4, 8], pa.duration("s")), datetime.timedelta(milliseconds=1500)),
        (pa.array([4, 8], pa.decimal128(5, 1)), Decimal("1.25")),
    ],
)
def test_a_scalar_is_promoted_in_select_and_rejected_as_a_fill(column, scalar):
    assert sc.select(MASK, column, scalar)[1].as_py() == scalar
    with pytest.raises(ERRORS, match="values .* and fill"):
        sc.expand(column[:1], MASK, scalar)


@pytest.mark.parametrize(
    ("column", "exact", "inexact"),
    [
        (pa.array([[1], []]), [2, None], [2.75]),
        (pa.array([{"a": 1}, None]), {"a": 2}, {"a": 2, "b": 3}),
        (pa.array([[], []], pa.map_(pa.string(), pa.int8())), [("k", 2)], [("k", 2.75)]),
        (pa.array([1, 2], Length()), 2, 2.75),
    ],
)
def test_nested_scalars_are_exact_or_an_error(column, exact, inexact):
    assert sc.select(MASK, column, exact)[1].as_py() == exact
    with pytest.raises(ValueError, match="would become"):
        sc.select(MASK, column, inexact)


def test_pyarrow_scalars_are_their_values():
    x = pa.array([3, 9, 9])
    assert sc.count(sc.each(x) == pc.max(x)) == 2
    assert sc.count(sc.each(x.to_numpy()) != pc.max(x)) == 1
    assert sc.count(sc.each(x).between(pc.min(x), pc.mean(x))) == 1
    assert sc.count(sc.each(x).isin([pc.max(x)])) == 2
    assert sc.count(sc.each(x.to_numpy()).isin([pc.max(x)])) == 2
    assert sc.select(MASK, np.array([1, 2]), pc.mean(x)).tolist() == [1, 7]
    assert sc.gather(x, [pa.scalar(0), pa.scalar(None, pa.int8())]).to_pylist() == [3, None]
    with pytest.raises(ValueError, match="fill is null"):
        sc.expand(np.ones(1), MASK, pa.scalar(None, pa.float64()))


def make_tensors(shape):
    return pa.FixedShapeTensorArray.from_numpy_ndarray(np.arange(12).reshape(2, *shape))


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (make_tensors((2, 3)), make_tensors((3, 2))),
        (pa.array([1, 2], Length()), pa.array([1, 2], Length(unit="km"))),
        (pa.array([1, 2], Length()), pa.array([1, 2])),
        (pa.array([{"a": 1}] * 2), pa.array([{"b": 1}] * 2)),
        (pa.array([1, 2], pa.timestamp("s", "UTC")), pa.array([1, 2], pa.timestamp("s"))),
    ],
)
def test_types_with_one_layout_are_not_relabelled(first, second):
    for a, b in (first, second), (pa.table({"c": first}), pa.table({"c": second})):
        with pytest.raises(ERRORS, match="if_true"):
            sc.select(MASK, a, b)
        with pytest.raises(ERRORS, match=r"arrays\[1\]"):
            sc.interleave([a, b])


REQUIRED = pa.struct([pa.field("a", pa.int64(), nullable=False)])


@pytest.mark.parametrize(
    "column",
    [
        pa.array([1, 2], Length()),
        pa.array([{"a": 1}, {"a": 2}], Length(REQUIRED)),
        pa.array([[1], [2]]).cast(pa.list_(Length())),
        pa.array([[1], [2]]).cast(pa.list_(Length(), 1)),
        pa.array([{"x": 1}, {"x": 2}]).cast(pa.struct({"x": Length()})),
        pa.DictionaryArray.from_arrays([0, 1], pa.array([1, 2], Length())),
        make_tensors((2, 3)),
    ],
    ids=lambda column: str(column.type),
)
def test_extension_types_need_no_registration(column):
    first, second = column.to_pylist()
    table = pa.table({"c": column})
    for result, expected in [
        (sc.compact(column, MASK), [first]),
        (sc.gather(pa.chunked_array([column]), [1, None]), [second, None]),
        (sc.select(MASK, column, column), [first, second]),
        (sc.reverse(table)["c"], [second, first]),
        (sc.expand(table, [True, False, True])["c"], [first, None, second]),
        (sc.rotate(table.to_reader(), 1).read_all()["c"], [second, first]),
    ]:
        assert (result.type, result.to_pylist()) == (column.type, expected)


def test_a_required_field_becomes_nullable_only_if_it_gets_a_null():
    required = pa.table({"a": [1, 2]}, pa.schema(REQUIRED))
    assert sc.gather(required, [1]).schema == required.schema
    for result in [
        sc.gather(required, [0, None]),
        sc.expand(required[:1], MASK),
        sc.select(MASK, required, pa.table({"a": [1, None]})),
    ]:
        assert result.schema.field("a").nullable and result["a"].to_pylist() == [1, None]


def test_untyped_arrays_hold_only_nulls():
    empty, x = pa.array([]), pa.array([1, 2])
    assert sc.gather(x, empty).equals(x[:0]) and sc.compact(x[:0], empty).equals(x[:0])
    assert sc.gather(np.arange(2), empty).tolist() == []
    assert sc.gather(x, pa.array([None])).to_pylist() == [None]
    assert sc.partition(x, pa.nulls(2))[1].equals(x)
    assert sc.select(MASK, x, pa.nulls(2)).to_pylist() == [1, None]
    assert sc.interleave([x[:1], empty]).equals(x[:1])
    assert sc.count(sc.each(empty) > 0) == sc.count(sc.each(x).isin(empty)) == 0
    assert sc.count(sc.each(pa.array(["a"])).isin(empty)) == 0
    assert len(sc.scan(empty)) == len(sc.invert_permutation(empty)) == 0


class LengthType(pa.ExtensionType):
    def __init__(self, unit):
        self.unit = unit
        super().__init__(pa.int64(), "example.length")

    def __arrow_ext_serialize__(self):
        return self.unit

    @classmethod
    def __arrow_ext_deserialize__(cls, storage_type, serialized):
        return cls(serialized)


def test_a_fill_keeps_its_unit():
    numbers, mask = pa.array([3]), [True, False]
    metres, kilometres = (LengthType(unit).wrap_array(numbers) for unit in (b"m", b"km"))
    assert sc.expand(metres, mask, metres[0]).to_pylist() == [3, 3]
    nanoseconds = pa.scalar(1500, pa.time64("ns"))
    for values, fill in [
        (metres, kilometres[0]),
        (numbers, kilometres[0]),
        (numbers, np.timedelta64(5, "ns")),
        (numbers.cast(pa.time64("us")), nanoseconds),
    ]:
        with pytest.raises((TypeError, ValueError), match="fill"):
            sc.expand(values, mask, fill)
