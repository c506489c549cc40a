"""Shuffles, interleaves, transposes and strided copies. in[0] is always the source."""

import math

import numpy as np
from case import Case, cap_length, get_array, has_python_baselines, make_job, make_unwritten
from inputs import make_values

LENGTHS = [4096, 1 << 16, 1 << 20, 1 << 25]

# Source lanes and pattern. The C baselines have a loop for each, selected by its number from 1.
FORMATS = {
    "rgb-bgra": (3, [2, 1, 0, -1]),
    "rgba-bgra": (4, [2, 1, 0, 3]),
    "rgba-bgr": (4, [2, 1, 0]),
    "rgb-bgr": (3, [2, 1, 0]),
}


def get_output_like(source, n):
    return get_array("out0", n, source.dtype)


def add_numpy_baseline(case, copy):
    """NumPy writes into the same output as the others, so it allocates nothing."""

    def run_copy(_):
        copy()
        return case.job.output_arrays[0]

    case.python_baselines = {"numpy": run_copy} if has_python_baselines(case.job.n) else {}
    return case


def make_shuffle_case(n, pattern, size):
    """`pattern` is a format, or a number of lanes that are permuted at random.

    in[1] is the pattern. arg is dst_lanes, src_lanes, groups and the format's number.
    """
    number = list(FORMATS).index(pattern) + 1 if pattern in FORMATS else 0
    src_lanes, lanes = FORMATS.get(pattern) or (
        pattern,
        np.random.default_rng(3).permutation(pattern),
    )
    lanes = np.int32(lanes)
    if size > 1 and -1 in lanes:
        return None
    groups = cap_length(n, size) // src_lanes
    source = make_values("a", groups * src_lanes, size).reshape(groups, -1)
    expected = source.take(lanes, axis=1)
    expected[:, lanes < 0] = -1
    out = get_output_like(source, expected.size).reshape(expected.shape)
    args = [lanes.size, src_lanes, groups, number]
    job = make_job([out], [source, lanes], expected.size, size, args=args)
    case = Case("shuffle", job, [expected], source.nbytes + out.nbytes, variants=("", "_fixed"))
    if -1 in lanes or n > 1 << 20:  # NumPy has no fill, and takes seconds on long arrays.
        return case
    return add_numpy_baseline(case, lambda: source.take(lanes, axis=1, out=out, mode="wrap"))


