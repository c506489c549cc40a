import numpy as np
import simdcompact as sc
from hypothesis import given
from hypothesis import strategies as st
from samples import (
    INTEGERS,
    LAYOUTS,
    apply_layout,
    arrays,
    assert_same,
    generators,
    lengths,
    tables,
)


@given(tables(), st.integers(-(2**70), 2**70) | st.integers(-9, 9), st.data())
def test_reverse_rotate_and_transpose(values, shift, data):
    axes = data.draw(st.none() | st.permutations(range(values.ndim)))
    for result, expected in [
        (sc.reverse(values), values[::-1]),
        (sc.rotate(values, shift), np.roll(values, shift % max(len(values), 1), axis=0)),
        (sc.transpose(values, axes), values.transpose(axes)),
    ]:
        assert_same(result, expected)
        assert result.flags.c_contiguous and not np.shares_memory(result, values)


@given(tables(), st.integers(1, 9))
def test_deinterleave_and_back(values, ways):
    planes = [values[j::ways] for j in range(ways)]
    for plane, expected in zip(sc.deinterleave(values, ways), planes, strict=True):
        assert_same(plane, expected)
    assert_same(sc.interleave(planes), values)


@given(lengths, st.integers(1, 9), st.booleans(), st.data())
def test_shuffle(groups, lanes, has_other, data):
    values = data.draw(arrays((groups, lanes), ["u1", "i2", "f4", "u8", "c16", "S3"]))
    other = data.draw(arrays(values.shape, [values.dtype])) if has_other else None
    fill = data.draw(arrays((), [values.dtype]))
    joined = np.concatenate([values, other], axis=1) if has_other else values
    extent = joined.shape[1]
    pattern = data.draw(st.lists(st.none() | st.integers(-extent, extent - 1), max_size=12))
    expected = np.empty((groups, len(pattern)), values.dtype)
    for j, lane in enumerate(pattern):
        expected[:, j] = fill if lane is None else joined[:, lane]
    assert_same(sc.shuffle(values, pattern, other, fill=fill), expected)


@given(lengths, st.sampled_from(INTEGERS), st.sampled_from(LAYOUTS[:-1]), generators)
def test_invert_permutation(n, dtype, layout, rng):
    permutation = apply_layout(
        rng.permutation(min(n, np.iinfo(dtype).max + 1)).astype(dtype), layout
    )
    assert_same(sc.invert_permutation(permutation), np.argsort(permutation).astype(dtype))
