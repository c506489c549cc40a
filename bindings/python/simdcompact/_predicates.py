"""Conditions that are evaluated inside the call that takes them.

A predicate is a view: it holds its operands, and becomes a Mask each time it is used.
"""

import operator
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any, NoReturn

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _native
from ._comparisons import compare_pairwise, link_changes
from ._hosts import NUMPY, choose_host, find_host
from ._masks import Chain, Link, Mask, chain_and, chain_or, negate_link, try_chain

PLAIN_OPERAND_TYPES = frozenset((np.ndarray, int, float, list))


class Predicate:
    """A mask that is evaluated in the call that takes it. Combine them with &, |, ^ and ~."""

    __slots__ = ("_depth", "_function", "_leaves", "_link", "_operands")
    # These make `array & predicate` and `series & predicate` come here.
    __array_ufunc__ = None
    __pandas_priority__ = 5000

    def __init__(
        self,
        function: Callable[..., Mask],
        operands: tuple[Any, ...],
        depth: int = 0,
        link: Link | None = None,
    ) -> None:
        self._function = function  # It gets the operands, with a Mask for each Predicate.
        self._operands = operands
        self._depth = depth  # of the predicates among the operands, plus 1
        # A link that reads the operands in place is built only once. It is obsolete as soon as one
        # of the predicates in `_leaves` has stored its answer.
        self._link = link
        self._leaves: tuple[Predicate, ...] = ()

    def _combine(
        self, function: Callable[[Mask, Mask], Mask], other: object, chain: Chain | None = None
    ) -> "Predicate":
        if type(other) is not Predicate:
            other = make_predicate(other, "the operand of a predicate")
        # With the deeper operand first, evaluation holds few intermediate masks.
        operands = (self, other) if self._depth >= other._depth else (other, self)
        result = Predicate(function, operands, operands[0]._depth + 1)
        if chain and self._link and other._link:
            result._link = try_chain(chain, self._link, other._link)
            result._leaves = (self._leaves or (self,)) + (other._leaves or (other,))
        return result

    def __invert__(self) -> "Predicate":
        result = Predicate(operator.invert, (self,), self._depth + 1)
        if self._link and not self._depth:
            result._link, result._leaves = negate_link(self._link), (self,)
        return result

    def __and__(self, other: object) -> "Predicate":
        return self._combine(operator.and_, other, chain_and)

    def __or__(self, other: object) -> "Predicate":
        return self._combine(operator.or_, other, chain_or)

    def __xor__(self, other: object) -> "Predicate":
        return self._combine(operator.xor, other)

    def __eq__(self, other: object) -> "Predicate":  # type: ignore[override]
        return ~(self ^ other)

    __rand__ = __and__
    __ror__ = __or__
    __rxor__ = __xor__
    __ne__ = __xor__  # type: ignore[assignment]
    __hash__ = object.__hash__

    def __bool__(self) -> NoReturn:
        raise ValueError("a predicate has no single truth value: combine them with &, | and ~")

    def __array__(
        self, dtype: DTypeLike | None = None, copy: bool | None = None
    ) -> NDArray[np.bool_]:
        return np.asarray(evaluate_predicate(self), dtype)


def sort_predicates(root: Predicate) -> tuple[list[Predicate], dict[Predicate, int]]:
    """Returns each predicate in `root` after its operands, and how often each is an operand.

    A loop can nest predicates deeper than Python's recursion limit.
    """
    order, use_counts = [], {root: 0}
    stack = [(root, iter(root._operands))]
    while stack:
        for operand in stack[-1][1]:
            if type(operand) is Predicate:
                use_counts[operand] = use_counts.get(operand, 0) + 1
                if use_counts[operand] == 1:
                    stack.append((operand, iter(operand._operands)))
                    break
        else:
            order.append(stack.pop()[0])
    return order, use_counts


def evaluate_predicate(root: Predicate) -> Mask:
    if not root._depth:
        return root._function(*root._operands)
    order, use_counts = sort_predicates(root)
    masks: dict[Predicate, Mask] = {}
    for predicate in order:
        arguments = []
        for operand in predicate._operands:
            if type(operand) is Predicate:
                use_counts[operand] -= 1
                operand = masks[operand] if use_counts[operand] else masks.pop(operand)
            arguments.append(operand)
        masks[predicate] = predicate._function(*arguments)
    return masks[root]


def import_mask(value: object, name: str = "mask") -> Mask:
    if type(value) is Predicate:
        return evaluate_predicate(value)
    if isinstance(value, Each):
        raise TypeError(f"{name} must be compared with something, as in each(x) != 0")
    return find_host(value).import_mask(value, name)


