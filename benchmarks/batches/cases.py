"""Whole jobs at the batch sizes of query engines, codecs and renderers.

Each function lists its job's inputs in order. A density is a percentage.
"""

from dataclasses import replace

import numpy as np
from case import Case, get_array, has_python_baselines, make_grid, make_job, store_array
from index.cases import make_histogram_case
from inputs import make_values
from mask.cases import make_cull_case, make_indices_case

MODULES = ("plain", "libyuv", "blosc")
POOL_ROWS = 1 << 16  # More than a branch predictor can learn.
POOL_BYTES = 1 << 17  # For jobs whose branches do not depend on the data. It stays in the L2 cache.
ATLAS_SIDE, IMAGE_ROWS, MAX_BATCH_ROWS = 1024, 16, 8192  # As in arguments.h.


def make_batch_case(function, inputs, expected, n, size=0, args=(), variants=(), outputs=None):
    """An input with two or more dimensions has a window at each index of the first."""
    inputs = [store_array(f"in{i}", array) for i, array in enumerate(inputs)]
    strides = [array.strides[0] if array.ndim > 1 else 0 for array in inputs]
    window_count = min((len(array) for array in inputs if array.ndim > 1), default=1)
    outputs = outputs or [get_array(f"out{i}", 1 << 23) for i in range(len(expected))]
    job = make_job(outputs, inputs, n, size, strides, window_count, args)
    return Case(function, job, expected, variants=("", *variants), modules=MODULES)


def restrict_to_plain(case, *variants):
    """Turns a case of another family into a batch job."""
    return replace(
        case, modules=MODULES, variants=("", *variants), python_baselines={}, traffic_bytes=0
    )


