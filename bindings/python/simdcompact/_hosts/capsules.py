"""Any producer of Arrow capsules, and what pyarrow and Polars have in common with it.

Such a producer has no rules that could be asked for. So operands must have one type, numbers follow
NumPy's rules, and an extension type is only moved.
"""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from .. import _native
from .._arrow import (
    ArrowArray,
    ArrowColumn,
    ArrowSource,
    ArrowStream,
    convert_to_chunks,
    wrap_chunks,
)
from .._columns import Column
from .._masks import Mask, NullableArray, make_link
from .._native import Chunks
from .._numpy_rules import Array
from .base import ErrorContext, Host, find_host, scan_valid
from .numpy import NUMPY, reject_subclass
from .scalars import check_same_value, convert_scalar, is_column

EXTREME_IDENTITIES = {"min": np.inf, "max": -np.inf}


def check_same_type(sources: Mapping[str, ArrowSource], model_name: str) -> None:
    expected = sources[model_name].type
    for name, source in sources.items():
        if source.type != expected:
            raise TypeError(
                f"{name} has the Arrow type {source.type}, but {model_name} has {expected}"
            )


def open_streams(operands: Mapping[str, Any]) -> dict[str, Any]:
    """Replaces the objects of other producers by sources, since each may be exported only once."""
    return {
        name: CAPSULES.open_source(value, name) if find_host(value) is CAPSULES else value
        for name, value in operands.items()
    }


