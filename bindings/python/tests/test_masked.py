import operator

import numpy as np
import pytest
import simdcompact as sc
from hypothesis import given
from hypothesis import strategies as st
from samples import (
    NUMBERS,
    OTHER_NUMBERS,
    apply_layout,
    arrays,
    assert_same,
    lengths,
    masks,
    small_numbers,
    tables,
)

COMPARISONS = [operator.lt, operator.le, operator.gt, operator.ge, operator.eq, operator.ne]
OUT_LAYOUTS = st.sampled_from(["plain", "strided", "reversed", "unaligned"])


def draw_mask(data, values):
    return data.draw(masks(values.shape[: data.draw(st.integers(1, values.ndim))]))


@given(tables(), st.data())
def test_compact_and_partition(values, data):
    mask = draw_mask(data, values)
    assert_same(sc.compact(values, mask), values[mask])
    kept, rest = sc.partition(values, mask)
    assert_same(kept, values[mask])
    assert_same(rest, values[~mask])
    assert_same(sc.indices(mask), np.flatnonzero(mask))
    assert sc.count(mask) == mask.sum()


@given(tables(), st.integers(0, 3), OUT_LAYOUTS, st.data())
def test_compact_writes_only_the_first_part_of_out(values, padding, layout, data):
    mask = draw_mask(data, values)
    expected = values[mask]
    out = apply_layout(
        np.zeros((len(expected) + padding, *expected.shape[1:]), values.dtype), layout
    )
    assert_same(sc.compact(values, mask, out), expected)
    assert_same(out[: len(expected)], expected)
    assert not any(out[len(expected) :].tobytes())


@given(lengths, st.integers(0, 2), st.integers(0, 2), st.data())
def test_compact_into_its_own_input(n, values_offset, out_offset, data):
    whole = data.draw(small_numbers((n + 2,))).copy()
    values = whole[values_offset:][:n]
    expected = values[values > 0]
    capacity = data.draw(st.sampled_from([n, len(expected)]))
    assert_same(sc.compact(values, sc.each(values) > 0, whole[out_offset:][:capacity]), expected)


@given(tables(), OUT_LAYOUTS, st.data())
def test_expand(whole, layout, data):
    mask = draw_mask(data, whole)
    values = whole[mask]
    expected = np.zeros(whole.shape, whole.dtype)
    expected[mask] = values
    assert_same(sc.expand(values, mask), expected)
    expected = data.draw(arrays(whole.shape, [whole.dtype], ["plain"]))
    out = apply_layout(expected.copy(), layout)
    expected[mask] = values
    assert sc.expand(values, mask, out=out) is out
    assert_same(out, expected)
    fill = data.draw(arrays(values.shape[1:], [whole.dtype]))
    expected[~mask] = fill
    assert_same(sc.expand(values, mask, fill), expected)


@given(tables(), st.data())
def test_select_keeps_any_dtype(if_true, data):
    mask = data.draw(masks(if_true.shape))
    if_false = data.draw(arrays(data.draw(st.sampled_from([mask.shape, ()])), [if_true.dtype]))
    expected = np.where(mask, if_true, if_false)
    assert_same(sc.select(mask, if_true, if_false).astype(expected.dtype), expected)


@given(lengths, OUT_LAYOUTS, st.data())
def test_select_promotes_and_broadcasts(n, layout, data):
    shapes = st.sampled_from([(n, 3), (n, 3), (n, 1), (3,), ()])
    scalars = st.sampled_from([2, 2.5, True, 1j, np.int16(3), np.float32(4), [1, 2, 3]])
    sides = shapes.flatmap(lambda shape: small_numbers(shape, NUMBERS + OTHER_NUMBERS)) | scalars
    mask, if_true, if_false = data.draw(st.tuples(shapes.flatmap(masks), sides, sides))
    expected = np.where(mask, if_true, if_false)
    assert_same(sc.select(mask, if_true, if_false), expected)
    out = apply_layout(np.empty(expected.shape, expected.dtype), layout)
    assert sc.select(mask, if_true, if_false, out) is out
    assert_same(out, expected)


