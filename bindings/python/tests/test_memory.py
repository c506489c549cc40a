"""What results keep alive, and the result cache under the process's limits."""

import gc
import resource
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import polars as pl
import pyarrow as pa
import pytest
import simdcompact as sc

MEBIBYTE = 2**20
ROW_COUNT = 40_000
PADDING_COLUMN_COUNT = 16
TABLE_BYTES = ROW_COUNT * PADDING_COLUMN_COUNT * 8
WORDS = [f"a string too long for its view: {i}" for i in range(ROW_COUNT)]
REVERSED = np.arange(ROW_COUNT)[::-1]
ALL_ROWS = np.ones(ROW_COUNT, bool)


@pytest.fixture(autouse=True)
def disable_cache():
    """Cached blocks would hide growth."""
    limit = sc.set_cache_limit(0)
    yield
    sc.set_cache_limit(limit)


def get_resident_bytes():
    gc.collect()
    pa.default_memory_pool().release_unused()
    return int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize()


def get_pyarrow_bytes():
    gc.collect()
    return pa.total_allocated_bytes()


def make_table(column):
    padding = {f"c{i}": pa.repeat(i, len(column)) for i in range(PADDING_COLUMN_COUNT)}
    return pa.table({"s": column} | padding)


def make_views(words=WORDS):
    return pa.array(words, pa.string_view())


def make_categories(words=WORDS):
    return pa.array(words).dictionary_encode()


def make_repeated_views(words, row_count):
    """Views of a few strings, whose bytes they share."""
    _, views, *data = make_views(words).buffers()
    rows = np.frombuffer(views, "V16", len(words))[np.arange(row_count) % len(words)]
    views = pa.allocate_buffer(rows.nbytes)
    np.frombuffer(views, "V16")[:] = rows
    return pa.Array.from_buffers(pa.string_view(), row_count, [None, views, *data])


def count_data_bytes(array):
    return sum(buffer.size for buffer in array.buffers()[2:])


