"""Taking pandas objects apart into arrays, moving their rows, and building them again."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from .. import _native
from .._columns import ArrayColumn, Column, CompositeColumn, check_operand_lengths
from .._comparisons import convert_exactly
from .._masks import Mask, NullableArray
from .._numpy_rules import Array
from .base import ErrorContext, find_host
from .scalars import check_same_value, is_column

# pandas moves a shorter or wider frame itself: it works on blocks of columns, and taking a frame
# apart costs tens of microseconds for each column.
MIN_SPLIT_ROW_COUNTS = {pd.Series: 10_000, pd.DataFrame: 100_000}
MAX_SPLIT_COLUMN_COUNT = 100

MASKED_CLASSES = {
    "b": pd.arrays.BooleanArray,
    "i": pd.arrays.IntegerArray,
    "u": pd.arrays.IntegerArray,
    "f": pd.arrays.FloatingArray,
}


def is_labelled(value: object) -> bool:
    return isinstance(value, pd.Series | pd.DataFrame)


def is_masked(array: object) -> bool:
    return type(array) in MASKED_CLASSES.values()


def make_masked_array(array: NullableArray) -> Any:
    if array.data.dtype.kind not in MASKED_CLASSES:
        raise TypeError(f"dtype must be boolean, integer or float here, not {array.data.dtype}")
    is_null = np.zeros(array.data.shape, bool)
    if array.validity:
        is_null = ~_native.store_booleans(array.validity)
    return MASKED_CLASSES[array.data.dtype.kind](array.data, is_null)


def add_labels(value: Any) -> Any:
    """Returns an index or an extension array as a series."""
    value = value.to_flat_index() if isinstance(value, pd.MultiIndex) else value
    return value if is_labelled(value) else pd.Series(value, dtype=value.dtype, copy=False)


def remove_labels(result: Any, original: Any) -> Any:
    """Undoes add_labels."""
    if is_labelled(original):
        return result
    if isinstance(original, pd.MultiIndex):
        return pd.MultiIndex.from_tuples(result, names=original.names)
    if isinstance(original, pd.Index):
        return pd.Index(result, dtype=result.dtype, name=original.name)
    return result.array


def get_array(series: Any) -> Any:
    """Returns the NumPy array or extension array, without a copy."""
    return series.to_numpy() if isinstance(series.dtype, np.dtype) else series.array


def list_arrays(value: Any) -> list[Any]:
    if isinstance(value, pd.DataFrame):
        return [get_array(series) for _, series in value.items()]
    return [get_array(add_labels(value))]


def list_buffers(array: Any) -> list[Any]:
    """Returns the NumPy or pyarrow arrays that hold the values of one of list_arrays."""
    if is_masked(array):
        return [array._data, array._mask]
    if isinstance(array, pd.arrays.ArrowExtensionArray):
        return [array.__arrow_array__()] if array.dtype.kind in "iufmM" else []
    if isinstance(array, pd.arrays.IntervalArray):
        return list_buffers(array._left) + list_buffers(array._right)
    if isinstance(array, pd.arrays.SparseArray):
        return [array.sp_values]
    data = getattr(array, "_ndarray", array)  # times, periods and the codes of categories
    return [data] if isinstance(data, np.ndarray) else []


def build_like(original: Any, arrays: Iterable[Any], index: Any) -> Any:
    """Returns a series or frame with the name or columns, and the attrs, of `original`."""
    # Without a dtype, pandas would infer one for an array of objects.
    columns = [pd.Series(array, index, array.dtype, copy=False) for array in arrays]
    if isinstance(original, pd.Series):
        result = columns[0]
    else:
        result = pd.DataFrame(dict(enumerate(columns)), index, copy=False)
        result.columns = original.columns
    return result.__finalize__(original)


class TakenColumn(Column):
    """An object whose own take method moves its rows."""

    def __init__(self, value: Any, name: str) -> None:
        self.value, self.name = value, name

    def __len__(self) -> int:
        return len(self.value)

    def filter_rows(self, mask: Mask) -> Any:
        return self.value.take(mask.list_indices())

    def take_rows(self, indices: NullableArray, mode: str) -> Any:
        return self.value.take(indices.data)  # PandasColumn has resolved them.


def move_rows(array: Any, name: str, operation: Callable[[Column], Any]) -> Any:
    """Applies `operation` to the buffers of a NumPy array or an extension array."""
    if isinstance(array, np.ndarray) and not array.dtype.hasobject:
        return operation(ArrayColumn(array, name))
    if is_masked(array):
        return type(array)(
            *(move_rows(part, name, operation) for part in (array._data, array._mask))
        )
    if type(array) is pd.Categorical:
        codes = move_rows(array.codes, name, operation)
        return pd.Categorical.from_codes(codes, dtype=array.dtype, validate=False)
    if isinstance(array, pd.arrays.ArrowExtensionArray) and array.dtype == "str":
        chunks = array.__arrow_array__()
        return array.dtype.__from_arrow__(operation(find_host(chunks).import_column(chunks, name)))
    return operation(TakenColumn(array, name))


def convert_fill(fill: Any, dtype: Any) -> Any:
    if (
        isinstance(dtype, pd.CategoricalDtype)
        and fill not in dtype.categories
        and not pd.isna(fill)
    ):
        raise ValueError(f"{fill!r} is not one of the categories")
    stored = pd.Series([fill], dtype=dtype).iloc[0]
    if not (pd.isna(fill) is True and pd.isna(stored) is True):
        check_same_value(None if stored is pd.NA else stored, fill)
    return stored


def check_exact(original: Array, converted: Array, name: str) -> None:
    """Rejects integers that were rounded on their way to floats."""
    if original.dtype.kind in "iu" and converted.dtype.kind in "fc":
        with np.errstate(invalid="ignore"):
            is_rounded = converted.real.astype(original.dtype) != original
        if is_rounded.any():
            raise ValueError(
                f"{name} holds the {original.dtype} {original[is_rounded][0]},"
                f" which would be rounded as a {converted.dtype}"
            )


def list_non_nullable_integers(array: Any) -> list[Array]:
    """Returns the integers that pandas converts to floats when `array` gains a missing value."""
    if isinstance(array, pd.arrays.IntervalArray):
        parts = list_buffers(array)
    else:
        parts = [np.asarray(array)] if isinstance(array, np.ndarray | pd.arrays.SparseArray) else []
    return [part for part in parts if part.dtype.kind in "iu"]


class PandasColumn(CompositeColumn):
    def __init__(self, value: Any, name: str) -> None:
        self.value, self.name = value, name
        self.is_scalar = not is_column(value)

    def __len__(self) -> int:
        return len(self.value)

    def map_members(self, operation: Callable[[Column], Any]) -> Any:
        value = self.value
        if isinstance(value, pd.api.extensions.ExtensionArray):
            return move_rows(value, self.name, operation)
        # pandas' take rejects a byte-swapped array.
        is_swapped = type(value) is pd.Series and not getattr(value.dtype, "isnative", True)
        if not is_swapped and (
            type(value) not in MIN_SPLIT_ROW_COUNTS
            or len(value) < MIN_SPLIT_ROW_COUNTS[type(value)]
            or value.size > len(value) * MAX_SPLIT_COLUMN_COUNT
        ):
            return operation(TakenColumn(value, self.name))
        arrays = (move_rows(array, self.name, operation) for array in list_arrays(value))
        return build_like(value, arrays, operation(TakenColumn(value.index, self.name)))

    def take_rows(self, indices: NullableArray, mode: str) -> Any:
        data = indices.reject_nulls("indices", "names no row of pandas data")
        rows = _native.resolve_indices(data, None, mode, len(self), "indices")
        return super().take_rows(NullableArray(rows), "raise")

    def concatenate(self, others: Sequence["PandasColumn"]) -> Column:
        operands = {column.name: column.value for column in (self, *others)}
        with ErrorContext("combine", operands):
            joined = pd.concat(map(add_labels, operands.values()))
        return PandasColumn(remove_labels(joined, self.value), self.name)

    def expand_array(self, array: Any, mask: Mask, ranks: Array, fill: Any) -> Any:
        if fill is not None:
            with ErrorContext("combine", {"values": array, "fill": fill}):
                fill = convert_fill(fill, array.dtype)
        elif len(array) < len(ranks):
            for integers in list_non_nullable_integers(array):
                check_exact(integers, integers.astype(float), "values, without a fill,")
        if isinstance(array, np.ndarray):
            if fill is not None and array.dtype.kind in "biufc":
                return _native.expand(array, mask.link, fill, None)
            array = pd.array(array) if array.dtype.kind in "mM" else array
        options = {} if fill is None else {"fill_value": fill}
        return pd.api.extensions.take(array, ranks, allow_fill=True, **options)

    def expand(self, mask: Mask, fill: Any) -> Any:
        """As reindex does, to the index of the mask."""
        ranks = self.rank_selected(mask, -1)
        arrays = [self.expand_array(a, mask, ranks, fill) for a in list_arrays(self.value)]
        index = pd.RangeIndex(len(ranks)) if mask.labels is None else mask.labels.rows
        return remove_labels(build_like(add_labels(self.value), arrays, index), self.value)

    def select(self, mask: Mask, other: "PandasColumn") -> Any:
        is_model = not self.is_scalar and not isinstance(self.value, np.ndarray)
        model, operand = (self, other) if is_model else (other, self)
        values = add_labels(model.value)
        if mask.shape != values.shape or values.ndim == 1:
            check_operand_lengths(mask, [self, other])
        if (number := convert_to_same_dtype(operand.value, values)) is not None:
            pair = (get_array(values), number) if is_model else (number, get_array(values))
            result = build_like(
                values, [_native.select(mask.link, pair[0], pair[1], None)], values.index
            )
        else:
            keeps = np.asarray(mask) if is_model else ~np.asarray(mask)
            with ErrorContext("combine", {self.name: self.value, other.name: other.value}):
                result = replace_in_host(values, keeps, operand.value)
        return remove_labels(result, model.value)


def convert_to_same_dtype(operand: Any, values: Any) -> Array | None:
    """Returns `operand` as NumPy numbers, if it and the series `values` need no promotion."""
    if (
        values.ndim != 1
        or not isinstance(values.dtype, np.dtype)
        or values.dtype.kind not in "biuf"
    ):
        return None
    if not is_column(operand):
        number = convert_exactly(get_array(values), operand)
        return None if number is None else np.asarray(number)
    is_same = operand.ndim == 1 and operand.dtype == values.dtype
    return np.asarray(operand) if is_same else None


def replace_in_host(values: Any, keeps: Array, operand: Any) -> Any:
    """pandas decides the result's dtype from the values themselves, so it has to select them."""
    if keeps.ndim < values.ndim:
        keeps = np.broadcast_to(keeps[:, None], values.shape)
    if is_column(operand):
        if operand.shape != values.shape:
            raise ValueError(f"their shapes are {values.shape} and {operand.shape}")
        if operand.ndim == 1 and not isinstance(operand, np.ndarray):
            operand = add_labels(operand).set_axis(values.index)
    elif not keeps.all():
        for dtype in values.dtypes if values.ndim == 2 else [values.dtype]:
            if isinstance(dtype, pd.ArrowDtype):  # pyarrow would truncate it.
                convert_fill(operand, dtype)
    return values.where(keeps, operand)