class CapsuleHost(Host):
    is_arrow = True

    def open_source(self, value: Any, name: str) -> ArrowSource:
        return value if isinstance(value, ArrowSource) else ArrowSource(value, name)

    def build(self, originals: list[Any], chunks: Chunks, keeps_schema: bool) -> Any:
        """Returns a result like the first of `originals`, the objects that its rows came from."""
        is_array = hasattr(originals[0], "__arrow_c_array__") and chunks.count_chunks() == 1
        return ArrowArray(chunks) if is_array else ArrowStream(chunks)

    def retain(self, value: Any, name: str) -> Any:
        return self.open_source(value, name)  # A stream can be read only once.

    def is_table(self, value: Any) -> bool:
        return self.open_source(value, "").type.format == "+s"

    def describe_type(self, value: Any) -> str:
        return str(self.open_source(value, "").type)

    def import_column(self, value: Any, name: str) -> Column:
        return ArrowColumn(self.open_source(value, name), partial(self.build, [value]))

    def import_fill(self, fill: Any, values: Any, column: Any) -> Any:
        return self.import_scalar(fill, "fill", values, column.source)

    def import_scalar(self, scalar: Any, name: str, model: Any, source: ArrowSource) -> Column:
        """Returns one row of the type of `model`, which `source` reads."""
        scalar = convert_scalar(self, scalar, name)
        if scalar is None:
            null_index = make_link(np.zeros(1, bool))
            row = source.schema.take(np.zeros(1, np.intp), "raise", null_index)
        elif (dtype := source.get_dtype()) is not None:
            with ErrorContext("combine", {source.name: source, name: scalar}):
                data = np.array([scalar], dtype)
                check_same_value(data[0], scalar)
            row = convert_to_chunks(NullableArray(data), name)
        else:
            raise TypeError(
                f"{name} is a scalar, so {source.name} must be a pyarrow array, a Polars series"
                f" or Arrow numbers, not {type(model).__name__} of {source.type}"
            )
        return ArrowColumn(wrap_chunks(row, name), partial(self.build, [model]), is_scalar=True)

    def unify(self, operands: Mapping[str, Any]) -> list[Column]:
        sources = {}
        for name, value in operands.items():
            host = find_host(value)
            if isinstance(host, CapsuleHost) and not host.is_own_scalar(value):
                sources[name] = host.open_source(value, name)
            elif is_column(value):
                array = host.import_array(value, name)
                sources[name] = wrap_chunks(convert_to_chunks(array, name), name)
        model_name = next(name for name in sources if find_host(operands[name]) is self)
        model = sources[model_name]
        check_same_type(sources, model_name)
        build = partial(self.build, [operands[model_name], *operands.values()])
        return [
            ArrowColumn(sources[name], build)
            if name in sources
            else self.import_scalar(value, name, operands[model_name], model)
            for name, value in operands.items()
        ]

    def convert_column(self, value: Any, name: str) -> Any:
        """Returns another host's column as an object that the constructors of this one take."""
        host = find_host(value)
        if host.is_table(value):
            raise TypeError(f"{name} is a table, expected one of its columns")
        if host is not self and isinstance(host, CapsuleHost):
            return ArrowStream(host.open_source(value, name).chunks)
        if isinstance(value, np.ndarray):
            value = NUMPY.convert(value, name)
            return value.astype(value.dtype.newbyteorder("="), copy=False)
        return value

    def split_scalars(self, operands: Mapping[str, Any], is_nested: bool) -> dict[str, Any]:
        """Returns the operands that are scalars. Beside a nested column, a list is one."""
        no_rows = {
            name: wrap_chunks(value.schema, name)
            for name, value in operands.items()
            if isinstance(value, ArrowSource) and value.is_unread
        }
        if no_rows:  # Reject the types while the streams are still unread.
            self.unify({**operands, **no_rows})
        for name, value in operands.items():
            reject_subclass(value, name)
        return {
            name: convert_scalar(self, value, name)
            for name, value in operands.items()
            if not is_column(value) or is_nested and isinstance(value, list | tuple)
        }

    def import_array(self, value: Any, name: str, untyped_dtype: Any = None) -> NullableArray:
        return self.open_source(value, name).read_array(untyped_dtype)

    def import_numbers(self, value: Any) -> NullableArray | None:
        source = self.open_source(value, "values")
        return None if source.get_dtype() is None else source.read_array(None)

    def import_mask(self, value: Any, name: str) -> Mask:
        source = self.open_source(value, name)
        if (dtype := source.get_dtype()) is not None:
            if dtype.kind == "b":
                return source.read_mask()
            if source.is_unread:
                _native.check_boolean(np.zeros(1, dtype), name)
        return Host.import_mask(CAPSULES, source, name)

    def import_indices(self, value: Any, name: str) -> NullableArray:
        source = self.open_source(value, name)
        if source.is_unread and (dtype := source.get_dtype()) is not None:
            _native.convert_indices(np.zeros(1, dtype), name)
        return Host.import_indices(CAPSULES, source, name)

    def export_array(self, array: NullableArray, original: Any) -> Any:
        return self.build([original], convert_to_chunks(array, "the result"), False)

    def compare_in_host(self, compare: Callable[[Any, Any], Any], values: Any, other: Any) -> Mask:
        numbers = find_host(values).import_array(values, "values")
        if other is None:
            nulls = make_link(np.zeros(numbers.data.shape, bool))
            return Mask(nulls, nulls)
        if is_column(other):
            others = find_host(other).import_array(other, "the operand", numbers.data.dtype)
            numbers, other = numbers.pair_with(others), others.data
        return numbers.make_mask(NUMPY.compare_in_host(compare, numbers.data, other).link)

    def match_in_host(self, values: Any, members: Any) -> Mask:
        numbers = self.import_array(values, "values")
        return numbers.make_mask(NUMPY.match_in_host(numbers.data, members).link)

    def scan(self, values: Any, op: str, dtype: DTypeLike | None, exclusive: bool) -> Any:
        source = self.open_source(values, "values")
        if source.is_unread:  # Reject `op` and `dtype` while the stream is still unread.
            no_values = NullableArray(np.empty(0, source.get_dtype()))
            convert_to_chunks(scan_valid(no_values, op, dtype, exclusive), "the result")
        numbers = source.read_array(None)
        with np.errstate(all="ignore"):  # It is NumPy's setting, not Arrow's.
            results = scan_valid(numbers, op, dtype, exclusive)
            if op in EXTREME_IDENTITIES and numbers.data.dtype.kind == "f":
                results = self.skip_nans(numbers, results, op, dtype, exclusive)
        return self.export_array(results, values)

    def skip_nans(
        self, numbers: NullableArray, results: NullableArray, op: str, dtype: Any, exclusive: bool
    ) -> NullableArray:
        """Repeats a running extreme that met a NaN, which Arrow's cumulative_max skips."""
        if results.validity is None and not np.isnan(results.data[-1:]).any():
            return results
        is_nan = np.isnan(numbers.data)
        if not is_nan.any():
            return results
        data = _native.select(is_nan, EXTREME_IDENTITIES[op], numbers.data, None)
        return scan_valid(numbers._replace(data=data), op, dtype, exclusive)

    def may_share_memory(self, value: Any, array: Array) -> bool:
        source = self.open_source(value, "values")
        dtype = source.get_dtype()
        # Of the others, timestamps can be a view of NumPy's memory.
        return dtype is None or NUMPY.may_share_memory((*source.chunks.view_buffers(dtype),), array)


CAPSULES = CapsuleHost()
