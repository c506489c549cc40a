"""The operations that a mask drives.

A plain NumPy array is its own column, so those that may be called on short arrays in a loop pass
one straight to the extension.
"""

from typing import Any

import numpy as np
from numpy import ndarray
from numpy.typing import NDArray

from . import _native
from ._hosts import NUMPY, choose_host, find_host
from ._hosts.numpy import DIRECT_OPERAND_TYPES
from ._masks import Mask, merge_labels
from ._numpy_rules import Array
from ._outputs import import_output, overwrite
from ._predicates import Predicate, get_direct_mask, import_mask


def lower_mask(mask: Any) -> Any:
    """Returns a mask as the extension takes it."""
    return mask if type(mask) is ndarray else get_direct_mask(mask) or import_mask(mask).link


def import_aligned_mask(mask: object, **operands: object) -> Mask:
    """Imports a mask, whose row labels must agree with those of the operands."""
    result = import_mask(mask)
    if result.labels is None and len(operands) == 1:
        return result
    labels, names = result.labels, ["mask"] * (result.labels is not None)
    for name, operand in operands.items():
        if (operand_labels := find_host(operand).get_labels(operand)) is not None:
            names.append(name)
            labels = merge_labels(labels, operand_labels, " and ".join(names))
    return result


def count(mask: object) -> int:
    """Returns how many elements the mask selects."""
    return _native.count(lower_mask(mask))


def indices(mask: object) -> NDArray[np.intp]:
    """Returns the flat positions that the mask selects, as np.flatnonzero does."""
    return _native.indices(lower_mask(mask))


def compact(values: Any, mask: object, out: Array | None = None) -> Any:
    """Returns the rows that the mask selects, as values[mask] does.

    `out` needs capacity for the selected rows, and may be `values`. The result is then its first
    part.
    """
    if type(values) is ndarray and (out is None or type(out) is ndarray):
        if type(mask) is ndarray:
            return _native.compact(values, mask, out)
        if link := get_direct_mask(mask, out):
            return _native.compact(values, link, out)
    if out is not None:
        return compact_into(import_output(out, "out", [values]), values, mask)
    column = find_host(values).import_column(values, "values")
    return column.compact(import_aligned_mask(mask, values=values))


def compact_into(out: Array, values: Any, mask: object) -> Array:
    array = NUMPY.convert(values, "values")
    return overwrite(
        out,
        [mask, values],
        lambda: _native.compact(array, import_aligned_mask(mask, values=values).link, out),
    )


def partition(values: Any, mask: object) -> tuple[Any, Any]:
    """Returns the rows that the mask selects and the other rows, both in order."""
    if type(values) is ndarray:
        return _native.partition(values, lower_mask(mask))
    column = find_host(values).import_column(values, "values")
    return column.partition(import_aligned_mask(mask, values=values))


def expand(values: Any, mask: object, fill: object = None, out: Array | None = None) -> Any:
    """Spreads rows out to the positions that the mask selects, as out[mask] = values does.

    The other rows get `fill`. Without one they stay as they are in `out`, or are zeros in a new
    NumPy array, or are missing values in any other result.
    """
    if out is not None:
        expand_into(import_output(out, "out", [values]), values, mask, fill)
        return out
    host = find_host(values)
    column = host.import_column(values, "values")
    fill = None if fill is None else host.import_fill(fill, values, column)
    return column.expand(import_mask(mask), fill)


def expand_into(out: Array, values: Any, mask: object, fill: object) -> None:
    array, row = NUMPY.convert(values, "values"), NUMPY.convert_assigned(fill, "fill")
    overwrite(out, [mask, values, fill], lambda: _native.expand(array, lower_mask(mask), row, out))


def select(mask: object, if_true: Any, if_false: Any, out: Array | None = None) -> Any:
    """Takes each element from one of two columns or scalars, as np.where does."""
    if (
        type(if_true) in DIRECT_OPERAND_TYPES
        and type(if_false) in DIRECT_OPERAND_TYPES
        and (out is None or type(out) is ndarray)
    ):
        if type(mask) is ndarray:
            return _native.select(mask, if_true, if_false, out)
        if link := get_direct_mask(mask, out):
            return _native.select(link, if_true, if_false, out)
    if out is not None:
        select_into(import_output(out, "out", [if_true, if_false]), mask, if_true, if_false)
        return out
    operands = {
        name: np.asarray(operand) if type(operand) is Predicate else operand
        for name, operand in (("if_true", if_true), ("if_false", if_false))
    }
    # Converting an operand may consume a stream, and so may importing a mask of Arrow data.
    selection = None if find_host(mask).is_arrow else import_aligned_mask(mask, **operands)
    first, second = choose_host(operands.values()).unify(operands)
    return first.select(selection or import_aligned_mask(mask, **operands), second)


def select_into(out: Array, mask: object, if_true: Any, if_false: Any) -> None:
    first = NUMPY.convert_operand(if_true, "if_true")
    second = NUMPY.convert_operand(if_false, "if_false")

    def write() -> None:
        link = import_aligned_mask(mask, if_true=if_true, if_false=if_false).link
        _native.select(link, first, second, out)

    overwrite(out, [mask, if_true, if_false], write)