TABLES = {
    "views": lambda: make_table(make_views()),
    "few categories": lambda: make_table(make_categories([*"abcd"] * (ROW_COUNT // 4))),
    "many categories": lambda: make_table(make_categories()),
    "categories of views": lambda: make_table(
        pa.DictionaryArray.from_arrays(REVERSED, make_views())
    ),
    "lists of views": lambda: make_table(
        pa.ListArray.from_arrays(np.arange(ROW_COUNT + 1), make_views())
    ),
    "lists of categories": lambda: make_table(
        pa.ListArray.from_arrays(np.arange(ROW_COUNT + 1), make_categories())
    ),
    "chunks": lambda: pa.Table.from_batches(
        make_table(make_categories()).to_batches(ROW_COUNT // 4)
    ),
    "polars strings": lambda: pl.from_arrow(make_table(make_views())),
    "polars categories": lambda: pl.from_arrow(make_table(make_categories())),
}

STEPS = {
    "gather": lambda table: sc.gather(table, REVERSED),
    "compact": lambda table: sc.compact(table, ALL_ROWS),
}


def assert_constant_memory(table, step):
    """Two steps must restore column "s"."""
    expected = pa.table(table)["s"].to_pylist()
    for _ in range(6):
        table = step(table)
    before = get_resident_bytes()
    for _ in range(20):
        table = step(table)
    assert get_resident_bytes() - before < 5 * TABLE_BYTES
    assert pa.table(table)["s"].to_pylist() == expected


@pytest.mark.parametrize("table", TABLES)
@pytest.mark.parametrize("step", STEPS)
def test_a_loop_runs_in_constant_memory(table, step):
    assert_constant_memory(TABLES[table](), STEPS[step])


@pytest.mark.parametrize("make_column", [make_views, make_categories])
def test_a_loop_that_replaces_a_column_runs_in_constant_memory(make_column):
    assert_constant_memory(
        make_table(make_column()),
        lambda table: sc.compact(table.set_column(0, "s", make_column()), ALL_ROWS),
    )


def test_a_loop_that_replaces_its_columns_in_turn_runs_in_constant_memory():
    def step(table):
        table = table.rename_columns({"s": "t", "t": "s"})
        return sc.compact(table.drop_columns("t").append_column("t", make_views()), ALL_ROWS)

    assert_constant_memory(TABLES["views"]().append_column("t", make_views()), step)


@pytest.mark.parametrize("make_column", [make_views, make_categories])
def test_a_loop_through_numpy_runs_in_constant_memory(make_column):
    def step(table):
        numbers = pa.array(table["c0"].chunk(0).to_numpy())
        return sc.compact(make_table(make_column()).set_column(1, "c0", numbers), ALL_ROWS)

    assert_constant_memory(make_table(make_column()), step)


def test_a_loop_through_polars_runs_in_constant_memory():
    assert_constant_memory(
        TABLES["polars strings"](), lambda frame: sc.gather(frame[REVERSED], REVERSED)
    )


SHORT_COUNT = 64
SHORT_MASK = np.arange(SHORT_COUNT) % 3 > 0
SHORT_SOURCES = {
    "pyarrow": lambda: pa.table(
        {"views": make_views(WORDS[:SHORT_COUNT]), "codes": make_categories(WORDS[:SHORT_COUNT])}
    ),
    "polars": lambda: pl.Series(WORDS[:SHORT_COUNT]),
}
REPEATED_CALLS = {
    "compact": lambda values: sc.compact(values, ALL_ROWS[:SHORT_COUNT]),
    "partition": lambda values: sc.partition(values, ALL_ROWS[:SHORT_COUNT])[0],
    "expand": lambda values: sc.expand(values, ALL_ROWS[:SHORT_COUNT]),
    "select": lambda values: sc.select(SHORT_MASK, values, values),
    "gather": lambda values: sc.gather(values, REVERSED[-SHORT_COUNT:]),
    "reverse": sc.reverse,
    "rotate": lambda values: sc.rotate(values, SHORT_COUNT // 2),
    "interleave": lambda values: sc.interleave(sc.deinterleave(values, 2)),
}


@pytest.mark.parametrize("source", SHORT_SOURCES)
@pytest.mark.parametrize("call", REPEATED_CALLS)
def test_ten_thousand_calls_on_their_own_results_run_in_constant_memory(source, call):
    values = expected = SHORT_SOURCES[source]()
    for _ in range(100):
        values = REPEATED_CALLS[call](values)
    before = get_resident_bytes()
    for _ in range(10_000):
        values = REPEATED_CALLS[call](values)
    assert get_resident_bytes() - before < 8 * MEBIBYTE  # pyarrow grows by whole huge pages.
    assert values.equals(expected)


@pytest.mark.parametrize("make_column", [make_views, make_categories])
@pytest.mark.parametrize("step", [2, ROW_COUNT])
def test_a_result_retains_no_other_column(make_column, step):
    before = get_pyarrow_bytes()
    column = make_column()
    column_bytes = get_pyarrow_bytes() - before
    result = sc.compact(make_table(column), np.arange(ROW_COUNT) % step == 0)
    del column
    assert get_pyarrow_bytes() - before < column_bytes + ROW_COUNT
    assert result["s"].to_pylist() == WORDS[::step]
    del result
    assert get_pyarrow_bytes() == before


@pytest.mark.parametrize("convert", [pa.table, pl.from_arrow])
def test_a_column_of_a_result_retains_no_other_column(convert):
    table = convert(make_table(pa.repeat(0, 10 * ROW_COUNT)))
    before = get_resident_bytes()
    column = sc.compact(table, np.ones(len(table), bool))["c1"]
    assert get_resident_bytes() - before < 3 * TABLE_BYTES
    assert column.equals(table["c1"])


@pytest.mark.parametrize(("step", "is_borrowed"), [(2, True), (1000, False)])
@pytest.mark.parametrize("chunk_count", [1, 100])
def test_views_are_borrowed_unless_they_need_few_bytes(step, is_borrowed, chunk_count):
    before = get_pyarrow_bytes()
    table = pa.Table.from_batches(
        pa.table({"s": make_views()}).to_batches(ROW_COUNT // chunk_count)
    )
    result = sc.compact(table, np.arange(ROW_COUNT) % step == 0)
    del table
    assert (get_pyarrow_bytes() > before) == is_borrowed
    assert result["s"].to_pylist() == WORDS[::step]


@pytest.mark.parametrize("step", [33, 5001])
def test_bytes_that_views_share_are_copied_once(step):
    words = ["a" * 20_000, "b" * 20_000]
    before = get_pyarrow_bytes()
    result = sc.compact(make_repeated_views(words, 1_000_000), np.arange(1_000_000) % step == 0)
    assert count_data_bytes(result) == 40_000
    assert get_pyarrow_bytes() == before
    assert result[:2].to_pylist() == words


def test_a_repeated_index_copies_its_string_once():
    result = sc.gather(make_views([f"{i:1000}" for i in range(10_000)]), [7] * 20)
    assert count_data_bytes(result) == 1000 and result.to_pylist() == [f"{7:1000}"] * 20


def get_text_address(column):
    chunk = column.chunk(0) if isinstance(column, pa.ChunkedArray) else column
    return chunk.dictionary.buffers()[2].address


@pytest.mark.parametrize("make_container", [pa.table, pa.record_batch, lambda c: c["s"]])
def test_later_results_share_a_large_dictionary_with_the_first_source(make_container):
    column = make_categories()
    values = expected = make_container({"c": pa.array(REVERSED), "s": column})
    for _ in range(6):
        values = sc.select(ALL_ROWS, sc.compact(sc.reverse(values), ALL_ROWS), values)
        result = values if isinstance(values, pa.Array) else values["s"]
        assert get_text_address(result) == get_text_address(column)
    assert values.equals(expected)


def test_each_chunk_keeps_its_own_dictionary():
    entries = pa.array(WORDS)
    with_null = pa.Array.from_buffers(
        pa.string(), ROW_COUNT, [pa.py_buffer(b"\xfe" * ROW_COUNT), *entries.buffers()[1:]]
    )
    dictionaries = [entries, entries[1:], entries[:-1], with_null]
    column = pa.chunked_array(pa.DictionaryArray.from_arrays([0, None, 1], d) for d in dictionaries)
    mask = np.arange(12) // 3 != 1
    assert sc.compact(column, mask).equals(column.filter(mask))
    assert sc.reverse(column).to_pylist() == column.to_pylist()[::-1]


def test_chunks_share_one_copy_of_a_dictionary():
    lists = pa.ListArray.from_arrays(np.arange(ROW_COUNT + 1), make_categories())
    column = sc.compact(pa.chunked_array([lists[:10], lists[10:99], lists[99:]]), ALL_ROWS)
    assert len({chunk.values.dictionary.buffers()[2].address for chunk in column.chunks}) == 1
    assert column.to_pylist() == lists.to_pylist()


def make_nested_categories(words):
    entries = pa.array([{"words": [word, None]} for word in words])
    return pa.DictionaryArray.from_arrays(np.arange(len(words)), entries)


COLUMNS = {
    "views": make_views,
    "shared views": lambda words: make_repeated_views(
        [word * 100 for word in words[:2]], len(words)
    ),
    "categories": make_categories,
    "nested categories": make_nested_categories,
}


@pytest.mark.parametrize("column", COLUMNS)
def test_a_loop_of_selects_multiplies_no_buffers_or_entries(column):
    rng = np.random.default_rng(0)
    a, b = COLUMNS[column](WORDS[:2000]), COLUMNS[column](WORDS[2000:4000])
    expected = [np.array(side.to_pylist(), object) for side in (a, b)]
    source_bytes = a.get_total_buffer_size() + b.get_total_buffer_size()
    buffer_count = len(a.buffers()) + len(b.buffers())
    for _ in range(16):
        mask = rng.random(2000) < 0.5
        a, b = sc.select(mask, a, b), sc.select(mask, b, a)
        expected = [np.where(mask, *expected), np.where(mask, *expected[::-1])]
        assert a.get_total_buffer_size() <= source_bytes
        assert len(a.buffers()) <= buffer_count + 3
    assert a.to_pylist() == expected[0].tolist()


@pytest.mark.parametrize("column", COLUMNS)
def test_a_loop_of_partitions_multiplies_no_chunks_or_buffers(column):
    source = COLUMNS[column](WORDS[:2000])
    chunked, array = pa.chunked_array([source]), source
    for _ in range(16):
        kept, rest = sc.partition(chunked, np.arange(2000) < 500)
        chunked = pa.chunked_array(kept.chunks + rest.chunks)
        array = pa.concat_arrays(sc.partition(array, np.arange(2000) < 500))
        assert chunked.num_chunks <= 2
        assert len(array.buffers()) <= 2 * len(source.buffers()) + 6
    assert chunked.to_pylist() == array.to_pylist() == source.to_pylist()


@pytest.mark.parametrize("dtype", [pl.String, pl.Categorical])
def test_a_loop_of_partitions_leaves_polars_no_empty_chunks(dtype):
    rng = np.random.default_rng(0)
    series = pl.Series(WORDS[:100], dtype=dtype)
    for _ in range(16):
        series = pl.concat(sc.partition(series, rng.random(100) < 0.5), rechunk=False)
        assert all(series.chunk_lengths())
    assert sorted(series) == sorted(WORDS[:100])


def test_threads_can_share_a_source():
    source = pa.table({"views": make_views(), "codes": make_categories()})

    def reverse_twice(_):
        return all(sc.reverse(sc.reverse(source)).equals(source) for _ in range(30))

    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(reverse_twice, range(4)))


@pytest.mark.parametrize(("limit", "statm_field"), [("RLIMIT_AS", 0), ("RLIMIT_DATA", 5)])
def test_the_cache_leaves_a_limited_address_space_to_numpy(limit, statm_field):
    script = f"""
import resource, numpy as np, simdcompact as sc
values = np.ones(2**26, np.uint8)
used = int(open("/proc/self/statm").read().split()[{statm_field}]) * resource.getpagesize()
resource.setrlimit(resource.{limit}, (used + 3 * values.nbytes // 2, resource.RLIM_INFINITY))
sc.reverse(values)
values.copy()
"""
    subprocess.run([sys.executable, "-c", script], check=True, timeout=100)


def read_mapping_field(array, name):
    """A field of the /proc/self/smaps entry that contains the array's first byte."""
    is_inside = False
    for line in Path("/proc/self/smaps").read_text().splitlines():
        key, _, value = line.partition(" ")
        if not key.endswith(":"):
            start, end = (int(address, 16) for address in key.split("-"))
            is_inside = start <= array.ctypes.data < end
        elif is_inside and key == f"{name}:":
            return value.split()
    raise AssertionError(f"no mapping has the field {name}")


@pytest.mark.parametrize("is_enabled", [False, True])
def test_results_follow_numpys_huge_page_setting(is_enabled):
    previous = np._core.multiarray._set_madvise_hugepage(is_enabled)
    try:
        values = np.ones(2**26, np.uint8)
        expected = "hg" in read_mapping_field(values[2**20 :], "VmFlags")
        for result in sc.reverse(values), sc.reverse(pa.array(values[: 2**22])).to_numpy():
            assert ("hg" in read_mapping_field(result, "VmFlags")) == expected
    finally:
        np._core.multiarray._set_madvise_hugepage(previous)


def test_the_default_cache_limit_follows_the_cgroups_limit(monkeypatch):
    unlimited = sc._settings.get_default_cache_limit()
    monkeypatch.setattr(sc._native, "get_cgroup_memory_limit", lambda: 256 * MEBIBYTE)
    assert sc._settings.get_default_cache_limit() == min(unlimited, 16 * MEBIBYTE)
