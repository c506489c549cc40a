"""Polars series and data frames."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial, reduce
from numbers import Number
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import DTypeLike

from .. import _native
from .._arrow import ArrowColumn, ArrowSource, ArrowStream, convert_to_chunks, has_long_chunks
from .._columns import Column, CompositeColumn
from .._masks import Mask, NullableArray, make_link
from .._native import Chunks
from .base import ErrorContext, find_host
from .capsules import CapsuleHost, open_streams
from .numpy import NUMPY
from .scalars import check_same_value, convert_scalar, is_column

WIDE_INTEGERS = (pl.Int128, pl.UInt128)

# Polars exports these as they are. It converts the rest, such as Categorical and Enum, which takes
# longer than moving their rows itself.
PLAIN_TYPES = frozenset(
    [pl.Boolean, pl.String, pl.Binary, pl.Null, pl.Date, pl.Time, pl.Datetime, pl.Duration]
    + [pl.Decimal, pl.Float16, pl.Float32, pl.Float64, *WIDE_INTEGERS]
    + [pl.Int8, pl.Int16, pl.Int32, pl.Int64, pl.UInt8, pl.UInt16, pl.UInt32, pl.UInt64]
)

SCANS = {"add": "cum_sum", "mul": "cum_prod", "min": "cum_min", "max": "cum_max"}


def list_leaf_types(dtype: Any) -> list[Any]:
    if is_plain(dtype):
        return [dtype]
    if isinstance(dtype, pl.List | pl.Array):
        return list_leaf_types(dtype.inner)
    if isinstance(dtype, pl.Struct):
        return [leaf for field in dtype.fields for leaf in list_leaf_types(field.dtype)]
    return [dtype]


def list_types(value: Any) -> list[Any]:
    dtypes = [value.dtype] if isinstance(value, pl.Series) else value.dtypes
    return [leaf for dtype in dtypes for leaf in list_leaf_types(dtype)]


def is_plain(dtype: Any) -> bool:
    return type(dtype) in PLAIN_TYPES


def reject_objects(dtypes: Sequence[Any], name: str) -> None:
    if any(isinstance(dtype, pl.Object) for dtype in dtypes):
        raise TypeError(f"{name} holds Python objects, which have no Arrow type")


def make_series(array: NullableArray) -> Any:
    return pl.Series(ArrowStream(convert_to_chunks(array, "the result")))


class SeriesColumn(Column):
    """A series whose rows Polars moves."""

    def __init__(self, series: Any, name: str, *, is_scalar: bool = False) -> None:
        self.series, self.name, self.is_scalar = series, name, is_scalar

    def __len__(self) -> int:
        return len(self.series)

    def filter_rows(self, mask: Mask) -> Any:
        booleans = mask.original
        if booleans is None:
            bitmap, offset, length = mask.to_bitmap().link[0]
            chunks = Chunks.copy_buffers("b", offset + length, None, bitmap)
            booleans = pl.Series(ArrowStream(chunks)).slice(offset)
        result = self.series.filter(booleans)
        # Polars keeps empty chunks, which a loop of partitions would multiply.
        return result.rechunk() if 0 in result.chunk_lengths() else result

    def take_rows(self, indices: NullableArray, mode: str) -> Any:
        rows = _native.resolve_indices(indices.data, indices.validity, mode, len(self), "indices")
        return self.series.gather(make_series(NullableArray(rows.view(np.uintp), indices.validity)))

    def concatenate(self, others: Sequence["SeriesColumn"]) -> Column:
        parts = [column.series for column in (self, *others)]
        return SeriesColumn(pl.concat(parts, rechunk=False), self.name)


class FrameColumn(CompositeColumn):
    """A frame that moves series by series, since its export would convert or rechunk it."""

    def __init__(self, members: list[Column], name: str) -> None:
        self.members, self.name = members, name

    def __len__(self) -> int:
        return len(self.members[0])

    def map_members(self, operation: Callable[[Column], Any]) -> Any:
        # The constructor would rename a series whose name is empty.
        return pl.DataFrame({series.name: series for series in map(operation, self.members)})

    def concatenate(self, others: Sequence["FrameColumn"]) -> Column:
        groups = zip(self.members, *(other.members for other in others), strict=True)
        return FrameColumn([first.concatenate(rest) for first, *rest in groups], self.name)


def check_row(row: Any, scalar: Any) -> None:
    # Python's datetimes have no nanoseconds.
    is_numpy_time = isinstance(scalar, np.datetime64 | np.timedelta64)
    is_naive = not getattr(row.dtype, "time_zone", None)
    check_same_value(row.to_numpy()[0] if is_numpy_time and is_naive else row.to_list()[0], scalar)


def reject_number_as_time(value: Any, dtype: Any) -> None:
    """Polars would take it for a count of time units, and panic if Python has no such date."""
    is_number = isinstance(value, Number) and not isinstance(value, np.timedelta64)
    if is_number and dtype.is_temporal():
        raise TypeError(f"{value!r} is a number, expected a value of {dtype}")


def convert_exactly(scalar: Any, dtype: Any) -> Any:
    is_number_array = isinstance(scalar, np.ndarray) and scalar.dtype.kind in "biuf"
    value = scalar.tolist() if is_number_array else scalar
    reject_number_as_time(value, dtype)
    # For some values the constructor ignores `dtype`.
    row = pl.Series([value], dtype=dtype, strict=False).cast(dtype)
    check_row(row, scalar)
    return row


def choose_first(first: Any, second: Any) -> Any:
    """Returns an expression with the value of `first`, in the type that when/then gives the two."""
    return pl.when(pl.lit(pl.Series([True]))).then(first).otherwise(second)


def promote_types(first: Any, second: Any) -> Any:
    if first == second:
        return first
    nulls = [pl.lit(pl.Series([None], dtype=dtype)) for dtype in (first, second)]
    return pl.select(choose_first(*nulls)).dtypes[0]


def promote_scalar(scalar: Any, dtype: Any) -> Any:
    """Returns a series of one element, in the type that when/then gives it and `dtype`."""
    if scalar is None or dtype.is_nested():
        return convert_exactly(scalar, dtype)
    if type(scalar) is int and 0 <= scalar < 2**7 and (dtype.is_integer() or dtype.is_float()):
        return pl.Series([scalar], dtype=dtype)  # Each of those types holds it.
    row = pl.select(
        choose_first(pl.lit(scalar), pl.lit(pl.Series([None], dtype=dtype)))
    ).to_series()
    if not isinstance(scalar, str) and not row.dtype.is_float() and row.dtype != pl.String:
        check_row(row, scalar)
    return row


def conform_series(series: Any, dtype: Any, name: str) -> Any:
    series = series if series.dtype == dtype else series.cast(dtype)
    return series if series.name == name else series.alias(name)


class PolarsHost(CapsuleHost):
    orders_nan = True

    def open_source(self, value: Any, name: str) -> ArrowSource:
        # Polars would export the objects' addresses, which would dangle in a result.
        reject_objects(list_types(value), name)
        return ArrowSource(value, name, is_in_memory=True)

    def build(self, originals: list[Any], chunks: Chunks, keeps_schema: bool) -> Any:
        if (
            isinstance(originals[0], pl.DataFrame)
            and originals[0].width
            and has_long_chunks(chunks)
        ):
            columns = (pl.Series(ArrowStream(column)) for column in chunks.split_columns())
            return pl.DataFrame(dict(zip(originals[0].columns, columns, strict=True)))
        if isinstance(originals[0], pl.DataFrame):
            return pl.DataFrame(ArrowStream(chunks))
        return pl.Series(originals[0].name, ArrowStream(chunks))

    def retain(self, value: Any, name: str) -> Any:
        return value

    def describe_type(self, value: Any) -> str:
        return str(value.dtype if isinstance(value, pl.Series) else value.schema)

    def is_table(self, value: Any) -> bool:
        return isinstance(value, pl.DataFrame)

    def convert_column(self, value: Any, name: str) -> Any:
        value = super().convert_column(value, name)
        return value if isinstance(value, pl.Series) else pl.Series(value)

    def import_series(self, series: Any, name: str, *, is_scalar: bool = False) -> Column:
        dtypes = list_types(series)
        reject_objects(dtypes, name)
        if not all(map(is_plain, dtypes)):
            return SeriesColumn(series, name, is_scalar=is_scalar)
        source = ArrowSource(series, name, is_in_memory=True)
        return ArrowColumn(source, partial(self.build, [series]), is_scalar=is_scalar)

    def split_frame(self, frame: Any, name: str) -> Column:
        return FrameColumn([self.import_series(series, name) for series in frame], name)

    def import_column(self, value: Any, name: str) -> Column:
        if isinstance(value, pl.Series):
            return self.import_series(value, name)
        if all(map(is_plain, list_types(value))) and max(value.n_chunks("all"), default=1) == 1:
            source = ArrowSource(value, name, is_in_memory=True)
            return ArrowColumn(source, partial(self.build, [value]))
        return self.split_frame(value, name)

    def import_fill(self, fill: Any, values: Any, column: Any) -> Any:
        fill = convert_scalar(self, fill, "fill")
        if isinstance(values, pl.DataFrame):
            raise TypeError(f"fill must be None for a data frame, not {type(fill).__name__}")
        with ErrorContext("combine", {"values": values, "fill": fill}):
            row = convert_exactly(fill, values.dtype)
        return self.import_series(row, "fill", is_scalar=True)

    def unify_frames(self, operands: Mapping[str, Any]) -> list[Column]:
        if not all(isinstance(v, pl.DataFrame) and v.width for v in operands.values()):
            return super().unify(operands)
        (model_name, model), *others = operands.items()
        for name, frame in others:
            if frame.schema != model.schema:
                raise TypeError(f"{name} has {frame.schema}, but {model_name} has {model.schema}")
        return [self.split_frame(frame, name) for name, frame in operands.items()]

    def unify(self, operands: Mapping[str, Any]) -> list[Column]:
        operands = open_streams(operands)
        if any(find_host(value).is_table(value) for value in operands.values()):
            return self.unify_frames(operands)
        model = next(value for value in operands.values() if isinstance(value, pl.Series))
        scalars = self.split_scalars(operands, model.dtype.is_nested())
        with ErrorContext("combine", operands):
            parts = {n: self.convert_column(v, n) for n, v in operands.items() if n not in scalars}
            dtype = reduce(promote_types, (series.dtype for series in parts.values()))
            for name, scalar in scalars.items():
                parts[name] = promote_scalar(scalar, dtype)
                dtype = parts[name].dtype
            parts = {name: conform_series(parts[name], dtype, model.name) for name in operands}
        return [self.import_series(s, name, is_scalar=name in scalars) for name, s in parts.items()]

    def narrow_integers(self, value: Any, name: str) -> Any:
        """NumPy has no integers of 128 bits."""
        if not isinstance(value, pl.Series) or value.dtype not in WIDE_INTEGERS:
            return value
        with ErrorContext("convert to 64 bits", {name: value}):
            return value.cast(pl.Int64 if value.dtype.is_signed_integer() else pl.UInt64)

    def import_array(self, value: Any, name: str, untyped_dtype: Any = None) -> NullableArray:
        return super().import_array(self.narrow_integers(value, name), name, untyped_dtype)

    def import_mask(self, value: Any, name: str) -> Mask:
        mask = super().import_mask(value, name)
        mask.original = value if value.dtype == pl.Boolean else None
        return mask

    def import_indices(self, value: Any, name: str) -> NullableArray:
        return super().import_indices(self.narrow_integers(value, name), name)

    def import_numbers(self, value: Any) -> NullableArray | None:
        is_series = isinstance(value, pl.Series)
        return super().import_numbers(value) if is_series and is_plain(value.dtype) else None

    def export_array(self, array: NullableArray, original: Any) -> Any:
        series = make_series(array).alias(original.name)
        return series.cast(original.dtype) if original.dtype in WIDE_INTEGERS else series

    def compare_in_host(self, compare: Callable[[Any, Any], Any], values: Any, other: Any) -> Mask:
        series = self.convert_column(values, "values")
        if is_column(other):
            other = self.convert_column(other, "the operand")
        else:
            other = convert_scalar(self, other, "the operand")
        result = pl.select(compare(pl.lit(series), pl.lit(other))).to_series()
        return self.import_mask(result, "the comparison")

    def match_in_host(self, values: Any, members: Any) -> Mask:
        series = self.convert_column(values, "values")
        if NUMPY.import_numbers(members):
            members = members.reshape(-1).tolist()
        if isinstance(members, list):
            members = [convert_scalar(self, member, "members") for member in members]
            members = convert_members(members, series.dtype)
        is_member = series.is_in(self.convert_column(members, "members").implode())
        return self.import_mask(is_member, "the result of is_in")

    def find_changes(self, values: Any) -> Mask:
        is_series = isinstance(values, pl.Series)
        if is_series and values.dtype in WIDE_INTEGERS and not values.has_nulls():
            return self.import_mask(values.ne_missing(values.shift()), "values")
        return super().find_changes(values)

    def scan(self, values: Any, op: str, dtype: DTypeLike | None, exclusive: bool) -> Any:
        is_wide = isinstance(values, pl.Series) and values.dtype in WIDE_INTEGERS
        if not is_wide:
            return super().scan(values, op, dtype, exclusive)
        if op not in SCANS or dtype is not None:
            raise TypeError(
                f"values of {values.dtype} take op {', '.join(map(repr, SCANS))} and no dtype,"
                f" not op={op!r} and dtype={dtype}"
            )
        if not exclusive:
            return getattr(values, SCANS[op])()
        identities = {"add": 0, "mul": 1, "min": values.dtype.max(), "max": values.dtype.min()}
        terms = pl.lit(values).fill_null(identities[op]).shift(fill_value=identities[op])
        results = pl.when(pl.lit(values).is_not_null()).then(getattr(terms, SCANS[op])())
        return pl.select(results).to_series()

    def skip_nans(
        self, numbers: NullableArray, results: NullableArray, op: str, dtype: Any, exclusive: bool
    ) -> NullableArray:
        skipped = super().skip_nans(numbers, results, op, dtype, exclusive)
        if skipped is not results and not exclusive and skipped.data.dtype.kind == "f":
            # Polars gives NaN until the first number.
            is_number = np.asarray(numbers.make_mask(make_link(~np.isnan(numbers.data))))
            skipped.data[: is_number.argmax() if is_number.any() else None] = np.nan
        return skipped


def convert_members(members: list[Any], dtype: Any) -> Any:
    """Gives `members` the column's type if it holds them all, since is_in does not promote."""
    if dtype.is_integer():
        members = [m for m in members if not isinstance(m, float) or m.is_integer()]
        members = [int(m) if isinstance(m, float) else m for m in members]
    for member in members:
        reject_number_as_time(member, dtype)
    try:
        # is_in does not round a member to the precision of the column.
        series = pl.Series(members, dtype=pl.Float64 if dtype.is_float() else dtype)
        if dtype.is_float() or series.to_list() == members:
            return series
    except (TypeError, ValueError, OverflowError, pl.exceptions.PolarsError):
        pass
    return pl.Series(members)


POLARS = PolarsHost()
