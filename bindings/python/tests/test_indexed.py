import numpy as np
import simdcompact as sc
from hypothesis import given
from hypothesis import strategies as st
from samples import (
    INTEGERS,
    NUMBERS,
    OTHER_NUMBERS,
    apply_layout,
    arrays,
    assert_same,
    index_arrays,
    lengths,
    small_numbers,
    tables,
)

UFUNCS = {"add": np.add, "mul": np.multiply, "min": np.minimum, "max": np.maximum}
BITWISE = {"and": np.bitwise_and, "or": np.bitwise_or, "xor": np.bitwise_xor}
WRITABLE = ["plain", "strided", "reversed", "fortran", "unaligned"]
modes = st.sampled_from(["raise", "raise", "wrap", "clip"])


def draw_indices(data, length, mode):
    """Indices, and the rows that they name."""
    indices = data.draw(index_arrays(length, 1 if mode == "raise" else 3))
    return indices, np.asarray(np.arange(length).take(indices.astype(np.int64), mode=mode))


@given(tables(), modes, st.sampled_from(WRITABLE), st.data())
def test_gather(table, mode, layout, data):
    indices, rows = draw_indices(data, len(table), mode)
    expected = table[rows.reshape(-1)].reshape(rows.shape + table.shape[1:])
    assert_same(sc.gather(table, indices, mode=mode), expected)
    out = apply_layout(np.zeros(expected.shape, table.dtype), layout)
    assert sc.gather(table, indices, out, mode=mode) is out
    assert_same(out, expected)


@given(tables(WRITABLE), modes, st.booleans(), st.data())
def test_scatter_lets_the_last_duplicate_win(table, mode, is_one_row, data):
    indices, rows = draw_indices(data, len(table), mode)
    values = data.draw(arrays((() if is_one_row else rows.shape) + table.shape[1:], [table.dtype]))
    expected = table.copy()
    expected[rows] = values
    sc.scatter(table, indices, values, mode=mode)
    assert_same(table, expected)


@given(lengths, st.sampled_from([(), (), (2,)]), modes, st.data())
def test_scatter_combines_in_order(length, row, mode, data):
    ufuncs = UFUNCS | BITWISE | {"sub": np.subtract}
    op = data.draw(st.sampled_from(list(ufuncs)))
    dtypes = INTEGERS if op in BITWISE else [*NUMBERS, ">i4", "f2"]
    table = data.draw(small_numbers((length, *row), dtypes)).copy()
    indices, rows = draw_indices(data, length, mode)
    values = data.draw(small_numbers(rows.shape + row, [table.dtype]) | st.just(1))
    expected = table.copy()
    with np.errstate(all="ignore"):
        ufuncs[op].at(expected, rows, np.asarray(values, table.dtype))
        sc.scatter(table, indices, values, op, mode=mode)
    np.testing.assert_array_equal(table, expected, strict=True)


def test_overlapping_arguments_are_read_before_they_are_written():
    x = np.array([2, 0, 3, 1])
    assert sc.gather(x, x, out=x).tolist() == [3, 2, 1, 0]
    sc.scatter(x, x, x[::-1])
    assert x.tolist() == [3, 2, 1, 0]
    sc.scatter(x, [1, 2, 3], x[:3])
    assert x.tolist() == [3, 3, 2, 1]


@given(lengths, st.sampled_from([(), (), (2,)]), st.data())
def test_scan_picks_numpys_dtype(n, row, data):
    op = data.draw(st.sampled_from(["add", *UFUNCS, *BITWISE]))
    dtypes = [*INTEGERS, "?"] if op in BITWISE else NUMBERS + OTHER_NUMBERS
    values = data.draw(small_numbers((n, *row), dtypes + ["m8[s]"] * (op == "add")))
    is_real = values.dtype.kind in "iu"
    dtype = data.draw(st.sampled_from([None, None, "i2", "u8"] if is_real else [None]))
    with np.errstate(all="ignore"):
        expected = (UFUNCS | BITWISE)[op].accumulate(values.reshape(-1), dtype=dtype)
        np.testing.assert_array_equal(sc.scan(values, op, dtype=dtype), expected, strict=True)
        out = np.empty_like(expected)
        assert sc.scan(values, op, dtype=dtype, out=out) is out
        np.testing.assert_array_equal(out, expected)
        if op not in ("min", "max"):
            before = sc.scan(values, op, dtype=dtype, exclusive=True)
            np.testing.assert_array_equal(before[1:], expected[:-1], strict=True)
            identity = np.array((UFUNCS | BITWISE)[op].identity).astype(expected.dtype)
            assert (before[:1] == identity).all()


def test_float_sums_are_numpys_but_for_rounding():
    x = np.random.default_rng(1).random(100_000, np.float32)
    np.testing.assert_allclose(sc.scan(x), np.cumsum(x, dtype="f8"), rtol=1e-5)
    np.testing.assert_allclose(sc.scan(x, dtype="f8"), np.cumsum(x, dtype="f8"), rtol=1e-12)


def test_scan_in_place():
    x = np.array([2, 7, 1, 8])
    sc.scan(x, exclusive=True, out=x)
    assert x.tolist() == [0, 2, 9, 10]


def test_scan_keeps_a_time_unit():
    x = np.array([2, 7], "m8[s]")
    assert_same(sc.scan(x, out=np.empty_like(x)), x.cumsum())
    assert_same(sc.scan(x, dtype="m8[ms]"), np.array([2000, 9000], "m8[ms]"))
