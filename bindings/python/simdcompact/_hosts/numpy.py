"""NumPy arrays, and anything else that np.asarray takes."""

import math
from array import array as PythonArray
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from .. import _native
from .._columns import ArrayColumn, Column
from .._comparisons import match_members
from .._masks import Mask, NullableArray, make_link
from .._numpy_rules import Array
from .base import Host, find_host

# Any other subclass may give its values a meaning, such as a unit, that would be lost.
SUPPORTED_CLASSES = (np.ndarray, np.memmap, np.recarray)

# They take on the dtype of the other operand, so they stay as they are.
WEAK_SCALAR_TYPES = (int, float, complex)

# The extension takes these as they are, as the operands of select and the values of scatter.
DIRECT_OPERAND_TYPES = frozenset(
    (np.ndarray, *WEAK_SCALAR_TYPES, *(np.dtype(code).type for code in "bBhHiIlLqQfd"))
)

MAX_OVERLAP_CANDIDATES = 1000


def reject_subclass(value: object, name: str) -> None:
    if not isinstance(value, np.ndarray) or type(value) in SUPPORTED_CLASSES:
        return
    if isinstance(value, np.ma.MaskedArray):
        raise TypeError(f"{name} is a masked array: pass its .filled() or .data")
    raise TypeError(
        f"{name} is a {type(value).__name__}, expected an ndarray, memmap or recarray:"
        f" pass np.asarray({name}) if its values mean the same without the subclass"
    )


def make_array(value: object, name: str) -> Array:
    reject_subclass(value, name)
    try:
        return np.asarray(value)
    except ValueError as error:
        raise ValueError(f"{name} is not an array: {error}") from None


def split_nulls(objects: Array, name: str, untyped_dtype: DTypeLike) -> NullableArray:
    """Reads an array of Python objects, in which None and the hosts' null scalars are nulls."""
    items = [
        host.export_scalar(item, name) if (host := find_host(item)).is_own_scalar(item) else item
        for item in objects.flat
    ]
    is_valid = np.array([item is not None for item in items], bool).reshape(objects.shape)
    valid_items = [item for item in items if item is not None]
    valid = make_array(valid_items, name) if valid_items else np.empty(0, untyped_dtype)
    if not objects.ndim or valid.ndim != 1 or valid.dtype.hasobject:
        return NullableArray(objects)
    return NullableArray(_native.expand(valid, is_valid, None, None), make_link(is_valid))


