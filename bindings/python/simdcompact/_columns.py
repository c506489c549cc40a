"""Columns: sequences of rows, whose methods return an object of the host that they came from.

Every operation is written here in terms of filter, take and concatenate. A subclass overrides one
only where it has a kernel for it.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from . import _native
from ._masks import Mask, NullableArray, Shape
from ._numpy_rules import Array


def check_one_dimension(shape: Shape, name: str, error_type: type[Exception]) -> None:
    if len(shape) != 1:
        raise error_type(f"{name} has shape {shape}, expected one dimension to select rows")


class Column(ABC):
    name: str  # of the argument
    is_scalar = False  # It is one row, which stands for all.
    is_unread = False  # Measuring it consumes a stream, so make every other check first.

    @abstractmethod
    def __len__(self) -> int: ...

    @abstractmethod
    def filter_rows(self, mask: Mask) -> Any:
        """`mask` has an element for each row."""

    @abstractmethod
    def take_rows(self, indices: NullableArray, mode: str) -> Any:
        """`indices` has one dimension."""

    def concatenate(self, others: Sequence[Any]) -> "Column":
        """`others` come from the same call of Host.unify."""
        raise NotImplementedError

    def check_mask(self, mask: Mask) -> None:
        check_one_dimension(mask.shape, "mask", IndexError)
        _native.check_mask_length(mask.link, len(self), self.name)

    def compact(self, mask: Mask) -> Any:
        self.check_mask(mask)
        return self.filter_rows(mask)

    def partition(self, mask: Mask) -> tuple[Any, Any]:
        self.check_mask(mask)
        bitmap = mask.to_bitmap()
        return self.filter_rows(bitmap), self.filter_rows((~bitmap).to_bitmap())

    def gather(self, indices: NullableArray, mode: str) -> Any:
        check_one_dimension(indices.data.shape, "indices", ValueError)
        return self.take_rows(indices, mode)

    def permute(self, indices: Array) -> Any:
        return self.take_rows(NullableArray(indices), "raise")

    def rank_selected(self, mask: Mask, fill_index: int | None = None) -> Array:
        """Returns the row that expand puts at each position, by default one past the last."""
        check_one_dimension(mask.shape, "mask", IndexError)
        fill_index = len(self) if fill_index is None else fill_index
        return _native.expand(np.arange(len(self)), mask.link, fill_index, None)

    def expand(self, mask: Mask, fill: Any) -> Any:
        """`fill` is None, or what Host.import_fill returned."""
        ranks = self.rank_selected(mask)
        if fill is None:
            return self.take_rows(NullableArray(ranks, mask.link), "raise")
        return self.concatenate([fill]).permute(ranks)

    def select(self, mask: Mask, other: Any) -> Any:
        check_operand_lengths(mask, [self, other])
        true_rows = 0 if self.is_scalar else np.arange(len(self))
        false_rows = len(self) + (0 if other.is_scalar else np.arange(len(other)))
        indices = _native.select(mask.link, true_rows, false_rows, None)
        return self.concatenate([other]).permute(indices)

    def reverse(self) -> Any:
        return self.permute(np.arange(len(self) - 1, -1, -1))

    def rotate(self, shift: int) -> Any:
        return self.permute(_native.rotate(np.arange(len(self)), shift))

    def deinterleave(self, ways: int) -> tuple[Any, ...]:
        return tuple(self.permute(np.arange(j, len(self), ways)) for j in range(ways))

    def interleave(self, others: Sequence[Any]) -> Any:
        rows, start = {}, 0
        for column in (self, *others):
            rows[column.name] = np.arange(start, start := start + len(column))
        indices = _native.interleave(rows)
        return self.concatenate(others).permute(indices)


def check_operand_lengths(mask: Mask, operands: Sequence[Column]) -> None:
    for column in sorted(operands, key=lambda column: column.is_unread):
        if not column.is_scalar:
            column.check_mask(mask)


class ArrayColumn(Column):
    """A NumPy array, or a Python number as an operand of select. The extension checks its shape."""

    def __init__(self, array: Any, name: str, build: Callable[[Array], Any] = np.asarray) -> None:
        self.array, self.name, self.build = array, name, build

    def __len__(self) -> int:
        return len(self.array)

    def filter_rows(self, mask: Mask) -> Any:
        return self.build(_native.compact(self.array, mask.link, None))

    def take_rows(self, indices: NullableArray, mode: str) -> Any:
        return self.build(_native.gather(self.array, indices.reject_nulls("indices"), mode, None))

    compact = filter_rows
    gather = take_rows

    def partition(self, mask: Mask) -> tuple[Any, Any]:
        kept, rest = _native.partition(self.array, mask.link)
        return self.build(kept), self.build(rest)

    def expand(self, mask: Mask, fill: Any) -> Any:
        return self.build(_native.expand(self.array, mask.link, fill, None))

    def select(self, mask: Mask, other: "ArrayColumn") -> Any:
        return self.build(_native.select(mask.link, self.array, other.array, None))

    def reverse(self) -> Any:
        return self.build(_native.reverse(self.array))

    def rotate(self, shift: int) -> Any:
        return self.build(_native.rotate(self.array, shift))

    def deinterleave(self, ways: int) -> tuple[Any, ...]:
        return tuple(map(self.build, _native.deinterleave(self.array, ways)))

    def interleave(self, others: Sequence["ArrayColumn"]) -> Any:
        arrays = {column.name: column.array for column in (self, *others)}
        return self.build(_native.interleave(arrays))


class CompositeColumn(Column):
    """Columns of one length whose rows move together, such as those of a data frame."""

    @abstractmethod
    def map_members(self, operation: Callable[[Column], Any]) -> Any:
        """Builds the host's object from the result of `operation` on each member."""

    def filter_rows(self, mask: Mask) -> Any:
        bitmap = mask.to_bitmap()
        return self.map_members(lambda member: member.filter_rows(bitmap))

    def take_rows(self, indices: NullableArray, mode: str) -> Any:
        return self.map_members(lambda member: member.take_rows(indices, mode))