@st.composite
def conditions(draw, shape, depth):
    """A predicate, and the boolean array that NumPy makes of the same expression."""
    form = draw(st.sampled_from(["&", "|", "~", "test"] if depth else ["test"]))
    if form != "test":
        p, a = draw(conditions(shape, depth - 1))
        if form == "~":
            return ~p, ~a
        q, b = draw(conditions(shape, depth - 1))
        q = draw(st.sampled_from([q, b]))
        return (q & p, a & b) if form == "&" else (p | q, a | b)
    x = draw(small_numbers(shape, [*NUMBERS, "f2", ">i4", "?"]))
    numbers = st.sampled_from([0, 2, -1, 300, 2**64, 0.5, np.nan, np.int8(1), np.float64(0.1)])
    numbers = numbers.filter(lambda v: x.dtype.char not in "?e" or v != 2**64)
    form = draw(st.sampled_from(["compare", "compare", "between", "isin", "changed"]))
    if form == "between":
        low, high = draw(numbers), draw(numbers)
        return sc.each(x).between(low, high), (x >= low) & (x <= high)
    if form == "isin":
        members = draw(st.sampled_from([[], [1, -3, 252, 256], [2.0, 0.5], list(range(2, 99))]))
        return sc.each(x).isin(members), np.isin(x, members)
    if form == "changed":
        flat = x.reshape(-1)
        return sc.each(x).changed(), np.r_[True, flat[1:] != flat[:-1]][: x.size].reshape(shape)
    compare = draw(st.sampled_from(COMPARISONS))
    other = draw(numbers | small_numbers(shape, [x.dtype, "f8"]))
    return compare(sc.each(x), other), compare(x, other)


@given(lengths, st.sampled_from([(), (), (2,)]), st.data())
def test_predicates_select_what_numpy_does(n, row, data):
    predicate, flags = data.draw(conditions((n, *row), 3))
    values = data.draw(arrays(flags.shape, NUMBERS))
    assert_same(np.asarray(predicate), flags)
    assert_same(sc.compact(values, predicate), values[flags])
    assert_same(sc.select(predicate, values, 0), np.where(flags, values, 0))


def test_a_predicate_reads_its_array_during_the_call():
    x = np.zeros(5)
    positive = sc.each(x) > 0
    x[3] = 7
    assert sc.compact(x, positive).tolist() == [7]


def test_predicates_outgrow_the_longest_chain():
    x = np.arange(3000)
    predicate = sc.each(x) == 0
    for i in range(1, 1500):
        predicate |= sc.each(x) == 2 * i
    assert_same(sc.compact(x, predicate), x[::2])
    assert_same(sc.compact(x, ~predicate), x[1::2])


def test_any_nonzero_byte_is_true():
    mask = np.array([0, 1, 2, 127, 128, 255, 0, 254], np.uint8).view(bool)
    assert sc.indices(mask).tolist() == [1, 2, 3, 4, 5, 7]
    assert sc.scan(mask)[-1] == 6


@pytest.mark.parametrize("values", [[1, 2, 3], range(1, 4), bytearray(b"\1\2\3")])
def test_anything_array_like(values):
    assert sc.compact(values, [True, False, True]).tolist() == [1, 3]
    assert sc.gather(values, [-1, 0]).tolist() == [3, 1]
    assert sc.gather(values, []).tolist() == []
    assert sc.scan(values).tolist() == [1, 3, 6]


@pytest.mark.parametrize("n", [9, 2000, 100_000])
@pytest.mark.parametrize("density", [0, 0.01, 0.2])
def test_sparse_masks_on_strided_rows(n, density):
    grid = np.arange(n * 6).reshape(n * 2, 3)
    mask = np.random.default_rng(n).random(n) < density
    constant = np.broadcast_to(7, n)
    for values in grid[::2], grid[::-2], grid[::-2, 1], grid[:n, ::-1], grid[::2, :0], constant:
        assert np.array_equal(sc.compact(values, mask), values[mask])


@pytest.mark.parametrize("n", [7, 8, 9, 15, 100, 512, 513])
def test_sparse_masks_of_short_arrays(n):
    rng = np.random.default_rng(n)
    values = np.arange(n).astype("S3")
    for count in range(min(n, 10) + 1):
        for chosen in rng.permutation(n)[:count], np.arange(n - count, n):
            flags = np.zeros(n, np.uint8)
            flags[chosen] = rng.integers(1, 256, count)
            assert_same(sc.compact(values, flags.view(bool)), values[flags != 0])
            assert_same(sc.compact(values[::-1], flags.view(bool)), values[::-1][flags != 0])
            assert_same(sc.compact(values, sc.each(flags) != 1), values[flags != 1])