def make_planes_case(function, n, ways, size):
    """The ways lie in one array. arg is their number, and the bytes from one to the next."""
    rows = -(-cap_length(n, size) // ways // 64) * 64
    pitch = rows + 320 // math.gcd(size, 64)  # The excess avoids a critical stride.
    if function == "interleave":
        source = make_values("a", ways * pitch, size)
        out = get_output_like(source, ways * rows)
        destination, view = out.reshape(rows, ways), source.reshape(ways, pitch)[:, :rows].T
        expected = np.ascontiguousarray(view)
    else:
        source = make_values("a", ways * rows, size)
        out = get_output_like(source, ways * pitch)
        destination, view = out.reshape(ways, pitch)[:, :rows], source.reshape(rows, ways).T
        expected = make_unwritten(out.size, out.dtype)
        expected.reshape(ways, pitch)[:, :rows] = view
    job = make_job([out], [source], ways * rows, size, args=[ways, pitch * size])
    case = Case(function, job, [expected], 2 * view.nbytes)
    return add_numpy_baseline(case, lambda: np.copyto(destination, view)) if n <= 1 << 20 else case


def make_interleave_case(n, ways, size):
    return make_planes_case("interleave", n, ways, size)


def make_deinterleave_case(n, ways, size):
    return make_planes_case("deinterleave", n, ways, size)


def make_reverse_case(n, size):
    source = make_values("a", cap_length(n, size), size)
    out = get_output_like(source, source.size)
    job = make_job([out], [source], source.size, size)
    case = Case("reverse", job, [source[::-1].copy()], 2 * source.nbytes)
    return add_numpy_baseline(case, lambda: np.copyto(out, source[::-1]))


def make_copy_case(function, view, out, view_destination):
    """in[1] is the shape, in[2] the strides of the output and then of `view`, arg[0] the rank."""
    destination = view_destination(out)
    expected = make_unwritten(out.size, out.dtype)
    view_destination(expected)[...] = view
    inputs = [view, np.uintp(view.shape), np.intp(destination.strides + view.strides)]
    job = make_job([out], inputs, view.size, view.itemsize, args=[view.ndim])
    min_stride = min(abs(stride) for stride in view.strides if stride)
    read_bytes = view.size * min(min_stride, 64)
    case = Case(function, job, [expected], read_bytes + out.nbytes, variants=("", "_small"))
    return (
        add_numpy_baseline(case, lambda: np.copyto(destination, view))
        if view.size <= 1 << 21
        else case
    )


def make_transpose_case(side, size):
    """`side` is a number, or rows and columns as in "100x3000"."""
    rows, columns = map(int, side.split("x")) if isinstance(side, str) else (side, side)
    if not isinstance(side, str):
        rows = min(rows, cap_length(rows * columns, size) // columns)
    view = make_values("a", rows * columns, size).reshape(rows, columns).T[None]
    out = get_output_like(view, view.size)
    return make_copy_case("transpose", view, out, lambda out: out.reshape(view.shape))


def make_strided_case(n, layout, size):
    """Each layout has three axes. `n` counts the elements of the larger array."""
    n = cap_length(n, size)
    source = make_values("a", n, size)
    side = 1 << (n.bit_length() - 1) // 3

    def reshape_source(*inner):
        return source[: n - n % math.prod(inner)].reshape(-1, *inner)

    rows = reshape_source(math.isqrt(n) if n & (n - 1) else 1 << (n.bit_length() - 1) // 2)
    view = {
        "every-2nd": lambda: source[None, None, ::2],
        "every-5th": lambda: source[None, None, ::5],
        "spread": lambda: source[None, None, : (n + 1) // 2],
        "fields": lambda: reshape_source(8)[None, :, :3],
        "crop": lambda: rows[None, :, : rows.shape[1] // 2 + 3],
        "quarter-turn": lambda: rows.T[None, ::-1],
        "batch-4x4": lambda: reshape_source(4, 4).transpose(0, 2, 1),
        "axes-210": lambda: reshape_source(side, side).reshape(side, side, -1).T,
    }[layout]()
    if layout == "spread":
        return make_copy_case(
            "strided", view, get_output_like(view, n), lambda out: out[None, None, ::2]
        )
    if layout == "fields":
        out = get_output_like(view, view.shape[1] * 5)
        return make_copy_case("strided", view, out, lambda out: out.reshape(1, -1, 5)[..., :3])
    out = get_output_like(view, view.size)
    return make_copy_case("strided", view, out, lambda out: out.reshape(view.shape))


LAYOUTS = [
    "every-2nd",
    "every-5th",
    "spread",
    "fields",
    "crop",
    "quarter-turn",
    "batch-4x4",
    "axes-210",
]
PLANES_GRID = {"n": LENGTHS, "ways": [2, 3, 4, 6, 8, 32], "size": [1, 4, 8]}
SUITES = {
    "shuffle": (make_shuffle_case, {"n": LENGTHS, "pattern": [*FORMATS, 16, 64], "size": [1, 4]}),
    "interleave": (make_interleave_case, PLANES_GRID),
    "deinterleave": (make_deinterleave_case, PLANES_GRID),
    "reverse": (make_reverse_case, {"n": LENGTHS, "size": [1, 3, 4, 8]}),
    "transpose": (
        make_transpose_case,
        {"side": [64, 250, 256, 1000, 1024, 8192, 8200], "size": [1, 2, 4, 8, 12]},
    ),
    "strided": (make_strided_case, {"n": LENGTHS, "layout": LAYOUTS, "size": [1, 4]}),
}
