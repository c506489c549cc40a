"""A predicate is a view, until a call overwrites what it reads."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import simdcompact as sc
from host_samples import list_answers

PREDICATES = {
    "scalar": lambda x: sc.each(x) > 0,
    "promoted": lambda x: sc.each(x) > 0.5,
    "pairwise": lambda x: sc.each(np.zeros(4, int)) < x,
    "mixed dtypes": lambda x: sc.each(np.zeros(4)) < x,
    "between": lambda x: sc.each(x).between(0.5, 9),
    "small set": lambda x: sc.each(x).isin([1, 2]),
    "large set": lambda x: sc.each(x).isin(range(1, 99)),
    "negated": lambda x: ~(sc.each(x) <= 0),
    "combined": lambda x: (sc.each(x) > 0) & (sc.each(x) < 9) | np.zeros(4, bool),
    "compared": lambda x: sc.each(sc.each(x) > 0) == (sc.each(x) < 9),
    "pyarrow": lambda x: sc.each(pa.array(x)) > 0,
    "polars": lambda x: sc.each(pl.Series(x)) > 0,
    "pandas": lambda x: sc.each(pd.Series(x, copy=False)) > 0,
}

OVERWRITES = {
    "compact": lambda x, p: sc.compact(x, p, out=x),
    "select": lambda x, p: sc.select(p, 0, 1, out=x),
    "select from it": lambda x, p: sc.select([True] * 4, ~p, 0, out=x),
    "expand": lambda x, p: sc.expand([0, 0], p, out=x),
    "scan": lambda x, p: sc.scan(p, out=x),
    "scatter": lambda x, p: sc.scatter(x, [1, 0, 3, 2], p),
}


@pytest.mark.parametrize("make", PREDICATES)
def test_every_comparison_is_made_when_it_is_used(make):
    x = np.zeros(4, int)
    predicate = PREDICATES[make](x)
    assert sc.count(predicate) == 0
    x[2] = 1
    assert sc.indices(predicate).tolist() == [2]


@pytest.mark.parametrize("dtype", ["f2", ">i4", "M8[s]", "U1", "c16"])
def test_that_holds_for_any_dtype(dtype):
    x = np.zeros(3, int).astype(dtype)
    predicates = [sc.each(x) != x[0].copy(), sc.each(x).changed(), sc.each(x).isin(x[2:])]
    x[2] = np.ones((), int).astype(dtype)
    assert [sc.indices(p).tolist() for p in predicates] == [[2], [0, 2], [2]]


@pytest.mark.parametrize("make", [pd.Series, pl.Series])
def test_that_holds_for_a_series_that_is_assigned_to(make):
    series = make([0, 0])
    predicate = sc.each(series) > 0
    series[1] = 1
    assert sc.indices(predicate).tolist() == [1]


@pytest.mark.parametrize("make", PREDICATES)
@pytest.mark.parametrize("overwrite", OVERWRITES)
def test_a_call_that_overwrites_its_operand_stores_the_answer(make, overwrite):
    x = np.array([0, 1, 0, 2])
    predicate = PREDICATES[make](x)
    earlier = [~predicate, predicate & np.ones(4, bool)]
    OVERWRITES[overwrite](x, predicate)
    assert (x > 0).tolist() != [False, True, False, True]
    assert [sc.indices(p).tolist() for p in (predicate, *earlier)] == [[1, 3], [0, 2], [1, 3]]


def test_other_calls_leave_it_a_view():
    records = np.zeros(2, "i8,i8")
    x, y = records["f0"], records["f1"]
    predicate = sc.each(x) > 0
    sc.select(predicate, 1, 2, out=y)
    with pytest.raises(TypeError):
        sc.select(predicate, 1, 0.5, out=x)
    x[1] = 1
    assert sc.indices(predicate).tolist() == [1]


def test_predicates_compare_elementwise():
    a, b = pa.array([0, 0, 1, 1, None]), pa.array([0, 1, 0, 1, 1])
    p, q = sc.each(a) > 0, sc.each(b) > 0
    assert list_answers(p == q) == [True, False, False, True, None]
    assert list_answers(p != q) == list_answers(p ^ q) == [False, True, True, False, None]
    assert list_answers(np.asarray(q) == q) == [True] * 5
    assert list_answers(q == False) == list_answers(~q)  # noqa: E712
    with pytest.raises(TypeError, match="must be boolean, not int64"):
        sc.count(p == b)


def test_a_shared_operand_is_evaluated_once():
    predicate = sc.each(np.arange(4)) > 1.5
    for _ in range(100):
        predicate = predicate & predicate
    assert sc.count(predicate) == 2


def test_a_predicate_on_a_buffer_survives_an_overwrite():
    x = np.array([3, -1, 4, -1, 5])
    predicate = sc.each(np.zeros(5)) < memoryview(x)
    sc.compact(x, predicate, out=x)
    assert sc.indices(predicate).tolist() == [0, 2, 4]
