"""Rearrangements by a fixed rule. Each returns new, contiguous data."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from . import _native
from ._hosts import NUMPY, find_host
from ._hosts.numpy import reject_subclass
from ._masks import NullableArray
from ._numpy_rules import Array


def reverse(values: Any) -> Any:
    """Returns the rows last to first, as values[::-1].copy() does."""
    return find_host(values).import_column(values, "values").reverse()


def rotate(values: Any, shift: int) -> Any:
    """Moves the rows by `shift` towards the end, as np.roll does along the first axis."""
    shift = _native.parse_integer(shift, "shift", None)
    return find_host(values).import_column(values, "values").rotate(shift)


def transpose(values: object, axes: Sequence[int] | None = None) -> Array:
    """Returns np.transpose(values, axes) as a contiguous copy."""
    return _native.copy(NUMPY.convert(values, "values").transpose(axes), None)


def deinterleave(values: Any, ways: int) -> tuple[Any, ...]:
    """Distributes rows in turn: result[j] is values[j::ways]."""
    ways = _native.parse_integer(ways, "ways", 1)
    return find_host(values).import_column(values, "values").deinterleave(ways)


def interleave(arrays: Iterable[Any]) -> Any:
    """Takes rows from several arrays in turn, which undoes deinterleave."""
    operands = {f"arrays[{j}]": array for j, array in enumerate(arrays)}
    hosts = [find_host(array) for array in operands.values()]
    is_arrow = all(host.is_arrow for host in hosts)
    if not hosts or hosts[0] is NUMPY or not is_arrow and len(set(hosts)) > 1:
        return _native.interleave({name: NUMPY.convert(v, name) for name, v in operands.items()})
    for (name, array), host in zip(operands.items(), hosts, strict=True):
        if host.is_own_scalar(array):
            raise TypeError(f"{name} must have rows, not be the scalar {array!r}")
    first, *others = hosts[0].unify(operands)
    return first.interleave(others)


def shuffle(
    values: object, pattern: Iterable[int | None], other: object = None, *, fill: object = None
) -> Array:
    """Rearranges the last axis by one pattern, as values[..., pattern] does.

    The lanes of `other`, which has the shape of `values`, are numbered after those of `values`. A
    None in the pattern gives `fill`, or zero.
    """
    reject_subclass(pattern, "pattern")
    if find_host(pattern) is not NUMPY:
        lanes, validity, _ = find_host(pattern).import_indices(pattern, "pattern")
        is_valid = _native.store_booleans(validity) if validity else True
        pattern = np.where(is_valid, lanes.astype(object), np.array(None)).tolist()
    return _native.shuffle(
        NUMPY.convert(values, "values"),
        pattern,
        None if other is None else NUMPY.convert(other, "other"),
        NUMPY.convert_assigned(fill, "fill"),
    )


def invert_permutation(permutation: Any) -> Any:
    """Returns the index of each number from 0 to n - 1, in the same dtype."""
    host = find_host(permutation)
    numbers = host.import_indices(permutation, "permutation")
    inverse = _native.invert_permutation(numbers.reject_nulls("permutation", "is not an index"))
    return host.export_array(NullableArray(inverse), permutation)