def get_direct_mask(mask: Any, out: Any = None) -> Any:
    """Returns a predicate as the extension takes it, if that needs no work, or else None.

    It needs work if the call is about to overwrite an array that it reads.
    """
    if type(mask) is not Predicate or not mask._link:
        return None
    for leaf in mask._leaves:
        if not leaf._link:
            return None
    return mask._link if out is None or not _native.may_read(mask._link, out) else None


def retain_operand(value: object, name: str) -> Any:
    if type(value) in PLAIN_OPERAND_TYPES:
        return value
    if isinstance(value, Each):
        return value._values
    if type(value) is Predicate:
        return Predicate(np.asarray, (value,), value._depth + 1)  # type: ignore[arg-type]
    return find_host(value).retain(value, name)


def make_predicate(value: object, name: str) -> Predicate:
    if type(value) is np.ndarray and value.dtype.kind == "b":
        return make_leaf((value, _native.NE, None, None, None))
    operand = value if isinstance(value, Each) else retain_operand(value, name)
    return Predicate(partial(import_mask, name=name), (operand,))


def make_leaf(link: Link) -> Predicate:
    return Predicate(Mask, (link,), 0, link)


def make_test(function: Callable[..., Mask], *operands: Any) -> Predicate:
    depth = 0
    for operand in operands:
        if type(operand) is Predicate:
            depth = max(depth, operand._depth + 1)
    return Predicate(function, operands, depth)


def compare(test: int, values: Any, other: Any) -> Mask:
    return choose_host((values, other)).compare(test, values, other)


def compare_range(values: Any, low: Any, high: Any) -> Mask:
    return choose_host((values, low, high)).compare_range(values, low, high)


def match_members(values: Any, members: Any) -> Mask:
    return find_host(values).match(values, members)


def find_changes(values: Any) -> Mask:
    return find_host(values).find_changes(values)


def define_comparison(test: int) -> Callable[["Each", Any], Predicate]:
    def compare_each(self: "Each", other: Any) -> Predicate:
        values = self._values
        operand = _native.convert_operand(values, other)
        if operand is not None:
            link = (values, test, operand, None, None)
            return Predicate(Mask, (link,), 0, link)  # make_leaf, without the cost of its call
        other = retain_operand(other, "the operand")
        is_pair = type(values) is np.ndarray and type(other) is np.ndarray
        if is_pair and (pair_link := compare_pairwise(values, test, other, False)):
            return make_leaf(pair_link)
        return make_test(partial(compare, test), values, other)

    return compare_each


class Each:
    """Stands for each element of a column. Comparing it gives a Predicate.

    The answer is the one that the column's own library gives.
    """

    __slots__ = ("_values",)
    __array_ufunc__ = None
    __pandas_priority__ = 5000
    _values: Any

    def __init__(self, values: object) -> None:
        if type(values) is np.ndarray:
            self._values = values
        elif find_host(values) is NUMPY and not isinstance(values, Each | Predicate):
            self._values = NUMPY.convert(values, "values")
        else:
            self._values = retain_operand(values, "values")

    __lt__ = define_comparison(_native.LT)
    __le__ = define_comparison(_native.LE)
    __gt__ = define_comparison(_native.GT)
    __ge__ = define_comparison(_native.GE)
    __eq__ = define_comparison(_native.EQ)  # type: ignore[assignment]
    __ne__ = define_comparison(_native.NE)  # type: ignore[assignment]

    def between(self, low: Any, high: Any) -> Predicate:
        """Whether low <= x <= high."""
        values = self._values
        limits = [_native.convert_operand(values, low), _native.convert_operand(values, high)]
        if limits[0] is None or limits[1] is None:
            limits = [retain_operand(low, "low"), retain_operand(high, "high")]
            return make_test(compare_range, values, *limits)
        return make_leaf((values, _native.BETWEEN, np.array(limits, values.dtype), None, None))

    def isin(self, members: Any) -> Predicate:
        """Whether x equals one of `members`. A bytes object is a set of bytes."""
        members = retain_operand(members, "members")
        if isinstance(members, Mapping) and find_host(self._values).is_table(self._values):
            return make_test(match_members, self._values, members)  # the members of each column
        host = find_host(members)
        if host.is_own_scalar(members):
            members = [members]
        elif host is NUMPY and not isinstance(members, np.ndarray | Predicate):
            is_collection = isinstance(members, Iterable) and not isinstance(members, str)
            members = list(members) if is_collection else [members]
        return make_test(match_members, self._values, members)

    def changed(self) -> Predicate:
        """Whether x is the first of a run of elements with the same bits."""
        link = link_changes(self._values) if type(self._values) is np.ndarray else None
        return make_leaf(link) if link else make_test(find_changes, self._values)


each = Each
