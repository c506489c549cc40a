"""Tests of NumPy arrays, as links. A function returns None if the host has to decide instead."""

import operator
from typing import Any

import numpy as np

from . import _native
from ._masks import Link, make_link
from ._numpy_rules import Array

OPERATORS = {
    _native.LT: operator.lt,
    _native.LE: operator.le,
    _native.GT: operator.gt,
    _native.GE: operator.ge,
    _native.EQ: operator.eq,
    _native.NE: operator.ne,
}

# The same tests if NaN is greater than every number, and the operand is not NaN.
TOTAL_ORDER_TESTS = {_native.GT: _native.LE | _native.NOT, _native.GE: _native.LT | _native.NOT}

COMPARABLE_DTYPES = {np.dtype(code) for code in "bBhHiIlLqQfd"}
UNSIGNED_DTYPES = {size: np.dtype(f"u{size}") for size in (1, 2, 4, 8)}
MAX_FLOAT32 = float(np.finfo(np.float32).max)

# The library tests an element wider than a byte against each member of a set in turn.
MAX_SET_SIZE = 32


def convert_exactly(data: Array, number: Any) -> np.generic | None:
    """Returns `number` in the dtype of `data`, if it is a number that this dtype holds exactly."""
    if isinstance(number, np.generic) and number.dtype.kind in "iuf":
        number = number.item()
    if type(number) not in (int, float):
        return None
    if data.dtype.type is np.float32 and abs(number) > MAX_FLOAT32:
        return None  # NumPy would warn of the overflow.
    operand = _native.convert_operand(data, number)
    return operand if operand is not None and operand.item() == number else None


def compare_with_number(data: Array, test: int, number: object, orders_nan: bool) -> Link | None:
    if data.dtype.kind == "b" and isinstance(number, int):
        data, number = data.astype(np.uint8), int(number)
    if (operand := convert_exactly(data, number)) is not None:
        return make_link(data, TOTAL_ORDER_TESTS.get(test, test) if orders_nan else test, operand)
    if data.dtype.kind in "iu" and type(number) is int:
        return make_link(np.asarray(OPERATORS[test](data, number)))  # exact for any int
    return None


def compare_pairwise(data: Array, test: int, others: Array, orders_nan: bool) -> Link | None:
    if data.dtype != others.dtype or data.shape != others.shape:
        return None
    if data.dtype not in COMPARABLE_DTYPES or orders_nan and data.dtype.kind == "f":
        return None
    return make_link(data, test | _native.PAIRWISE, others)


def match_members(data: Array, members: Array) -> Link:
    """Equals np.isin."""
    is_small_set = data.itemsize == 1 or members.size <= MAX_SET_SIZE
    if data.dtype in COMPARABLE_DTYPES and is_small_set and np.can_cast(members.dtype, data.dtype):
        return make_link(data, _native.IN, members.astype(data.dtype))
    return make_link(np.isin(data, members))


def match_integers(data: Array, members: Any) -> Link | None:
    if data.dtype.kind not in "iu":
        return None
    limits = np.iinfo(data.dtype)
    if isinstance(members, np.ndarray) and members.dtype.kind in "iu":
        members = members[(members >= limits.min) & (members <= limits.max)]
    elif isinstance(members, list) and all(type(member) is int for member in members):
        members = [member for member in members if limits.min <= member <= limits.max]
    else:
        return None
    return match_members(data, np.asarray(members, data.dtype))


def compare_bits(first: Array, second: Array) -> Array:
    """Returns which rows differ in the bits of their values. Padding bytes hold no value."""
    dtype = first.dtype
    differs: Any
    if dtype.names is not None:
        differs = np.zeros(len(first), bool)
        for name in dtype.names:
            differs |= compare_bits(first[name], second[name])
    elif dtype.type is np.clongdouble:
        differs = compare_bits(first.real, second.real) | compare_bits(first.imag, second.imag)
    elif dtype.type is np.longdouble:
        differs = (first != second) & ~(np.isnan(first) & np.isnan(second))
        differs |= np.signbit(first) != np.signbit(second)
    elif dtype.kind == "b":
        differs = first != second
    elif dtype.itemsize:
        differs = first.view(f"V{dtype.itemsize}") != second.view(f"V{dtype.itemsize}")
    else:
        differs = np.zeros(len(first), bool)
    rows: Array = differs.any(axis=tuple(range(1, differs.ndim)))
    return rows


def link_changes(data: Array) -> Link | None:
    """Returns a link that reads `data` in place, if its elements can be compared as integers."""
    dtype = data.dtype
    if dtype.itemsize not in UNSIGNED_DTYPES or dtype.kind in "bO" or dtype.names is not None:
        return None
    return make_link(data.view(UNSIGNED_DTYPES[dtype.itemsize]), _native.CHANGED)


def find_changes(data: Array) -> Link:
    if link := link_changes(data):
        return link
    elements = data.reshape(-1)
    is_changed = np.ones(data.size, bool)
    is_changed[1:] = compare_bits(elements[1:], elements[:-1])
    return make_link(is_changed.reshape(data.shape))
