import re

import numpy as np
import polars as pl
import pyarrow as pa
import pytest
import simdcompact as sc

x = np.arange(4)
flags = x > 0
read_only = np.broadcast_to(0, 4)
column = pa.array([1, 2, None, 4])
union = pa.UnionArray.from_sparse(pa.array([0] * 4, pa.int8()), [column])


def make_failing_stream():
    def batches():
        yield pa.record_batch({"a": [1]})
        raise KeyError("no such partition")

    return pa.RecordBatchReader.from_batches(pa.schema({"a": pa.int64()}), batches())


def make_invalid_strings():
    offsets = pa.py_buffer(np.array([0, 9, 1, 2, 3], np.int32))
    return pa.Array.from_buffers(pa.string(), 4, [None, offsets, pa.py_buffer(b"abc")])


CASES = [
    (
        IndexError,
        "mask has shape (3,), but values has shape (4,)",
        lambda: sc.compact(x, flags[1:]),
    ),
    (IndexError, "mask has shape (3,)", lambda: sc.compact(column, flags[1:])),
    (IndexError, "mask has shape (3,)", lambda: sc.partition(x, sc.each(x[1:]) > 0)),
    (TypeError, "mask must be boolean, not int64", lambda: sc.compact(x, x)),
    (TypeError, "mask must be boolean, not int64", lambda: sc.compact(x, column)),
    (TypeError, "mask must be compared", lambda: sc.compact(x, sc.each(x))),
    (TypeError, "mask must", lambda: sc.compact(x, None)),
    (ValueError, "no single truth value", lambda: 0 < sc.each(x) < 3),
    (TypeError, "values must have a dtype of fixed", lambda: sc.compact(x.astype(object), flags)),
    (TypeError, "table must have a dtype of fixed", lambda: sc.gather(x.astype("T"), [0])),
    (TypeError, "values is a masked array", lambda: sc.compact(np.ma.array(x), flags)),
    (ValueError, "values is not an array", lambda: sc.compact([[1], [1, 2]], [True, True])),
    (ValueError, "values must have at least one dim", lambda: sc.compact(3, flags)),
    (ValueError, "out has shape (2,), but mask selects 3", lambda: sc.compact(x, flags, x[:2] + 0)),
    (TypeError, "out has dtype float64", lambda: sc.compact(x, flags, np.empty(4))),
    (TypeError, "out must be a NumPy array, not list", lambda: sc.compact(x, flags, [0] * 4)),
    (ValueError, "out is read-only", lambda: sc.compact(x, flags, read_only)),
    (TypeError, "out cannot be given", lambda: sc.compact(column, flags, x.copy())),
    (ValueError, "values has 4 rows, but mask selects 3", lambda: sc.expand(x, flags)),
    (ValueError, "fill cannot be converted", lambda: sc.expand(x[1:], flags, "a")),
    (ValueError, "shapes (4,), (4,) and (3,)", lambda: sc.select(flags, x, x[1:])),
    (
        TypeError,
        "if_true (int64) and if_false (datetime64",
        lambda: sc.select(flags, x, x.view("M8[s]")),
    ),
    (OverflowError, "if_false cannot be converted", lambda: sc.select(flags, x.astype("u1"), 300)),
    (ValueError, "if_true (int64) and if_false (str)", lambda: sc.select(flags, column, "a")),
    (IndexError, "indices[1] is 4, which is out of bounds", lambda: sc.gather(x, [0, 4, 5])),
    (IndexError, "indices[2] is -5,", lambda: sc.gather(x[::-1], [0, -4, -5])),
    (IndexError, "indices.flat[3] is 7,", lambda: sc.gather(x, [[0, 1], [2, 7]])),
    (IndexError, f"is {2**64 - 1},", lambda: sc.gather(x, np.array([2**64 - 1], "u8"))),
    (IndexError, "indices[2] is 9,", lambda: sc.gather(column, pa.array([0, None, 9]))),
    (IndexError, "table of length 0", lambda: sc.gather(x[:0], [0], mode="wrap")),
    (IndexError, "indices[0] is 4,", lambda: sc.gather(np.empty((4, 0)), [4])),
    (IndexError, "indices must be integers, not float64", lambda: sc.gather(x, [1.0])),
    (IndexError, "indices must be integers, not bool", lambda: sc.gather(x, flags)),
    (ValueError, "indices[2] is null", lambda: sc.gather(x, column)),
    (ValueError, "mode must be one of", lambda: sc.gather(x, x, mode="skip")),
    (ValueError, "table is read-only", lambda: sc.scatter(read_only, [0], 1)),
    (TypeError, "table must be a NumPy array", lambda: sc.scatter(column, [0], 1)),
    (ValueError, "values has shape (3,)", lambda: sc.scatter(x.copy(), [0, 1], [1, 2, 3])),
    (TypeError, "values (float64) into table (int64)", lambda: sc.scatter(x + 0, [0], 0.5, "add")),
    (ValueError, "op must be one of", lambda: sc.scan(x, "sub")),
    (TypeError, "values of dtype float64 cannot take op 'xor'", lambda: sc.scan(x * 1.0, "xor")),
    (TypeError, "values must hold numbers", lambda: sc.scan(pa.array(["a"]))),
    (ValueError, "out has shape (3,)", lambda: sc.scan(x, out=x[1:] + 0)),
    (IndexError, "pattern[1] is 4,", lambda: sc.shuffle(x, [0, 4])),
    (ValueError, "ways must be at least 1", lambda: sc.deinterleave(x, 0)),
    (ValueError, "arrays[0] has shape (3,)", lambda: sc.interleave([x[1:], x])),
    (TypeError, "shift must be an integer", lambda: sc.rotate(x, 1.5)),
    (
        ValueError,
        "permutation[2] is 0, which is a repeat",
        lambda: sc.invert_permutation([0, 1, 0]),
    ),
    (ValueError, "permutation[1] is 2, which is outside", lambda: sc.invert_permutation([0, 2])),
    (ValueError, "count must be at least 0", lambda: sc.set_threads(-1)),
    (TypeError, "values has an Arrow type that is not supported", lambda: sc.compact(union, flags)),
    (
        ValueError,
        "values is not valid Arrow data",
        lambda: sc.compact(make_invalid_strings(), flags),
    ),
    (ValueError, "table is not valid Arrow data", lambda: sc.gather(make_invalid_strings(), [0])),
    (OverflowError, "too large", lambda: sc.gather(pa.array(["a" * 2**20]), [0] * 2048)),
    (OSError, "no such partition", lambda: sc.compact(make_failing_stream(), [True])),
    (TypeError, "values holds Python objects", lambda: sc.compact(pl.Series([object()]), [True])),
]


