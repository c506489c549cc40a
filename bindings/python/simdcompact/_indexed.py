"""The operations that indices drive."""

from typing import Any

import numpy as np
from numpy import ndarray

from . import _native
from ._hosts import NUMPY, find_host
from ._hosts.numpy import DIRECT_OPERAND_TYPES, merge_axes
from ._numpy_rules import Array
from ._outputs import import_output, overwrite


def index_array(table: Array, indices: object, mode: str) -> tuple[Array, Array]:
    """Returns a table and an array of indices for its first axis, which equal table[indices]."""
    _native.check_array(table, "table")
    if isinstance(indices, tuple):
        if len(indices) != 1:
            return merge_axes(table, indices, mode)
        (indices,) = indices
    return table, find_host(indices).import_indices(indices, "indices").reject_nulls("indices")


def gather(table: Any, indices: object, out: Array | None = None, *, mode: str = "raise") -> Any:
    """Looks rows up, as table[indices] does.

    `mode` says what becomes of an index out of bounds, as in np.take: "raise", "wrap" or "clip".
    In Arrow data a null index gives a null.
    """
    if (
        type(table) is ndarray
        and type(indices) is ndarray
        and (out is None or type(out) is ndarray)
    ):
        return _native.gather(table, indices, mode, out)
    _native.check_mode(mode)
    host = find_host(table)
    if out is not None:
        target = import_output(out, "out", [table])
        array, rows = index_array(NUMPY.convert(table, "table"), indices, mode)
        overwrite(target, [table], lambda: _native.gather(array, rows, mode, target))
        return out
    if host is NUMPY and isinstance(indices, tuple):
        return _native.gather(
            *index_array(NUMPY.convert(table, "table"), indices, mode), mode, None
        )
    column = host.import_column(table, "table")
    return column.gather(find_host(indices).import_indices(indices, "indices"), mode)


def scatter(
    table: Array, indices: object, values: object, op: str | None = None, *, mode: str = "raise"
) -> None:
    """Stores rows into a NumPy array, as table[indices] = values does. The last duplicate wins.

    With `op` it combines them instead, as ufunc.at does: "add", "sub", "mul", "min", "max", "and",
    "or" or "xor". `mode` is as in gather. After an error the table is unchanged.
    """
    if type(table) is ndarray and type(indices) is ndarray and type(values) in DIRECT_OPERAND_TYPES:
        return _native.scatter(table, indices, mode, values, op)
    _native.check_mode(mode)
    array = import_output(table, "table")
    if op is not None:  # Reject an unknown `op` while a stream is still unread.
        no_rows = np.empty(0, np.intp)
        _native.scatter(no_rows, no_rows, mode, 0, op)
    target, rows = index_array(array, indices, mode)
    source = (NUMPY.convert_assigned if op is None else NUMPY.convert_operand)(values, "values")
    return overwrite(array, [values], lambda: _native.scatter(target, rows, mode, source, op))
