"""What the extension leaves to NumPy: promotion, and the dtypes and strides that the library lacks.

The extension calls these functions, after it has validated their arguments.
"""

from collections.abc import Mapping
from typing import Any, NoReturn

import numpy as np
from numpy.typing import DTypeLike, NDArray

Array = NDArray[Any]


def promote(operands: Mapping[str, Any]) -> np.dtype[Any]:
    try:
        return np.result_type(*operands.values())
    except TypeError:
        types = [f"{name} ({np.asarray(value).dtype})" for name, value in operands.items()]
        raise TypeError(f"there is no common dtype for {' and '.join(types)}") from None


def gather(table: Array, indices: Array, out: Array) -> None:
    out[...] = table[indices]


def assign_fields(table: Array, indices: Array, values: Array) -> None:
    """Leaves the bytes between fields unchanged, which table[indices] = values does not."""
    if table.dtype.names is None:
        table[indices] = values
    for name in table.dtype.names or ():
        assign_fields(table[name], indices, values[name])


def scatter(table: Array, indices: Array, values: Array, ufunc_name: str | None) -> None:
    if np.may_share_memory(table, values):
        values = values.copy()
    if ufunc_name is None:
        assign_fields(table, indices, values)
    else:
        getattr(np, ufunc_name).at(table, indices, values)


def resolve_scatter_dtype(dtype: np.dtype[Any], values: Any, op: str, ufunc_name: str) -> Any:
    """Returns the dtype in which `values` are combined with a table of `dtype`."""
    operand = values.dtype if isinstance(values, np.ndarray | np.generic) else type(values)
    try:
        return getattr(np, ufunc_name).resolve_dtypes((dtype, operand, dtype))[1]
    except TypeError as error:
        raise TypeError(
            f"op {op!r} cannot combine values ({np.dtype(operand)}) into table ({dtype}): {error}"
        ) from None


def resolve_scan_dtype(
    values: Array, dtype: DTypeLike | None, out: Array | None, op: str, ufunc_name: str
) -> Any:
    """Returns the dtype in which ufunc.accumulate computes."""
    ufunc = getattr(np, ufunc_name)
    try:
        if dtype is not None:
            return accumulate(ufunc, np.empty(0, dtype)).dtype
        is_modular = op not in ("min", "max") and values.dtype.kind in "iu"
        if is_modular and out is not None and out.dtype.kind in "iu":
            # Wrapping each term is equivalent, and NumPy would add int64 to uint64 as floats.
            return out.dtype.newbyteorder("=")
        dtypes = (None if out is None else out.dtype, values.dtype, None)
        return ufunc.resolve_dtypes(dtypes, reduction=True, casting="unsafe")[0]
    except TypeError as error:
        raise TypeError(f"values of dtype {values.dtype} cannot take op {op!r}: {error}") from None


def accumulate(ufunc: np.ufunc, values: Array) -> Array:
    # A ufunc takes only the class of a dtype, without a time unit or a byte order.
    return ufunc.accumulate(values, dtype=values.dtype.type)


def scan(values: Array, out: Array, exclusive: bool, op: str, ufunc_name: str) -> None:
    ufunc = getattr(np, ufunc_name)
    terms = values.astype(out.dtype, copy=False).reshape(-1)
    if not exclusive:
        out[...] = accumulate(ufunc, terms)
    elif ufunc.identity is None:
        raise TypeError(f"an exclusive scan with op {op!r} has no first value in dtype {out.dtype}")
    else:
        out[1:] = accumulate(ufunc, terms[:-1])
        out[:1] = np.array(ufunc.identity).astype(out.dtype)


def reject_permutation(permutation: Array) -> NoReturn:
    length = len(permutation)
    is_repeat = np.ones(length, bool)
    is_repeat[np.unique(permutation, return_index=True)[1]] = False
    i = (is_repeat | (permutation < 0) | (permutation >= length)).argmax()
    cause = "a repeat" if is_repeat[i] else f"outside 0 to {length - 1}"
    raise ValueError(f"permutation[{i}] is {permutation[i]}, which is {cause}")
