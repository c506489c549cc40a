"""pyarrow's arrays, chunked arrays, record batches, tables, readers and scalars."""

import operator
from collections.abc import Callable, Mapping
from functools import partial, reduce
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from .. import _native
from .._arrow import (
    ArrowArray,
    ArrowColumn,
    ArrowSource,
    ArrowStream,
    convert_to_chunks,
    has_long_chunks,
)
from .._columns import Column
from .._masks import Mask, NullableArray
from .._native import Chunks
from .base import ErrorContext, find_host
from .capsules import CapsuleHost, check_same_type, open_streams
from .pyarrow_dictionaries import attach_dictionary, detach_dictionaries, has_large_dictionary
from .scalars import check_same_value, convert_scalar, is_column, is_same_value

TABULAR_CLASSES = (pa.RecordBatch, pa.Table, pa.RecordBatchReader)

COMPARISONS = {
    operator.lt: pc.less,
    operator.le: pc.less_equal,
    operator.gt: pc.greater,
    operator.ge: pc.greater_equal,
    operator.eq: pc.equal,
    operator.ne: pc.not_equal,
}


def restore_field(received: Any, original: Any) -> Any:
    restored = original.with_type(restore_type(received.type, original.type))
    return restored.with_nullable(received.nullable)


def restore_type(received: Any, original: Any) -> Any:
    """Returns `original`, with the fields that are nullable in `received` made nullable."""
    if received == original or isinstance(original, pa.BaseExtensionType):
        return original
    if pa.types.is_dictionary(original):
        value_type = restore_type(received.value_type, original.value_type)
        return pa.dictionary(original.index_type, value_type, original.ordered)
    if pa.types.is_struct(original):
        return pa.struct(map(restore_field, received, original))
    if pa.types.is_map(original):
        key = restore_field(received.key_field, original.key_field)
        item = restore_field(received.item_field, original.item_field)
        return pa.map_(key, item, original.keys_sorted)
    item = restore_field(received.value_field, original.value_field)
    if pa.types.is_large_list(original):
        return pa.large_list(item)
    return pa.list_(item, getattr(original, "list_size", -1))


def import_chunks(cls: Any, chunks: Chunks, data_type: Any) -> list[Any]:
    """Imports with a type or schema object. A capsule would lose an unregistered extension type."""
    capsules = chunks.export_arrays()
    return [cls._import_from_c(_native.get_array_address(array), data_type) for array in capsules]


def build_array(originals: list[Any], chunks: Chunks, data_type: Any) -> Any:
    chunks, dictionaries = detach_dictionaries(chunks, originals)
    arrays = import_chunks(pa.Array, chunks, data_type)
    if dictionaries:
        arrays = list(map(attach_dictionary, arrays, dictionaries))
    return arrays[0] if isinstance(originals[0], pa.Array) else pa.chunked_array(arrays, data_type)


def should_import_columns(original: Any, chunks: Chunks) -> bool:
    if isinstance(original, pa.RecordBatchReader) or not original.num_columns:
        return False
    columns = map(original.column, chunks.list_dictionary_columns())
    return has_long_chunks(chunks) or any(map(has_large_dictionary, columns))


def build_table(originals: list[Any], chunks: Chunks, schema: Any) -> Any:
    original = originals[0]
    if should_import_columns(original, chunks):
        tables = [table for table in originals if isinstance(table, pa.Table | pa.RecordBatch)]
        columns = [
            build_array([table.column(i) for table in tables], column, data_type)
            for i, (column, data_type) in enumerate(
                zip(chunks.split_columns(), schema.types, strict=True)
            )
        ]
        return type(original).from_arrays(columns, schema=schema)
    batches = import_chunks(pa.RecordBatch, chunks, schema)
    if isinstance(original, pa.RecordBatch):
        return batches[0]
    table = pa.Table.from_batches(batches, schema)
    return table if isinstance(original, pa.Table) else table.to_reader()


def convert_exactly(scalar: Any, data_type: Any) -> Any:
    """Returns an array of one element, since pa.scalar(2.75, pa.int64()) would be 2."""
    if isinstance(scalar, pa.Scalar):
        if scalar.type == data_type:
            return pa.array([scalar], scalar.type)  # == can ignore an extension's parameters.
        if isinstance(scalar, pa.ExtensionScalar):
            raise TypeError(f"a scalar of {scalar.type} cannot be converted to {data_type}")
        if pa.types.is_time(scalar.type) and pa.types.is_time(data_type):
            return pa.repeat(scalar, 1).cast(data_type)  # Python's times have no nanoseconds.
        scalar = scalar.as_py()
    elif isinstance(scalar, np.ndarray):
        scalar = scalar.tolist()
    elif isinstance(scalar, np.datetime64 | np.timedelta64) and type(scalar.item()) is not int:
        scalar = scalar.item()  # pyarrow takes a NumPy time only in the column's own unit.
    row = pa.array([scalar], data_type)
    if not is_same_value(row[0].as_py(), scalar):
        check_same_value(getattr(row, "storage", row)[0].as_py(), scalar)
    return row


def promote_types(first: Any, second: Any) -> Any:
    if first == second or pa.types.is_null(second):
        return first
    if pa.types.is_null(first):
        return second
    # It compares nested types and time zones only if the mask takes from both sides.
    return pc.if_else([True, False], pa.nulls(2, first), pa.nulls(2, second)).type


def cast_to_common_type(arrays: Mapping[str, Any]) -> dict[str, Any]:
    """Casts as pc.if_else does, which fails if a value would change."""
    common = reduce(promote_types, (array.type for array in arrays.values()))

    def cast(array: Any) -> Any:
        if array.type == common:
            return array
        if not pa.types.is_null(array.type):
            return array.cast(common)
        nulls = pa.nulls(len(array), common)
        return nulls if isinstance(array, pa.Array) else pa.chunked_array([nulls])

    return {name: cast(array) for name, array in arrays.items()}


