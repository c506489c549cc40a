"""NumPy decides what its values mean: casts, padding, subclasses and floating-point errors."""

import astropy.units as u
import numpy as np
import pytest
import simdcompact as sc
from hypothesis import given
from hypothesis import strategies as st
from samples import NUMBERS, assert_same, generators

MASK = np.array([True, False, True])
UFUNCS = {"add": np.add, "mul": np.multiply, "min": np.minimum, "max": np.maximum}


def test_scan_casts_its_results_and_not_its_terms():
    assert sc.scan(np.full(3, 0.6), out=np.zeros(3, int)).tolist() == [0, 1, 1]
    assert sc.scan(np.array([100, 200]), "max", out=np.zeros(2, "i1")).tolist() == [100, -56]
    assert sc.scan(np.array([1500] * 2, "m8[ms]"), out=np.zeros(2, "m8[s]")).astype(int)[1] == 3


@given(st.sampled_from(list(UFUNCS)), generators, st.data())
def test_scan_into_any_dtype_equals_accumulate(op, rng, data):
    dtype, out_dtype = (data.draw(st.sampled_from([*NUMBERS, "?", ">i4"])) for _ in range(2))
    values = (rng.integers(0, 10 if op in ("add", "mul") else 500, 4) / 4).astype(dtype)
    expected = UFUNCS[op].accumulate(values, out=np.zeros(4, out_dtype))
    assert_same(sc.scan(values, op, out=np.zeros(4, out_dtype)), expected)


@pytest.mark.parametrize("dtype", ["S0", "U0", "V0", []])
def test_elements_of_size_zero(dtype):
    values = np.ndarray(300, dtype)
    mask, indices = np.arange(300) % 2 == 0, np.arange(300)
    for call in [
        lambda: sc.compact(values, mask),
        lambda: sc.partition(values, mask)[1],
        lambda: sc.expand(values[:150], mask),
        lambda: sc.select(mask, values, values),
        lambda: sc.gather(values, indices),
        lambda: sc.reverse(values),
        lambda: sc.rotate(values, 1),
        lambda: sc.transpose(values),
        lambda: sc.shuffle(values, indices),
        lambda: sc.deinterleave(values, 2)[0],
        lambda: sc.interleave([values[:150], values[150:]]),
    ]:
        for size in 150, 300:
            np.full(size, 0xFF, np.uint8)  # NumPy reuses this block for the result.
        result = call()
        assert len(result) in (150, 300) and not any(result.tobytes())
    assert sc.indices(sc.each(values).changed()).tolist() == [0]


@pytest.mark.parametrize(
    "dtype",
    [
        np.longdouble,
        np.clongdouble,
        np.dtype("i1,i2", align=True),
        np.dtype([("a", np.dtype("i1,f8", align=True), 2), ("b", np.longdouble)]),
        bool,
    ],
)
def test_changed_ignores_bytes_that_hold_no_value(dtype):
    values = np.array([1, 1, 1, 0, 0]).astype(dtype)
    raw = values.view(np.uint8).reshape(5, -1)
    expected = values.copy()
    for column in raw.T:
        column[1] ^= 0x40
        with np.errstate(invalid="ignore"):
            column[1] ^= 0 if values[1] == expected[1] else 0x40
    assert sc.indices(sc.each(values).changed()).tolist() == [0, 3]


@pytest.mark.parametrize("dtype", [np.float64, np.longdouble])
def test_changed_compares_the_bits_of_floats(dtype):
    values = np.array([np.nan, np.nan, 0.0, -0.0], dtype)
    assert sc.indices(sc.each(values).changed()).tolist() == [0, 2, 3]


@pytest.mark.parametrize(
    "call",
    [
        lambda q: sc.scatter(q, [0], 3 * u.km),
        lambda q: sc.scatter(np.zeros(3), [0], q[0]),
        lambda q: sc.scatter(np.zeros(3), [0], q[0], "add"),
        lambda q: sc.compact(q, MASK),
        lambda q: sc.compact(np.zeros(3), MASK, out=q),
        lambda q: sc.select(MASK, q, 0),
        lambda q: sc.expand(np.zeros(2), MASK, q[0]),
        lambda q: sc.interleave([np.zeros(3), q]),
        lambda q: sc.scan(q, "mul"),
        lambda q: sc.each(q),
        lambda q: sc.each(np.zeros(3)) < q[0],
        lambda q: sc.each(np.zeros(3)).isin(q),
    ],
)
def test_a_subclass_with_a_meaning_is_rejected(call):
    metres = np.ones(3) * u.m
    with pytest.raises(TypeError, match="is a Quantity, expected an ndarray"):
        call(metres)
    assert (metres == 1 * u.m).all()


def test_memmap_and_recarray_are_supported(tmp_path):
    mapped = np.memmap(tmp_path / "data", int, "w+", shape=3)
    sc.scatter(mapped, [0, 2], 4)
    assert sc.scan(mapped, out=mapped) is mapped
    assert_same(sc.compact(mapped, sc.each(mapped) > 4), np.array([8]))
    records = np.rec.fromarrays([mapped], names="a")
    assert sc.compact(records, MASK).a.tolist() == [4, 8]


def test_none_in_a_list_is_a_null():
    assert sc.compact([4, 8], [None, True]).tolist() == [8]
    assert sc.count([[True, None], [None, None]]) == 1
    with pytest.raises(ValueError, match=r"indices\[1\] is null"):
        sc.gather([4, 8], [0, None])


BIG = np.finfo(np.float64).max


@pytest.mark.parametrize(
    ("error", "call"),
    [
        ("over", lambda: sc.scan(np.array([BIG, BIG]))),
        ("over", lambda: sc.scan(np.array([1e30, 1e30], "f4"), "mul")),
        ("under", lambda: sc.scan(np.array([1e-200, 1e-200]), "mul")),
        ("invalid", lambda: sc.scan(np.array([np.inf, -np.inf]))),
        ("over", lambda: sc.scan(np.array([6e4, 6e4], "f2"))),
        ("over", lambda: sc.scatter(np.array([BIG]), [0], BIG, "add")),
        ("invalid", lambda: sc.scatter(np.array([np.inf]), [0], np.inf, "sub")),
        ("over", lambda: sc.scatter(np.zeros(1, "f4"), [0], np.array([BIG]))),
        ("over", lambda: sc.select(MASK, np.zeros(3, "f4"), 1e300)),
    ],
)
def test_floating_point_errors_follow_errstate(error, call):
    with np.errstate(**{error: "raise"}), pytest.raises(FloatingPointError, match=error):
        call()
    with np.errstate(**{error: "warn"}), pytest.warns(RuntimeWarning, match=error):
        call()
    with np.errstate(all="raise", **{error: "ignore"}):
        call()


@pytest.mark.parametrize("threads", [1, 2])
def test_errstate_sees_only_real_errors_on_any_thread(threads):
    values = np.zeros(2_000_000)
    values[[5, 77]] = np.inf, np.nan
    sc.set_threads(threads)
    try:
        with np.errstate(all="raise"):
            for op in "add", "min", "max":
                sc.scan(values, op)
            for position in range(100_000, len(values), 400_000):
                values[:] = 0
                values[position : position + 2] = BIG
                with pytest.raises(FloatingPointError):
                    sc.scan(values)
    finally:
        sc.set_threads(1)
