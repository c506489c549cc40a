"""The cost of one call on 16 elements, against a budget in units of the loop in plain.c.

The budget is 1 unit, or 2 for a shuffle or a strided copy, plus 0.5 for each further link, column
or way. Every array has a row for each window, and expected results are those of row 0.
"""

import numpy as np
from case import Case, get_array, make_grid, make_job, make_unwritten, store_array

LENGTH = 16
WINDOW_COUNT = 1024
MAX_POOL_BYTES = 1 << 17  # Of one input's windows, which stay in the L2 cache.
EXTRA_ARRAY_BUDGET = 0.5
COPY_BUDGET = 2


def draw_values(seed, length=LENGTH, limit=1 << 32):
    window_count = min(WINDOW_COUNT, MAX_POOL_BYTES // (4 * length))
    return np.random.default_rng(seed).integers(0, limit, (window_count, length), np.uint32)


def unpack_bits(words, count=LENGTH):
    return np.unpackbits(words.view(np.uint8), count=count, bitorder="little").view(bool)


def pack_whole_bytes(bits):
    return np.packbits(bits, bitorder="little")[: bits.size // 8]


def make_unit_case():
    bitmaps, values = store_array("unit mask", draw_values(1, 2)), draw_values(2, 64)[0]
    inputs = [bitmaps, store_array("unit values", values)]
    job = make_job([get_array("unit out", 256)], inputs, 64, 4, [8], len(bitmaps))
    return Case(
        "budget_unit", job, [values[unpack_bits(bitmaps[0], 64)]], variants=("", "_unrolled")
    )


def make_fixed_case(function, inputs, expected, budget=1, args=()):
    """An input with one dimension is the same in every window."""
    inputs = [store_array(f"in{i}", array) for i, array in enumerate(inputs)]
    strides = [array.strides[0] if array.ndim == 2 else 0 for array in inputs]
    window_count = min(len(array) for array in inputs if array.ndim == 2)
    outputs = [get_array(f"out{i}", MAX_POOL_BYTES) for i in range(len(expected))]
    job = make_job(outputs, inputs, LENGTH, 4, strides, window_count, args)
    return Case(f"fixed_{function}", job, expected, baseline_case=make_unit_case(), budget=budget)


BITMAPS, A, B = draw_values(3, 1), draw_values(4), draw_values(5)
INDICES = draw_values(6, limit=LENGTH)
IS_SELECTED = unpack_bits(BITMAPS[0])


def describe_masked_calls():
    """Each of these functions maps a name to its inputs and its expected outputs."""
    a, b, selected, bits = A[0], B[0], IS_SELECTED, INDICES[0] * 0x01234567
    positions = np.flatnonzero(selected)
    ranks = np.cumsum(selected, dtype=np.uint32) - selected
    segment_sums = [np.cumsum(part, dtype=np.uint32) for part in np.split(a, positions)]
    expected = {
        "count": [np.int64([positions.size])],
        "find": [positions[3:4]],
        "compact": [a[selected]],
        "compact_bits": [pack_whole_bytes(unpack_bits(a)[selected])],
        "partition": [a[selected], a[~selected]],
        "expand": [a[ranks] * selected],
        "indices": [np.uint32(positions)],
        "rank": [ranks],
        "mask_store": [selected],
        "select": [np.where(selected, a, b)],
        "apply": [a + b * selected],
        "scan_segments": [np.concatenate(segment_sums)],
    }
    calls = {function: ([BITMAPS, A, B], outputs) for function, outputs in expected.items()}
    return calls | {"bitselect": ([INDICES * 0x01234567, A, B], [(a & bits | b & ~bits)[:4]])}


def describe_indexed_calls():
    a, indices = A[0], INDICES[0]
    scattered, sums = make_unwritten(LENGTH, np.uint32), make_unwritten(LENGTH, np.uint32)
    scattered[indices] = a
    np.add.at(sums, indices, a)
    expected = {
        "gather": a[indices],
        "gather_bits": pack_whole_bytes(unpack_bits(a)[indices]),
        "scatter": scattered,
        "scatter_reduce": sums,
        "find_bad_index": np.flatnonzero(np.append(indices == LENGTH - 1, True))[:1],
    }
    return {function: ([INDICES, A], [output]) for function, output in expected.items()}


def describe_unmasked_calls():
    a, permutations, points = A[0], np.uint32(A.argsort()), draw_values(7, 3 * LENGTH)
    return {
        "shuffle": ([A], [a.reshape(-1, 4)[:, [2, 1, 0, 3]]]),
        "reverse": ([A], [a[::-1]]),
        "rotate": ([A], [np.roll(a, 5)]),
        "invert_permutation": ([permutations], [np.uint32(permutations[0].argsort())]),
        "copy_strided": ([A], [a.reshape(4, 4).T]),
        "copy_path": ([points], [points[0, 1::3]]),
        "scan": ([A], [np.cumsum(a, dtype=np.uint32)]),
    }


def describe_string_calls():
    """The strings have 0 to 8 bytes."""
    offsets = np.pad(draw_values(8, limit=9).cumsum(axis=1, dtype=np.int32), [(0, 0), (1, 0)])
    data = draw_values(9, 2 * LENGTH)[0].view(np.uint8)
    strings, calls = np.split(data, offsets[0, 1:]), {}
    for function, selector, positions in [
        ("compact_strings", BITMAPS, np.flatnonzero(IS_SELECTED)),
        ("gather_strings", INDICES, INDICES[0]),
    ]:
        result = np.concatenate([strings[i] for i in positions])
        result_offsets = np.cumsum([0, *(strings[i].size for i in positions)], dtype=np.int32)
        calls[function] = [selector, offsets, data], [result, result_offsets]
        calls[f"{function}_size"] = [selector, offsets, data], [np.int64([result.size])]
    return calls


CALLS = (
    describe_masked_calls()
    | describe_indexed_calls()
    | describe_unmasked_calls()
    | describe_string_calls()
)


def make_call_case(function):
    if function not in CALLS:
        raise SystemExit(f"function={function}: expected one of {', '.join(CALLS)}")
    is_copy = function in ("shuffle", "copy_strided", "copy_path")
    return make_fixed_case(function, *CALLS[function], COPY_BUDGET if is_copy else 1)


def get_budget(array_count):
    return 1 + EXTRA_ARRAY_BUDGET * (array_count - 1)


def make_links_case(links):
    """The whole chain selects half of the elements, so no link can be skipped."""
    limit = int(0.5 ** (1 / links) * (1 << 32))
    compared = draw_values(10, links * LENGTH)
    expected = A[0][(compared[0].reshape(links, LENGTH) < limit).all(axis=0)]
    return make_fixed_case("links", [compared, A], [expected], get_budget(links), [links, limit])


def draw_address_order(count, order):
    """Returns the row of one buffer that holds each column or way."""
    rows = np.arange(count, dtype=np.uint32)
    return np.random.default_rng(11).permutation(rows) if order == "shuffled" else rows


def make_columns_case(columns, order):
    if order == "shuffled" and columns == 1:
        return None
    values = draw_values(12, columns * LENGTH)[0]
    expected = values.reshape(columns, LENGTH)[:, IS_SELECTED]
    inputs = [BITMAPS, values, draw_address_order(columns, order)]
    case = make_fixed_case("compact_columns", inputs, [expected], get_budget(columns), [columns])
    output = case.job.output_arrays[0][: values.nbytes].view(np.uint32).reshape(columns, LENGTH)
    case.checked_outputs = [output[:, : expected.shape[1]]]
    return case


def make_ways_case(function, ways, order):
    """Each way has 16 elements."""
    if order == "shuffled" and ways == 2:
        return None
    values, rows = draw_values(13, ways * LENGTH), draw_address_order(ways, order)
    if function == "interleave":
        expected = values[0].reshape(ways, LENGTH)[rows].T
    else:
        expected = values[0].reshape(LENGTH, ways).T[rows.argsort()]
    return make_fixed_case(function, [values, rows, rows], [expected], get_budget(ways), [ways])


ORDERS = ["ascending", "shuffled"]
SUITES = {
    "fixed_call": (make_call_case, make_grid(function=CALLS)),
    "fixed_links": (make_links_case, make_grid(links=[1, 3, 8, 64])),
    "fixed_columns": (make_columns_case, make_grid(columns=[1, 12, 256], order=ORDERS)),
    "fixed_ways": (
        make_ways_case,
        make_grid(function=["interleave", "deinterleave"], ways=[2, 12, 256], order=ORDERS),
    ),
}
