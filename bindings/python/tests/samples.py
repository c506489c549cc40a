"""Random NumPy arguments. Hypothesis indices their form, and a seed fills them."""

import math

import numpy as np
from hypothesis import strategies as st

INTEGERS = ["i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8"]
NUMBERS = [*INTEGERS, "f4", "f8"]
OTHER_NUMBERS = ["?", "f2", "c8", ">i4", ">u2", ">f8"]
RECORDS = [np.dtype("i1,>f8,S3"), np.dtype([("id", "u2"), ("xyz", "f4", 3)])]
DTYPES = [*NUMBERS, *OTHER_NUMBERS, "c16", "M8[s]", "m8[D]", "S5", "U3", "V70", *RECORDS]
LAYOUTS = ["plain", "plain", "strided", "reversed", "fortran", "unaligned", "read-only", "repeated"]

lengths = st.one_of(st.integers(0, 70), st.integers(0, 700), st.sampled_from([4097, 20_000]))
row_shapes = st.sampled_from([(), (), (), (1,), (3,), (2, 5), (0,)])
generators = st.integers(0, 2**32).map(np.random.default_rng)


def apply_layout(array, layout):
    """The same values in another layout. Only "repeated" changes them."""
    if not array.ndim or layout == "plain":
        return array
    if layout == "strided":
        return np.repeat(array, 2, axis=0)[::2]
    if layout == "reversed":
        return array[::-1].copy()[::-1]
    if layout == "fortran":
        return np.asfortranarray(array)
    if layout == "repeated":
        return np.broadcast_to(array[:1], array.shape)
    raw = b"." + array.tobytes()
    raw = raw if layout == "read-only" else bytearray(raw)
    return np.frombuffer(raw, array.dtype, offset=1).reshape(array.shape)


def draw_values(rng, shape, dtype):
    dtype = np.dtype(dtype)
    if dtype.kind == "b":
        return np.asarray(rng.random(shape) < 0.5)
    if dtype.kind == "U":
        return np.asarray(rng.integers(0, 999, shape)).astype(dtype)
    raw = bytearray(rng.bytes(math.prod(shape) * dtype.itemsize))
    return np.frombuffer(raw, dtype).reshape(shape)


@st.composite
def arrays(draw, shape, dtypes=DTYPES, layouts=LAYOUTS):
    values = draw_values(draw(generators), shape, draw(st.sampled_from(dtypes)))
    return apply_layout(values, draw(st.sampled_from(layouts)))


@st.composite
def tables(draw, layouts=LAYOUTS):
    return draw(arrays((draw(lengths), *draw(row_shapes)), layouts=layouts))


@st.composite
def small_numbers(draw, shape, dtypes=NUMBERS):
    """Their sums are exact in any order, and comparisons between them go both ways."""
    values = np.asarray(draw(generators).integers(-4, 5, shape))
    values = values.astype(draw(st.sampled_from(dtypes)))
    return apply_layout(values, draw(st.sampled_from(LAYOUTS)))


@st.composite
def masks(draw, shape):
    density = draw(st.sampled_from([0.5, 0, 0.02, 0.9, 1]))
    flags = np.asarray(draw(generators).random(shape) < density)
    return apply_layout(flags, draw(st.sampled_from(LAYOUTS)))


@st.composite
def index_arrays(draw, length, extent=1):
    """Indices from -extent * length up to extent * length, as far as their dtype goes."""
    dtype = np.dtype(draw(st.sampled_from([*INTEGERS, ">i4"])))
    shape = draw(st.one_of(st.tuples(lengths), st.sampled_from([(), (4, 3)]))) if length else (0,)
    limits = np.iinfo(dtype)
    low, high = max(limits.min, -extent * length), min(limits.max, max(extent * length - 1, 0))
    values = np.asarray(draw(generators).integers(low, high, shape, endpoint=True)).astype(dtype)
    return apply_layout(values, draw(st.sampled_from(LAYOUTS)))


def assert_same(actual, expected):
    assert type(actual) is np.ndarray
    assert (actual.dtype, actual.shape) == (expected.dtype, expected.shape)
    assert actual.tobytes() == expected.tobytes()
