"""A call writes what NumPy's own operation would write, and nothing else."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import simdcompact as sc
from hypothesis import given
from hypothesis import strategies as st
from samples import LAYOUTS, arrays, assert_same, generators

WRITABLE_LAYOUTS = [layout for layout in LAYOUTS if layout not in ("read-only", "repeated")]


def test_a_tuple_has_the_indices_of_each_axis():
    a = np.array([[5, -1], [-2, 6]])
    assert sc.gather(a, np.where(a < 0)).tolist() == [-1, -2]
    sc.scatter(a, np.where(a < 0), 0)
    assert a.tolist() == [[5, 0], [0, 6]]
    sc.scatter(a, (0, 1), 3, "add")
    assert a.tolist() == [[5, 3], [0, 6]]


@given(st.lists(st.integers(0, 5), min_size=1, max_size=3), generators, st.data())
def test_tuples_index_as_in_numpy(shape, rng, data):
    table = data.draw(arrays(tuple(shape), layouts=WRITABLE_LAYOUTS))
    table = table.transpose(data.draw(st.permutations(range(table.ndim))))
    lengths = table.shape[: data.draw(st.integers(1, table.ndim))]
    sizes = [(2, 4), (4,), (2, 1)] if all(lengths) else [0] * 3
    indices = tuple(rng.integers(-n, n or 1, size) for n, size in zip(lengths, sizes, strict=False))
    assert_same(sc.gather(table, indices), table[indices])
    values = data.draw(arrays(table[indices].shape, [table.dtype]))
    expected = table.copy()
    expected[indices] = np.ascontiguousarray(values)
    sc.scatter(table, indices, values)
    assert_same(table, expected)


MASK = np.array([True, False, True, True])
WRITES = {
    "compact": lambda source, out: sc.compact(source, MASK, out),
    "expand": lambda source, out: sc.expand(source[:3], MASK, out=out),
    "expand in 2-D": lambda source, out: sc.expand(
        source[:3], MASK.reshape(2, 2), out=out.reshape(2, 2)
    ),
    "expand with a fill": lambda source, out: sc.expand(source[:3], MASK, source[0], out),
    "select": lambda source, out: sc.select(MASK, source, source, out),
    "gather": lambda source, out: sc.gather(source, [3, 2, 1, 0], out),
    "scatter": lambda source, out: sc.scatter(out, [0, 2], source[:2]),
    "scatter by a tuple": lambda source, out: sc.scatter(out.reshape(2, 2), (0, 0), source[0]),
}


@pytest.mark.parametrize("write", WRITES)
@pytest.mark.parametrize("fields", [["a", "c"], ["c", "a"], ["a"]])
def test_fields_outside_a_view_stay_unchanged(write, fields):
    dtype = [("a", "i2"), ("b", "i2"), ("c", "i4")]
    source, records = np.full(4, 7, dtype), np.ones(4, dtype)
    WRITES[write](source[fields], records[fields])
    assert records["a"][0] == 7 and records["b"].tolist() == [1] * 4


def run_in_two_threads(work):
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(work, range(2)))


TARGETS = {
    "contiguous": lambda length: np.zeros(length),
    "column": lambda length: np.zeros((length, 3))[:, 1],
    "reversed": lambda length: np.zeros(length)[::-1],
    "byte-swapped": lambda length: np.zeros(length, ">f8"),
}


@pytest.mark.parametrize("target", TARGETS)
def test_threads_can_scatter_to_disjoint_rows(target):
    table = TARGETS[target](20_000)

    def work(parity):
        indices = np.tile(np.arange(parity, len(table), 2), 2)
        for _ in range(30):
            sc.scatter(table, indices, 1, "add")

    run_in_two_threads(work)
    assert (table == 60).all()


@pytest.mark.parametrize("target", TARGETS)
def test_threads_can_expand_with_disjoint_masks(target):
    out = TARGETS[target](200_000)
    owners = np.random.default_rng(0).integers(2, size=len(out))

    def work(thread):
        mask = owners == thread
        for value in range(1, 40):
            sc.expand(np.full(mask.sum(), float(value)), mask, out=out)
            assert (out[mask] == value).all()

    run_in_two_threads(work)