class PyarrowHost(CapsuleHost):
    def open_source(self, value: Any, name: str) -> ArrowSource:
        if isinstance(value, pa.Scalar):
            raise TypeError(f"{name} must have rows, not be a scalar of {value.type}")
        return ArrowSource(value, name, is_in_memory=not isinstance(value, pa.RecordBatchReader))

    def build(self, originals: list[Any], chunks: Chunks, keeps_schema: bool) -> Any:
        if not isinstance(originals[0], TABULAR_CLASSES):
            data_type = originals[0].type
            if not keeps_schema and data_type.num_fields:
                data_type = restore_type(pa.field(ArrowStream(chunks)).type, data_type)
            return build_array(originals, chunks, data_type)
        schema = originals[0].schema
        if not keeps_schema and (received := pa.schema(ArrowStream(chunks))) != schema:
            schema = pa.schema(map(restore_field, received, schema), schema.metadata)
        return build_table(originals, chunks, schema)

    def export_array(self, array: NullableArray, original: Any) -> Any:
        result = pa.array(ArrowArray(convert_to_chunks(array, "the result")))
        return result if isinstance(original, pa.Array) else pa.chunked_array([result])

    def retain(self, value: Any, name: str) -> Any:
        return value

    def describe_type(self, value: Any) -> str:
        if isinstance(value, TABULAR_CLASSES):
            return f"{type(value).__name__} of {pa.struct(value.schema)}"
        return str(value.type)

    def is_table(self, value: Any) -> bool:
        return isinstance(value, TABULAR_CLASSES)

    def convert_column(self, value: Any, name: str) -> Any:
        value = super().convert_column(value, name)
        if isinstance(value, pa.Array | pa.ChunkedArray):
            return value
        return pa.chunked_array(value) if isinstance(value, ArrowStream) else pa.array(value)

    def is_own_scalar(self, value: object) -> bool:
        return isinstance(value, pa.Scalar)

    def export_scalar(self, value: Any, name: str) -> Any:
        data_type = value.type
        has_dtype = pa.types.is_primitive(data_type) and not getattr(data_type, "tz", None)
        if value.is_valid and has_dtype and not pa.types.is_interval(data_type):
            return pa.repeat(value, 1).to_numpy(zero_copy_only=False)[0]
        return value.as_py()

    def import_numbers(self, value: Any) -> NullableArray | None:
        return None if isinstance(value, pa.Scalar) else super().import_numbers(value)

    def may_share_memory(self, value: Any, array: Any) -> bool:
        return not isinstance(value, pa.Scalar) and super().may_share_memory(value, array)

    def import_fill(self, fill: Any, values: Any, column: Any) -> Any:
        if isinstance(values, TABULAR_CLASSES):
            return super().import_fill(fill, values, column)
        fill = convert_scalar(self, fill, "fill")
        with ErrorContext("combine", {"values": values, "fill": fill}):
            row = convert_exactly(fill, values.type)
        source = self.open_source(row, "fill")
        check_same_type({"values": column.source, "fill": source}, "values")
        return ArrowColumn(source, column.build, is_scalar=True)

    def unify(self, operands: Mapping[str, Any]) -> list[Column]:
        operands = open_streams(operands)
        if any(find_host(value).is_table(value) for value in operands.values()):
            return super().unify(operands)
        model_name = next(n for n, v in operands.items() if find_host(v) is self and is_column(v))
        model_type = operands[model_name].type
        is_nested = model_type.num_fields or isinstance(model_type, pa.BaseExtensionType)
        scalars = self.split_scalars(operands, is_nested)
        with ErrorContext("combine", operands):
            arrays = {n: self.convert_column(v, n) for n, v in operands.items() if n not in scalars}
            arrays = cast_to_common_type(arrays)
            try:
                rows = {name: pa.array([scalar]) for name, scalar in scalars.items()}
                arrays = cast_to_common_type(arrays | rows) if rows else arrays
            except (pa.ArrowException, OverflowError):
                # pc.if_else has no answer, but the column's own type may hold the scalar.
                data_type = arrays[model_name].type
                arrays |= {name: convert_exactly(v, data_type) for name, v in scalars.items()}
        sources = {name: self.open_source(arrays[name], name) for name in operands}
        check_same_type(sources, model_name)  # pyarrow's == can ignore an extension's parameters.
        build = partial(self.build, [arrays[model_name], *arrays.values()])
        return [ArrowColumn(s, build, is_scalar=name in scalars) for name, s in sources.items()]

    def convert_operand(self, value: Any, name: str) -> Any:
        if not is_column(value):
            return pa.scalar(convert_scalar(self, value, name))
        column = self.convert_column(value, name)
        # pyarrow has no kernels for half floats, and the cast is exact.
        return column.cast(pa.float32()) if pa.types.is_float16(column.type) else column

    def compare_in_host(self, compare: Callable[[Any, Any], Any], values: Any, other: Any) -> Mask:
        first = self.convert_operand(values, "values")
        second = other if self.is_own_scalar(other) else self.convert_operand(other, "the operand")
        return self.import_mask(COMPARISONS[compare](first, second), "the comparison")

    def match_in_host(self, values: Any, members: Any) -> Mask:
        values = self.convert_operand(values, "values")
        members = self.convert_operand(members, "members")
        if pa.types.is_null(members.type):
            members = pa.nulls(len(members), values.type)
        is_member = pc.is_in(values, members)
        if values.null_count and not members.null_count:
            is_member = pc.if_else(pc.is_valid(values), is_member, None)
        return self.import_mask(is_member, "the result of is_in")


PYARROW = PyarrowHost()