@pytest.mark.parametrize(("kind", "text", "call"), CASES, ids=[case[1] for case in CASES])
def test_wrong_input_names_the_cause(kind, text, call):
    with pytest.raises(kind, match=re.escape(text)):
        call()


@pytest.mark.parametrize(
    "call",
    [
        lambda m: sc.scatter(x.copy(), x, m),
        lambda m: sc.scatter(x.copy(), x, m, "add"),
        lambda m: sc.scatter(x.copy(), x, m[0]),
        lambda m: sc.scatter(x.copy(), m, x),
        lambda m: sc.scatter(m, x, x),
        lambda m: sc.expand(x[1:], flags, m[0]),
        lambda m: sc.expand(np.ones((3, 4)), flags, m),
        lambda m: sc.expand(column[1:], flags, m[0]),
        lambda m: sc.expand(pl.Series([1.0, 2.0, 3.0]), flags, m[0]),
        lambda m: sc.shuffle(x, [None], fill=m[0]),
        lambda m: sc.shuffle(x, m),
        lambda m: sc.shuffle(x, [0], m),
        lambda m: sc.select(flags, x, m),
        lambda m: sc.select(flags, column, m),
        lambda m: sc.select(flags, pa.array(flags), m > 1),
        lambda m: sc.compact(x, m > 1),
        lambda m: sc.gather(x, x, m),
        lambda m: sc.interleave([x, m]),
        lambda m: sc.scan(m),
        lambda m: sc.each(m),
        lambda m: sc.each(x) < m,
        lambda m: sc.each(x).between(m[0], 3),
        lambda m: sc.each(x).isin(m),
        lambda m: (sc.each(x) > 0) & (m > 1),
    ],
)
def test_no_argument_loses_its_mask(call):
    with pytest.raises(TypeError, match="is a masked array"):
        call(np.ma.array(x, mask=~flags, copy=True))


def test_a_failed_call_changes_nothing():
    table = np.arange(5000)
    indices = np.r_[table[:0:-1], 5000]
    with pytest.raises(IndexError):
        sc.scatter(table, indices, 0)
    with pytest.raises(IndexError):
        sc.gather(table.copy(), indices, out=table)
    with pytest.raises(ValueError):
        sc.compact(table[::-1].copy(), table >= 0, out=table[1:])
    assert (table == np.arange(5000)).all()
