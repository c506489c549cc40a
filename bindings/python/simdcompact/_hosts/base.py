"""What an adapter provides, and which one an object belongs to."""

import functools
import importlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from .. import _native
from .._columns import Column
from .._comparisons import (
    OPERATORS,
    compare_pairwise,
    compare_with_number,
    convert_exactly,
    find_changes,
    match_integers,
)
from .._masks import Mask, NullableArray, make_link
from .._numpy_rules import Array

# The classes of each library that has an adapter, whose module has the same name.
HOST_CLASSES = {
    "pyarrow": {"Array", "ChunkedArray", "RecordBatch", "Table", "RecordBatchReader", "Scalar"},
    "polars": {"Series", "DataFrame"},
    "pandas": {"Series", "DataFrame", "Index", "ExtensionArray"}
    | {"NAType", "NaTType", "Timestamp", "Timedelta"},
    "simdcompact": {"ArrowSource"},
}

# The operands' types are not the cause of these.
UNRELATED_ERRORS = (MemoryError, FloatingPointError, OSError, Warning)


@functools.lru_cache(256)
def find_type_host(value_type: type) -> "Host":
    """An adapter imports its library, so it is loaded only when an object needs it."""
    is_arrow = any(hasattr(value_type, f"__arrow_c_{kind}__") for kind in ("array", "stream"))
    module = "capsules" if is_arrow and not issubclass(value_type, np.ndarray) else "numpy"
    for base in value_type.__mro__:
        library = base.__module__.partition(".")[0]
        if base.__name__ in HOST_CLASSES.get(library, ()):
            module = "capsules" if library == "simdcompact" else library
            break
    host: Host = getattr(importlib.import_module(f".{module}", __package__), module.upper())
    return host


def find_host(value: object) -> "Host":
    return find_type_host(type(value))  # type: ignore[arg-type]


def choose_host(operands: Iterable[object]) -> "Host":
    """Returns the host of the first operand that is neither NumPy's nor a scalar, or else NumPy."""
    default = find_type_host(np.ndarray)
    for operand in operands:
        host = find_host(operand)
        if host is not default and not host.is_own_scalar(operand):
            return host
    return default


class ErrorContext:
    """Adds the arguments' names and types to a host's exception, and gives it a built-in class."""

    def __init__(self, action: str, operands: Mapping[str, object]) -> None:
        self.action, self.operands = action, operands

    def __enter__(self) -> None:
        pass

    def __exit__(self, error_type: object, error: BaseException | None, traceback: object) -> None:
        if not isinstance(error, Exception) or isinstance(error, UNRELATED_ERRORS):
            return
        types = [f"{n} ({find_host(v).describe_type(v)})" for n, v in self.operands.items()]
        cause = str(error).partition("\n")[0]
        message = f"cannot {self.action} {' and '.join(types)}: {cause}"
        classes = (cls for cls in (OverflowError, ValueError) if isinstance(error, cls))
        raise next(classes, TypeError)(message) from error


def scan_valid(
    numbers: NullableArray, op: str, dtype: DTypeLike | None, exclusive: bool
) -> NullableArray:
    """Skips the nulls, which stay null."""
    if numbers.validity is None or not numbers.has_nulls():
        return NullableArray(_native.scan(numbers.data, op, dtype, exclusive, None))
    terms = _native.compact(numbers.data, numbers.validity, None)
    results = _native.scan(terms, op, dtype, exclusive, None)
    return NullableArray(_native.expand(results, numbers.validity, None, None), numbers.validity)


