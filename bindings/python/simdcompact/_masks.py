"""Masks as the extension reads them: chains of links, which mean (test AND also) OR otherwise."""

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike

from . import _native
from ._numpy_rules import Array

Shape = tuple[int, ...]
Bitmap = tuple[Array, int, int]  # bytes, bit offset, length
Link = tuple[Any, int, Any, Any, Any]  # array or Bitmap, test, operand, also, otherwise
Chain = Callable[[Link, Link], Link]


def make_link(data: Array | Bitmap, test: int = _native.NE, operand: object = None) -> Link:
    return (data, test, operand, None, None)


def get_link_shape(link: Link) -> Shape:
    data = link[0]
    shape: Shape = (data[2],) if type(data) is tuple else data.shape
    return shape


def count_links(link: Link) -> int:
    also, otherwise = link[3:]
    return 1 + (count_links(also) if also else 0) + (count_links(otherwise) if otherwise else 0)


def chain_and(first: Link, second: Link) -> Link:
    data, test, operand, also, otherwise = first
    also = chain_and(also, second) if also else second
    return (data, test, operand, also, otherwise and chain_and(otherwise, second))


def chain_or(first: Link, second: Link) -> Link:
    return (*first[:4], chain_or(first[4], second) if first[4] else second)


def try_chain(chain: Chain, first: Link, second: Link) -> Link | None:
    """Returns None if the shapes differ, or the chain would be too long."""
    if get_link_shape(first) != get_link_shape(second):
        return None
    link = chain(first, second)
    return link if count_links(link) <= _native.MAX_LINKS else None


def combine_links(chain: Chain, first: Link, second: Link) -> Link:
    """Chains two links, or else their results."""
    if link := try_chain(chain, first, second):
        return link
    booleans = np.broadcast_arrays(_native.store_booleans(first), _native.store_booleans(second))
    return chain(make_link(booleans[0]), make_link(booleans[1]))


def negate_link(link: Link) -> Link:
    data, test, operand, also, otherwise = link
    result = make_link(data, test ^ _native.NOT, operand)
    if also:
        result = combine_links(chain_or, result, negate_link(also))
    return combine_links(chain_and, result, negate_link(otherwise)) if otherwise else result


def concatenate_links(links: Sequence[Link]) -> Link:
    """Evaluates links of one dimension, one after the other, into one bitmap."""
    lengths = [get_link_shape(link)[0] for link in links]
    bitmap, offset = np.zeros((sum(lengths) + 7) // 8, np.uint8), 0
    for link, length in zip(links, lengths, strict=True):
        _native.store_bits(link, bitmap, offset)
        offset += length
    return make_link((bitmap, 0, offset))


def store_link(link: Link) -> Link:
    """Evaluates a link into new memory."""
    if len(get_link_shape(link)) == 1:
        return concatenate_links([link])
    return make_link(_native.store_booleans(link))


def merge_labels(first: Any, second: Any, names: str) -> Any:
    """Returns the labels (see Host.get_labels) of two arguments, which must agree.

    pandas would align the rows by label, so pairing them by position would give another answer.
    """
    if first is not None and second is not None and not first.equals(second):
        raise ValueError(
            f"{names} must have the same index and columns: reindex one, or pass its .array"
        )
    return second if first is None else first


class Mask:
    """Which elements are selected, in three-valued logic: a null is neither true nor false."""

    __slots__ = ("_indices", "false_link", "labels", "link", "original")

    def __init__(self, link: Link, false_link: Link | None = None, labels: Any = None) -> None:
        self.link = link
        self.false_link = false_link  # None if no element is null
        self.labels = labels
        self.original: Any = None  # the host's own booleans, if it was imported from such
        self._indices: Array | None = None

    @property
    def shape(self) -> Shape:
        return get_link_shape(self.link)

    def __invert__(self) -> "Mask":
        if self.false_link is None:
            return Mask(negate_link(self.link), None, self.labels)
        return Mask(self.false_link, self.link, self.labels)

    def _combine(self, other: "Mask", chain: Chain, dual_chain: Chain) -> "Mask":
        labels = merge_labels(self.labels, other.labels, "the operands of a predicate")
        link = combine_links(chain, self.link, other.link)
        if self.false_link is None and other.false_link is None:
            return Mask(link, None, labels)
        return Mask(link, combine_links(dual_chain, (~self).link, (~other).link), labels)

    def __and__(self, other: "Mask") -> "Mask":
        return self._combine(other, chain_and, chain_or)

    def __or__(self, other: "Mask") -> "Mask":
        return self._combine(other, chain_or, chain_and)

    def __xor__(self, other: "Mask") -> "Mask":
        return self & ~other | ~self & other

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> Array:
        return np.asarray(_native.store_booleans(self.link), dtype)

    def store(self) -> "Mask":
        """Returns the current answer, in memory of its own."""
        false_link = self.false_link and store_link(self.false_link)
        return Mask(store_link(self.link), false_link, self.labels)

    def to_bitmap(self) -> "Mask":
        """Returns the selected rows as one bitmap, for a mask that several calls will read."""
        data, test, _, also, otherwise = self.link
        if type(data) is tuple and test == _native.NE and not (also or otherwise):
            return Mask(self.link) if self.false_link else self
        return Mask(store_link(self.link))

    def list_indices(self) -> Array:
        if self._indices is None:
            self._indices = _native.indices(self.link)
        return self._indices


class NullableArray(NamedTuple):
    """A NumPy array in which the elements that `validity` does not select are null."""

    data: Array
    validity: Link | None = None
    labels: Any = None

    def make_mask(self, link: Link) -> Mask:
        """Returns the result of a test of the elements, which is null where they are."""
        if self.validity is None:
            return Mask(link, None, self.labels)
        false_link = combine_links(chain_and, negate_link(link), self.validity)
        return Mask(combine_links(chain_and, link, self.validity), false_link, self.labels)

    def pair_with(self, other: "NullableArray") -> "NullableArray":
        """Returns these elements, null also where those of `other` are."""
        validity = self.validity or other.validity
        if self.validity and other.validity:
            validity = combine_links(chain_and, self.validity, other.validity)
        labels = merge_labels(self.labels, other.labels, "the operands of a comparison")
        return NullableArray(self.data, validity, labels)

    def has_nulls(self) -> bool:
        validity = self.validity
        return bool(validity and _native.count(validity) < math.prod(get_link_shape(validity)))

    def reject_nulls(self, name: str, reason: str = "a NumPy array cannot hold") -> Array:
        if self.validity and self.has_nulls():
            position = _native.store_booleans(self.validity).argmin()
            suffix = "" if self.data.ndim == 1 else ".flat"
            raise ValueError(f"{name}{suffix}[{position}] is null, which {reason}")
        return self.data