def merge_axes(table: Array, indices: tuple[Any, ...], mode: str) -> tuple[Array, Array]:
    """Returns a view and one array of indices, which name the rows of table[indices].

    The view's rows are spaced by the greatest common divisor of the indexed axes' strides, so it
    exists for any layout. It may have other rows in between, which no index names.
    """
    axis_count = len(indices)
    if not 0 < axis_count <= table.ndim:
        raise IndexError(
            f"indices is a tuple of {axis_count}, one for each axis,"
            f" but table has shape {table.shape}"
        )
    lengths, strides = table.shape[:axis_count], table.strides[:axis_count]
    coordinates = []
    for axis, (axis_indices, length) in enumerate(zip(indices, lengths, strict=True)):
        name = f"indices[{axis}]"
        array = find_host(axis_indices).import_indices(axis_indices, name).reject_nulls(name)
        coordinates.append(_native.resolve_indices(array, None, mode, length, name))
    try:
        coordinates = list(np.broadcast_arrays(*coordinates))
    except ValueError:
        shapes = ", ".join(str(array.shape) for array in coordinates)
        raise IndexError(f"indices have shapes {shapes}, which do not broadcast together") from None
    row_stride = math.gcd(*strides) or 1
    steps = [abs(stride) // row_stride for stride in strides]
    rows = np.zeros(coordinates[0].shape, np.intp)
    row_count = 1
    for array, length, stride, step in zip(coordinates, lengths, strides, steps, strict=True):
        rows += (array if stride >= 0 else length - 1 - array) * step
        row_count += (length - 1) * step
    ascending = table[tuple(slice(None, None, -1 if stride < 0 else 1) for stride in strides)]
    shape = (row_count if all(lengths) else 0, *table.shape[axis_count:])
    view_strides = (row_stride, *table.strides[axis_count:])
    return np.lib.stride_tricks.as_strided(ascending, shape, view_strides), rows


class NumpyHost(Host):
    def describe_type(self, value: Any) -> str:
        return str(value.dtype) if hasattr(value, "dtype") else type(value).__name__

    def adopt_scalar(self, value: Any, name: str) -> Any:
        scalar = super().adopt_scalar(value, name)
        if scalar is None and value is not None:
            raise ValueError(f"{name} is null, which a NumPy array cannot hold")
        return scalar

    def convert(self, value: Any, name: str) -> Array:
        """Returns any host's data as an array."""
        if type(value) is np.ndarray:
            return value
        value = self.adopt_scalar(value, name)
        return find_host(value).import_array(value, name).reject_nulls(name)

    def convert_operand(self, value: Any, name: str) -> Any:
        """The same, but a Python number stays as it is."""
        return value if type(value) in WEAK_SCALAR_TYPES else self.convert(value, name)

    def convert_assigned(self, value: Any, name: str) -> Any:
        """The same, but every Python object stays as it is, since the target's dtype parses it."""
        value = self.adopt_scalar(value, name)
        is_python_object = find_host(value) is self and not isinstance(value, np.ndarray)
        return value if is_python_object else self.convert(value, name)

    def import_column(self, value: Any, name: str) -> Column:
        array = self.convert(value, name)
        _native.check_array(array, name)
        if type(value) is np.recarray:
            return ArrayColumn(array, name, lambda result: result.view(np.recarray))
        return ArrayColumn(array, name)

    def import_fill(self, fill: Any, values: Any, column: Any) -> Any:
        return self.convert_assigned(fill, "fill")

    def unify(self, operands: Mapping[str, Any]) -> list[Column]:
        return [ArrayColumn(self.convert_operand(v, name), name) for name, v in operands.items()]

    def import_array(self, value: Any, name: str, untyped_dtype: Any = None) -> NullableArray:
        array = make_array(value, name)
        if untyped_dtype is not None and array.dtype == object:
            return split_nulls(array, name, untyped_dtype)
        return NullableArray(array)

    def import_numbers(self, value: Any) -> NullableArray | None:
        is_numeric = type(value) is np.ndarray and value.dtype.kind in "biuf"
        return NullableArray(value) if is_numeric else None

    def export_array(self, array: NullableArray, original: Any) -> Array:
        return array.data

    def retain(self, value: Any, name: str) -> Any:
        is_buffer = isinstance(value, memoryview | PythonArray)
        is_array = is_buffer or hasattr(value, "__array__") and not isinstance(value, np.generic)
        return make_array(value, name) if is_array else value

    def compare_in_host(self, compare: Callable[[Any, Any], Any], values: Any, other: Any) -> Mask:
        return self.import_mask(compare(np.asarray(values), other), "the comparison")

    def match_in_host(self, values: Any, members: Any) -> Mask:
        if isinstance(members, list):
            members = [self.adopt_scalar(member, "members") for member in members]
        data, validity, _ = find_host(members).import_array(members, "members")
        valid_members = _native.compact(data, validity, None) if validity else data
        return Mask(match_members(np.asarray(values), valid_members.reshape(-1)))

    def scan(self, values: Any, op: str, dtype: DTypeLike | None, exclusive: bool) -> Any:
        return _native.scan(self.convert(values, "values"), op, dtype, exclusive, None)

    def may_share_memory(self, value: Any, array: Array) -> bool:
        if isinstance(value, tuple):  # a link
            return any(self.may_share_memory(item, array) for item in value)
        max_work: Any = MAX_OVERLAP_CANDIDATES  # Some of NumPy's stubs allow only -1 and 0.
        return isinstance(value, np.ndarray) and np.may_share_memory(value, array, max_work)


NUMPY = NumpyHost()
