"""Scalars beside columns. The hosts' constructors may truncate them in silence."""

import math
from typing import Any

import numpy as np

from .base import Host, find_host
from .numpy import NUMPY, reject_subclass


def is_column(value: object) -> bool:
    """Whether an operand has rows, as opposed to being a scalar."""
    if isinstance(value, np.ndarray):
        return value.ndim > 0
    host = find_host(value)
    if host is not NUMPY:
        return not host.is_own_scalar(value)
    return isinstance(value, list | tuple | range)


def convert_scalar(host: Host, value: Any, name: str) -> Any:
    """Returns a scalar that `host` understands."""
    reject_subclass(value, name)
    is_wrapped = isinstance(value, np.ndarray) and not value.ndim
    return value[()] if is_wrapped else host.adopt_scalar(value, name)


def is_same_value(stored: Any, given: Any) -> bool:
    """Whether `stored` is `given`. A float may have been rounded to a narrower float."""
    if isinstance(given, np.ndarray) or isinstance(given, np.generic) and given.dtype.kind in "iuf":
        given = given.tolist()
    if isinstance(stored, np.generic) and stored.dtype.kind in "iuf":
        stored = stored.item()
    if isinstance(stored, int | float) and isinstance(given, np.timedelta64):
        return False  # NumPy's == ignores the unit.
    if isinstance(stored, float) and isinstance(given, float):
        return math.isfinite(stored) == math.isfinite(given)
    if isinstance(stored, dict) and isinstance(given, dict):
        return all(is_same_value(stored.get(key), value) for key, value in given.items())
    if isinstance(stored, list | tuple | dict) and isinstance(given, list | tuple | dict):
        stored, given = list_items(stored, given), list_items(given, stored)
        return len(stored) == len(given) and all(map(is_same_value, stored, given))
    return bool(stored == given)


def list_items(value: Any, counterpart: Any) -> list[Any]:
    """A dict is a map if its counterpart is a list of pairs, and a struct if that is a tuple."""
    if not isinstance(value, dict):
        return list(value)
    return list(value.values() if isinstance(counterpart, tuple) else value.items())


def check_same_value(stored: object, given: object) -> None:
    if not is_same_value(stored, given):
        raise ValueError(f"{given!r} would become {stored!r}")