def draw_rows(seed, n, low, high, dtype):
    """Returns windows of `n` integers from `low` up to but excluding `high`."""
    if n > MAX_BATCH_ROWS:
        raise SystemExit(f"n={n}: a batch has at most {MAX_BATCH_ROWS} rows")
    return np.random.default_rng(seed).integers(low, high, (POOL_ROWS // n, n)).astype(dtype)


def draw_bitmaps(seed, n, density):
    """Returns windows of `n` booleans, and of their bitmaps, padded to 64 bits."""
    is_set = draw_rows(seed, n, 0, 100, np.int8) < density
    return is_set, np.packbits(np.pad(is_set, [(0, 0), (0, -n % 64)]), axis=1, bitorder="little")


def draw_elements(shape, size):
    """Returns windows of `shape` with random elements of `size` bytes."""
    length = int(np.prod(shape))
    window_count = max(2, POOL_BYTES // (length * size))
    return make_values("a", window_count * length, size).reshape(window_count, *shape)


def make_q6_case(n):
    """Ship dates, discounts, quantities and prices, which are integers so that sums are exact."""
    date = draw_rows(1, n, 0, 2526, np.int32)
    discount, quantity = draw_rows(2, n, 0, 11, float), draw_rows(3, n, 1, 51, float)
    price = draw_rows(4, n, 90_000, 10_500_000, float)
    is_kept = (date >= 731) & (date <= 1095) & (discount >= 5) & (discount <= 7) & (quantity < 24)
    revenue = (price * discount * is_kept).sum(axis=1)[:1]
    inputs = [date, discount, quantity, price]
    return make_batch_case("revenue", inputs, [revenue], n, variants=["_branchy"])


def make_columns_case(n, columns, density):
    """A bitmap and the columns. arg is their number and the bytes from one to the next."""
    is_kept, bitmaps = draw_bitmaps(5, n, density)
    pitch = 8 * n + 320  # Five cache lines more, which is not a critical stride.
    table = make_values("a", columns * pitch, 1)
    sources = [
        row.view("u8" if i % 2 else "u4")[:n] for i, row in enumerate(np.split(table, columns))
    ]
    output = get_array("out0", columns * pitch)
    case = make_batch_case(
        "filter_columns",
        [bitmaps, table],
        [source[is_kept[0]] for source in sources],
        n,
        args=[columns, pitch],
        variants=["_selection"],
        outputs=[output],
    )
    return replace(case, checked_outputs=np.split(output, columns))


def make_true_false_case(n, density):
    """Values, of which those below arg[0] are true, and the row numbers."""
    values, rows = draw_rows(6, n, 0, 100, np.int32), np.arange(n, dtype=np.uint32)
    expected = [rows[values[0] < density], rows[values[0] >= density]]
    return make_batch_case(
        "split_selection", [values, rows], expected, n, 4, [density], ["_branchy"]
    )


def make_join_case(n, density, slots):
    """Probe keys, their hash slots, the table's keys and payloads, and the row numbers.

    The outputs are the rows that match, and their payloads. arg[0] is the number of slots.
    """
    table_keys, payloads = np.random.default_rng(7).integers(0, 1 << 63, (2, slots), np.uint64)
    hash_slots, is_match = draw_rows(8, n, 0, slots, np.uint32), draw_bitmaps(9, n, density)[0]
    keys, rows = table_keys[hash_slots] + ~is_match, np.arange(n, dtype=np.uint32)
    inputs = [keys, hash_slots, table_keys, payloads, rows]
    expected = [rows[is_match[0]], payloads[hash_slots[0][is_match[0]]]]
    return make_batch_case("join_probe", inputs, expected, n, 8, [slots], ["_branchy", "_two_pass"])


def make_group_sums_case(n, groups):
    case = make_histogram_case(n, groups, "random", "integers", 4)
    return restrict_to_plain(case, "_unrolled", "_partial_sums")


def make_dictionary_page_case(n, density):
    """A validity bitmap, the codes of the valid rows, arg[0] entries, and the valid row count."""
    dictionary = make_values("bb", 1000, 8)
    is_valid, bitmaps = draw_bitmaps(10, n, density)
    codes = draw_rows(11, n, 0, dictionary.size, np.uint32)
    valid_counts = is_valid.sum(axis=1, dtype=np.uint32, keepdims=True)
    expected = np.zeros(n, dictionary.dtype)
    expected[is_valid[0]] = dictionary[codes[0, : valid_counts[0, 0]]]
    inputs = [bitmaps, codes, dictionary, valid_counts]
    return make_batch_case(
        "dictionary_page", inputs, [expected], n, 8, [dictionary.size], ["_set_bits"]
    )


def make_planes_case(n, function, ways, size):
    """`n` rows of contiguous planes. arg is their number and the bytes from one to the next."""
    source = draw_elements((ways, n) if function == "interleave" else (n, ways), size)
    variants = ["_by_element", "_by_plane"]
    case = make_batch_case(
        function, [source], [source[0].T], n * ways, size, [ways, n * size], variants
    )
    return case if size == 1 else replace(case, modules=("plain", "libyuv"))


def make_byte_planes_case(n, function, size):
    return make_planes_case(n, function, size, 1)


def make_audio_case(n, function, layout):
    return make_planes_case(n, function, *{"stereo-s16": (2, 2), "6-channel-f32": (6, 4)}[layout])


def make_selection_case(n, density):
    case = make_indices_case(n, density, 4)
    return restrict_to_plain(case, "_set_bits", *([] if n % 8 else ["_table"]))


def make_and_case(n):
    """Two bitmaps. The outputs are their AND and its count."""
    (a, a_bitmaps), (b, b_bitmaps) = draw_bitmaps(12, n, 50), draw_bitmaps(13, n, 90)
    expected = [(a_bitmaps & b_bitmaps)[0, : n // 8], np.int64([(a & b)[0].sum()])]
    return make_batch_case("and_bitmaps", [a_bitmaps, b_bitmaps], expected, n)


def make_batch_cull_case(n, density, size):
    case = make_cull_case(n, density, size, pool_rows=POOL_ROWS // 4)
    return replace(restrict_to_plain(case), variants=("_branchless", "_branchy"))


def make_rotation_case(image, size):
    """Turns an image clockwise. `image` is its width and height, and arg its height and width."""
    width, height = map(int, image.split("x"))
    source = draw_elements((height, width), size)
    expected = [np.rot90(source[0], -1)]
    return make_batch_case(
        "rotate_image", [source], expected, width * height, size, [height, width], ["_strips"]
    )


def make_blit_case(sprite):
    """Copies each square sprite of arg[0] pixels a side to the end of its own rows in the atlas."""
    atlas = make_values("a", sprite * ATLAS_SIDE, 4).reshape(sprite, ATLAS_SIDE)
    job = make_job(
        [atlas[:, -sprite:]],
        [atlas],
        sprite * sprite,
        window_strides=[4 * sprite],
        window_count=ATLAS_SIDE // sprite - 1,
        args=[sprite],
    )
    return Case(
        "blit", job, [atlas[:, :sprite].copy()], variants=("", "_constant"), modules=MODULES
    )


def make_channel_order_case(frames, size):
    source = draw_elements((frames, 6), size)
    return make_batch_case(
        "reorder_channels", [source], [source[0][:, [1, 2, 0, 5, 3, 4]]], frames, size
    )


def make_pixel_rows_case(source_format, width):
    """Converts to BGRA with one call for each row of arg[0] pixels."""
    source = draw_elements((IMAGE_ROWS * width, len(source_format)), 1)
    expected = np.pad(source[0], [(0, 0), (0, 1)], constant_values=-1)[:, [2, 1, 0, 3]]
    return make_batch_case(
        f"{source_format}_to_bgra", [source], [expected], len(expected), args=[width]
    )


def make_tensor_case(rank, axes):
    """Permutes the arg[0] axes of a state vector with 8-byte elements. in[1] is the permutation."""
    order = (
        np.arange(rank)[::-1] if axes == "reversed" else np.random.default_rng(14).permutation(rank)
    )
    source = draw_elements((2,) * rank, 8)
    view = source[0].transpose(order)
    output = get_array("out0", view.size, view.dtype).reshape(view.shape)
    inputs = [source, np.uint32(order)]
    case = make_batch_case("permute_axes", inputs, [view], view.size, 8, [rank], outputs=[output])
    if has_python_baselines(view.size):
        case.python_baselines = {"numpy": lambda _: np.copyto(output, view) or output}
    return case


DIRECTIONS = ["deinterleave", "interleave"]
SUITES = {
    "batch_q6": (make_q6_case, make_grid(n=[1000, 2048, 8192])),
    "batch_columns": (
        make_columns_case,
        make_grid(n=[2048], columns=[4, 12, 100], density=[10, 75]),
    ),
    "batch_true_false": (make_true_false_case, make_grid(n=[1000, 8192], density=[5, 50])),
    "batch_join": (make_join_case, make_grid(n=[1000, 8192], density=[10, 90], slots=[16384])),
    "batch_group_sums": (make_group_sums_case, make_grid(n=[1000, 8192], groups=[4, 1000])),
    "batch_dictionary_page": (
        make_dictionary_page_case,
        make_grid(n=[1000, 8192], density=[50, 95]),
    ),
    "batch_byte_stream_split": (
        make_byte_planes_case,
        make_grid(n=[1000], function=DIRECTIONS, size=[4, 8]),
    ),
    "batch_blosc": (
        make_byte_planes_case,
        make_grid(n=[8192], function=DIRECTIONS, size=[4, 8, 12, 16]),
    ),
    "batch_audio": (
        make_audio_case,
        make_grid(n=[1024], function=DIRECTIONS, layout=["stereo-s16", "6-channel-f32"]),
    ),
    "batch_selection": (make_selection_case, make_grid(n=[1000, 8192], density=[5, 50])),
    "batch_and_bitmaps": (make_and_case, make_grid(n=[1000, 2048, 8192])),
    "batch_cull": (
        make_batch_cull_case,
        make_grid(n=[1000], density=[25, 90], size=[16, 32, 64]),
    ),
    "batch_rotate": (make_rotation_case, make_grid(image=["96x80", "640x480"], size=[1, 4])),
    "batch_blit": (make_blit_case, make_grid(sprite=[32, 64])),
    "batch_channel_order": (make_channel_order_case, make_grid(frames=[64, 256], size=[2, 4])),
    "batch_pixel_rows": (
        make_pixel_rows_case,
        make_grid(source_format=["rgb", "rgba"], width=[64, 256]),
    ),
    "batch_tensor": (make_tensor_case, make_grid(rank=[20], axes=["reversed", "random"])),
}
