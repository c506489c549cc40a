"""Vectorised compaction, select, gather, scatter, permutes and scans for NumPy and Arrow.

>>> import numpy as np, simdcompact as sc
>>> x = np.array([3, -1, 4, -1, 5])
>>> sc.compact(x, sc.each(x) > 0)
array([3, 4, 5])
"""

from . import _native
from ._arrow import ArrowArray, ArrowStream
from ._indexed import gather, scatter
from ._masked import compact, count, expand, indices, partition, select
from ._permutes import (
    deinterleave,
    interleave,
    invert_permutation,
    reverse,
    rotate,
    shuffle,
    transpose,
)
from ._predicates import Each, Predicate, each
from ._scan import scan
from ._settings import backend, set_cache_limit, set_threads, threads

__version__: str = _native.VERSION

__all__ = [
    "ArrowArray",
    "ArrowStream",
    "Each",
    "Predicate",
    "backend",
    "compact",
    "count",
    "deinterleave",
    "each",
    "expand",
    "gather",
    "indices",
    "interleave",
    "invert_permutation",
    "partition",
    "reverse",
    "rotate",
    "scan",
    "scatter",
    "select",
    "set_cache_limit",
    "set_threads",
    "shuffle",
    "threads",
    "transpose",
]
