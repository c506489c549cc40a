"""pandas series, data frames, indexes and extension arrays."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import DTypeLike

from .. import _native
from .._columns import Column
from .._masks import Mask, NullableArray, make_link
from .._numpy_rules import Array, promote
from .base import ErrorContext, Host, find_host, scan_valid
from .numpy import NUMPY, reject_subclass
from .pandas_columns import (
    PandasColumn,
    add_labels,
    build_like,
    check_exact,
    get_array,
    is_labelled,
    is_masked,
    list_arrays,
    list_buffers,
    make_masked_array,
    remove_labels,
)
from .scalars import convert_scalar, is_column

SCANS = {"add": "cumsum", "mul": "cumprod", "min": "cummin", "max": "cummax"}


class Labels(NamedTuple):
    rows: Any
    columns: Any  # None for a series

    def equals(self, other: "Labels") -> bool:
        has_columns = self.columns is not None and other.columns is not None
        return self.rows.equals(other.rows) and (
            not has_columns or self.columns.equals(other.columns)
        )


def scan_skipping_nan(array: Array, op: str, dtype: DTypeLike | None, exclusive: bool) -> Array:
    """In a NumPy array, pandas takes NaN and NaT for missing values."""
    numbers = NullableArray(
        array, make_link(array == array) if array.dtype.kind in "fcmM" else None
    )
    results, validity, _ = scan_valid(numbers, op, dtype, exclusive)
    if validity is None:
        return results
    if results.dtype.kind not in "fcmM":
        numbers.reject_nulls("values", f"dtype {results.dtype} cannot hold")
    return _native.select(validity, results, array.astype(results.dtype, copy=False), results)


class PandasHost(Host):
    def describe_type(self, value: Any) -> str:
        if isinstance(value, pd.DataFrame):
            return f"DataFrame of {', '.join(dict.fromkeys(map(str, value.dtypes)))}"
        return str(getattr(value, "dtype", value))

    def get_labels(self, value: Any) -> Any:
        if not is_labelled(value):
            return None
        return Labels(value.index, value.columns if value.ndim == 2 else None)

    def is_table(self, value: Any) -> bool:
        return isinstance(value, pd.DataFrame)

    def is_own_scalar(self, value: object) -> bool:
        return value is pd.NA or value is pd.NaT or isinstance(value, pd.Timestamp | pd.Timedelta)

    def export_scalar(self, value: Any, name: str) -> Any:
        """The other hosts would take a timestamp for a datetime, and drop its nanoseconds."""
        if pd.isna(value):
            return None
        if isinstance(value, pd.Timedelta):
            return value.as_unit("ns" if value.nanoseconds else "us").to_numpy()
        if not value.tz:
            return value.as_unit("ns" if value.nanosecond else "us").to_numpy()
        if value.nanosecond:
            raise ValueError(
                f"{name} is {value}, but outside pandas a scalar cannot have both nanoseconds and a"
                " time zone: pass a scalar or a column of the other library"
            )
        return value.to_pydatetime()

    def convert_operand(self, value: Any, name: str) -> Any:
        """Returns a scalar, a NumPy array or an object of pandas."""
        reject_subclass(value, name)
        host = find_host(value)
        if not is_column(value):
            return convert_scalar(self, value, name)
        if host is self or isinstance(value, np.ndarray):
            return value
        if host is NUMPY:
            array = get_array(pd.Series(value))
            # Beside None, a series stores integers as floats, which would round them.
            if array.dtype.kind == "f" and pd.api.types.infer_dtype(value) == "integer":
                return pd.array(value)
            return array
        return make_masked_array(host.import_array(value, name))

    def import_column(self, value: Any, name: str) -> Column:
        if self.is_own_scalar(value):
            raise TypeError(f"{name} must have rows, not be {value}")
        return PandasColumn(value, name)

    def import_fill(self, fill: Any, values: Any, column: Any) -> Any:
        return convert_scalar(self, fill, "fill")

    def unify(self, operands: Mapping[str, Any]) -> list[Column]:
        converted = {name: self.convert_operand(value, name) for name, value in operands.items()}
        frames = {n: v for n, v in converted.items() if isinstance(v, pd.DataFrame)}
        for name, value in converted.items() if frames else ():
            model_name, model = next(iter(frames.items()))
            is_frame = name in frames and value.columns.equals(model.columns)
            if not is_frame and is_column(value) and find_host(value) is self:
                raise TypeError(
                    f"{name} must be a data frame with the columns of {model_name},"
                    f" {list(model.columns)}, not {list(getattr(value, 'columns', ()))}"
                )
        return [PandasColumn(value, name) for name, value in converted.items()]

    def import_values(self, array: Any, name: str, untyped_dtype: Any) -> NullableArray:
        if isinstance(array, np.ndarray):
            return NUMPY.import_array(array, name, untyped_dtype)
        if is_masked(array):
            return NullableArray(array._data, make_link(array._mask, _native.EQ))
        if isinstance(array.dtype, pd.ArrowDtype) and array.dtype.kind in "biuf":
            chunks = array.__arrow_array__()
            return find_host(chunks).import_array(chunks, name)
        is_valid = ~np.asarray(array.isna())
        if is_valid.all():
            return NUMPY.import_array(np.asarray(array), name, untyped_dtype)
        valid = np.asarray(array[is_valid]) if is_valid.any() else np.empty(0, untyped_dtype)
        _native.check_array(valid, name)
        return NullableArray(_native.expand(valid, is_valid, None, None), make_link(is_valid))

    def import_array(self, value: Any, name: str, untyped_dtype: Any = None) -> NullableArray:
        self.import_column(value, name)
        labels = self.get_labels(value)
        parts = [self.import_values(array, name, untyped_dtype) for array in list_arrays(value)]
        if not isinstance(value, pd.DataFrame):
            return parts[0]._replace(labels=labels)
        columns = {f"{name}.iloc[:, {j}]": part.data for j, part in enumerate(parts)}
        data = np.empty(value.shape, promote(columns) if parts else untyped_dtype)
        is_valid = np.ones(value.shape, bool)
        for j, part in enumerate(parts):
            data[:, j] = part.data
            check_exact(part.data, data[:, j], name)
            if part.validity:
                is_valid[:, j] = _native.store_booleans(part.validity)
        return NullableArray(data, None if is_valid.all() else make_link(is_valid), labels)

    def import_numbers(self, value: Any) -> NullableArray | None:
        if not is_column(value) or value.ndim != 1 or value.dtype.kind not in "biuf":
            return None
        is_plain = isinstance(value.dtype, np.dtype | pd.ArrowDtype) or is_masked(
            list_arrays(value)[0]
        )
        return self.import_array(value, "values") if is_plain else None

    def export_array(self, array: NullableArray, original: Any) -> Any:
        series = add_labels(original)
        data = array.data if isinstance(series.dtype, np.dtype) else make_masked_array(array)
        result = build_like(series, [data], series.index)
        if isinstance(series.dtype, pd.ArrowDtype):
            result = result.astype(f"{array.data.dtype}[pyarrow]")
        return remove_labels(result, original)

    def compare_in_library(self, test: int, values: Any, other: Any) -> Mask | None:
        # Between two kinds of array, pandas may turn NaN into a missing value.
        if is_column(other) and getattr(other, "dtype", None) != getattr(values, "dtype", None):
            return None
        return super().compare_in_library(test, values, other)

    def compare_in_host(self, compare: Callable[[Any, Any], Any], values: Any, other: Any) -> Mask:
        first = self.convert_operand(values, "values")
        result = compare(first, self.convert_operand(other, "the operand"))
        return find_host(result).import_mask(result, "the comparison")

    def match(self, values: Any, members: Any) -> Mask:
        # A missing value is not in the set, which is false rather than null.
        mask = super().match(values, members)
        return Mask(mask.link, None, mask.labels)

    def match_in_host(self, values: Any, members: Any) -> Mask:
        if isinstance(members, list):
            members = [convert_scalar(self, member, "members") for member in members]
        elif self.is_table(values) and (is_labelled(members) or isinstance(members, Mapping)):
            pass  # A frame matches these by label.
        elif self.is_table(members):
            raise TypeError("members is a table, expected one of its columns")
        elif not isinstance(members, np.ndarray):
            members = list_arrays(self.convert_operand(members, "members"))[0]
        result = values.isin(members)
        return find_host(result).import_mask(result, "the result of isin")

    def scan_array(self, array: Any, op: str, dtype: DTypeLike | None, exclusive: bool) -> Any:
        is_numpy = isinstance(array, np.ndarray)
        is_numeric = is_masked(array) or is_numpy and array.dtype.kind in "biuf"
        series = None if is_numpy and is_numeric else add_labels(array)
        if not is_numeric and op in SCANS and dtype is None and not exclusive:
            with ErrorContext(f"apply op {op!r} to", {"values": series}):
                return get_array(getattr(series, SCANS[op])())
        if is_numpy:
            return scan_skipping_nan(array, op, dtype, exclusive)
        numbers = self.import_values(array, "values", None)
        return get_array(self.export_array(scan_valid(numbers, op, dtype, exclusive), series))

    def scan(self, values: Any, op: str, dtype: DTypeLike | None, exclusive: bool) -> Any:
        labelled = add_labels(values)
        arrays = [self.scan_array(array, op, dtype, exclusive) for array in list_arrays(labelled)]
        return remove_labels(build_like(labelled, arrays, labelled.index), values)

    def may_share_memory(self, value: Any, array: Array) -> bool:
        parts = list_arrays(value) if is_column(value) else []
        buffers = [buffer for part in parts for buffer in list_buffers(part)]
        return any(find_host(buffer).may_share_memory(buffer, array) for buffer in buffers)


PANDAS = PandasHost()
