"""Running sums, products, extremes and bitwise results."""

from typing import Any

from numpy import ndarray
from numpy.typing import DTypeLike

from . import _native
from ._hosts import NUMPY, find_host
from ._numpy_rules import Array
from ._outputs import import_output, overwrite


def scan(
    values: Any,
    op: str = "add",
    *,
    dtype: DTypeLike | None = None,
    exclusive: bool = False,
    out: Array | None = None,
) -> Any:
    """Returns running results over the flattened values, in the dtype that np.cumsum picks.

    `op` is "add", "mul", "min", "max", "and", "or" or "xor". With `exclusive`, each result leaves
    its own element out. Float sums can differ from NumPy's by rounding. Nulls are skipped, and stay
    null. A pandas data frame is scanned column by column.
    """
    if type(values) is ndarray and (out is None or type(out) is ndarray):
        return _native.scan(values, op, dtype, exclusive, out)
    op = _native.parse_scan_op(op)
    host = find_host(values)
    if out is None:
        return host.scan(values, op, dtype, bool(exclusive))
    target = import_output(out, "out", [values])
    if host is NUMPY:
        array = NUMPY.convert(values, "values")
        overwrite(target, [values], lambda: _native.scan(array, op, dtype, exclusive, target))
    else:
        results = NUMPY.convert(host.scan(values, op, dtype, bool(exclusive)), "values")
        _native.copy(results.astype(target.dtype) if dtype is None else results, target)
    return out
