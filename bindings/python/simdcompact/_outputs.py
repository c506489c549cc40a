"""Calls that write to an existing NumPy array."""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

import numpy as np

from . import _native
from ._hosts import find_host
from ._hosts.numpy import reject_subclass
from ._masks import Mask
from ._numpy_rules import Array
from ._predicates import Predicate, evaluate_predicate, sort_predicates

T = TypeVar("T")


def import_output(value: Any, name: str, inputs: Iterable[object] = ()) -> Array:
    """Returns a plain view of the array. `inputs` are those that decide the result's host."""
    for item in inputs:
        host = find_host(item)
        if host.is_arrow and not host.is_own_scalar(item):
            raise TypeError(f"{name} cannot be given for Arrow data, which is immutable")
    if type(value) is not np.ndarray and isinstance(value, np.ndarray):
        reject_subclass(value, name)
        value = np.asarray(value)
    _native.check_writable(value, name)
    array: Array = value
    return array


def reads_array(predicate: Predicate, array: Array) -> bool:
    """Whether one of its own operands may overlap `array`."""
    return any(find_host(item).may_share_memory(item, array) for item in predicate._operands)


def store_answer(predicate: Predicate) -> None:
    answer: Any = evaluate_predicate(predicate)
    if isinstance(answer, Mask):
        answer = answer.store()
    predicate._function, predicate._operands, predicate._link = lambda: answer, (), None


def overwrite(array: Array, arguments: Iterable[object], write: Callable[[], T]) -> T:
    """Calls `write`, after each predicate in `arguments` that reads `array` has stored its answer.

    So do the parts of it that read `array`, since other predicates may share them.
    """
    saved = []
    try:
        for root in arguments:
            if type(root) is not Predicate:
                continue
            readers = [part for part in sort_predicates(root)[0] if reads_array(part, array)]
            for part in dict.fromkeys([*readers, root] if readers else []):
                saved.append((part, part._function, part._operands, part._link))
                store_answer(part)
        return write()
    except (TypeError, ValueError, IndexError, OverflowError):
        # Nothing was written, so the predicates are views again.
        for part, function, operands, link in reversed(saved):
            part._function, part._operands, part._link = function, operands, link
        raise