class Host(ABC):
    """Converts a library's objects to columns and back, and applies that library's rules.

    `name` is always that of the argument, for error messages.
    """

    is_arrow = False  # Its data is immutable, so a call on it takes no `out`.
    orders_nan = False  # NaN equals itself, and is greater than every number.

    @abstractmethod
    def describe_type(self, value: Any) -> str:
        """Returns the type of the values, as the host spells it."""

    @abstractmethod
    def import_column(self, value: Any, name: str) -> Column: ...

    @abstractmethod
    def import_fill(self, fill: Any, values: Any, column: Any) -> Any:
        """Converts `fill` for the expand method of `column`, which came from `values`."""

    @abstractmethod
    def unify(self, operands: Mapping[str, Any]) -> list[Column]:
        """Imports operands of any host, and scalars, as columns that can be combined."""

    @abstractmethod
    def import_array(self, value: Any, name: str, untyped_dtype: Any = None) -> NullableArray:
        """Returns the exact values. Data that has no type but null gets `untyped_dtype`."""

    @abstractmethod
    def import_numbers(self, value: Any) -> NullableArray | None:
        """The same for plain numbers or booleans. Returns None for any other type."""

    @abstractmethod
    def export_array(self, array: NullableArray, original: Any) -> Any:
        """Returns an object like `original`, which has as many rows."""

    @abstractmethod
    def compare_in_host(self, compare: Callable[[Any, Any], Any], values: Any, other: Any) -> Mask:
        """Applies a function of the module `operator`."""

    @abstractmethod
    def match_in_host(self, values: Any, members: Any) -> Mask: ...

    @abstractmethod
    def scan(self, values: Any, op: str, dtype: DTypeLike | None, exclusive: bool) -> Any: ...

    @abstractmethod
    def may_share_memory(self, value: Any, array: Array) -> bool: ...

    def get_labels(self, value: Any) -> Any:
        """Returns what the host aligns elements by, which has a method `equals`, or None."""
        return None

    def retain(self, value: Any, name: str) -> Any:
        """Returns what a predicate keeps of an operand, which it reads each time it is used."""
        return value

    def is_table(self, value: Any) -> bool:
        """Whether `value` has several columns."""
        return False

    def is_own_scalar(self, value: object) -> bool:
        """Whether `value` is a scalar that other hosts do not understand."""
        return False

    def export_scalar(self, value: Any, name: str) -> Any:
        """Returns such a scalar as one of NumPy or Python, or None for a null."""
        raise NotImplementedError

    def adopt_scalar(self, value: Any, name: str) -> Any:
        """Converts another host's scalar, and returns any other value unchanged."""
        host = find_host(value)
        if host is self or not host.is_own_scalar(value):
            return value
        # pyarrow returns a timestamp of pandas.
        return Host.adopt_scalar(self, host.export_scalar(value, name), name)

    def import_mask(self, value: Any, name: str) -> Mask:
        booleans = self.import_array(value, name, bool)
        _native.check_boolean(booleans.data, name)
        return booleans.make_mask(make_link(booleans.data.astype(bool, copy=False)))

    def import_indices(self, value: Any, name: str) -> NullableArray:
        data, validity, labels = self.import_array(value, name, np.intp)
        return NullableArray(_native.convert_indices(data, name), validity, labels)

    def compare_in_library(self, test: int, values: Any, other: Any) -> Mask | None:
        """Returns None unless the operands need no conversion, on which hosts would disagree."""
        numbers = find_host(values).import_numbers(values)
        if numbers is None:
            return None
        if link := compare_with_number(numbers.data, test, other, self.orders_nan):
            return numbers.make_mask(link)
        others = find_host(other).import_numbers(other)
        link = others and compare_pairwise(numbers.data, test, others.data, self.orders_nan)
        return numbers.pair_with(others).make_mask(link) if others and link else None

    def compare(self, test: int, values: Any, other: Any) -> Mask:
        other = self.adopt_scalar(other, "the operand")
        if mask := self.compare_in_library(test, values, other):
            return mask
        with ErrorContext("compare", {"values": values, "the operand": other}):
            return self.compare_in_host(OPERATORS[test], values, other)

    def compare_range(self, values: Any, low: Any, high: Any) -> Mask:
        numbers = find_host(values).import_numbers(values)
        if numbers is not None:
            limits = [convert_exactly(numbers.data, limit) for limit in (low, high)]
            if limits[0] is not None and limits[1] is not None:
                return numbers.make_mask(make_link(numbers.data, _native.BETWEEN, np.array(limits)))
        return self.compare(_native.GE, values, low) & self.compare(_native.LE, values, high)

    def match(self, values: Any, members: Any) -> Mask:
        numbers = self.import_numbers(values)
        if numbers is not None and (link := match_integers(numbers.data, members)):
            return numbers.make_mask(link)
        with ErrorContext("match", {"values": values, "members": members}):
            return self.match_in_host(values, members)

    def find_changes(self, values: Any) -> Mask:
        array = self.import_array(values, "values")
        data = array.reject_nulls("values", "is neither changed nor unchanged")
        _native.check_array(data, "values")
        return Mask(find_changes(data), None, array.labels)
