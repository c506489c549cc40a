"""Arrow data from libraries that use the C Data Interface differently from pyarrow."""

import datetime
import decimal

import arro3.core
import duckdb
import nanoarrow as na
import numpy as np
import polars as pl
import pyarrow as pa
import pytest
import simdcompact as sc

ROW_COUNT = 300
LONG_TEXT = "a string too long for its view"
RECORD = pa.struct({"number": pa.int16(), "text": pa.string_view()})
COLUMNS = [
    (pa.bool_(), [True, False]),
    (pa.int8(), [1, -2]),
    (pa.uint64(), [2**64 - 1, 0]),
    (pa.float32(), [0.5, -1.0]),
    (pa.decimal128(20, 2), [decimal.Decimal("1.25")]),
    (pa.date32(), [datetime.date(2020, 2, 29)]),
    (pa.timestamp("us"), [datetime.datetime(2020, 2, 29, 12)]),
    (pa.string(), ["", "ab", LONG_TEXT]),
    (pa.large_binary(), [b"", b"\0"]),
    (pa.string_view(), ["", "ab", LONG_TEXT]),
    (pa.dictionary(pa.int8(), pa.string()), ["ab", LONG_TEXT]),
    (pa.list_(pa.string_view()), [[], [LONG_TEXT, None]]),
    (pa.large_list(pa.int32()), [[], [1, None, 3]]),
    (pa.list_(pa.int32(), 2), [[1, 2], [None, 4]]),
    (pa.map_(pa.string(), pa.int8()), [[], [("a", 1), ("b", None)]]),
    (RECORD, [{"number": 1, "text": LONG_TEXT}, {"number": None, "text": None}]),
]


def make_table():
    rng = np.random.default_rng(0)
    columns = {}
    for i, (data_type, values) in enumerate(COLUMNS):
        rows = [[*values, None][k] for k in rng.integers(len(values) + 1, size=ROW_COUNT)]
        columns[f"c{i}"] = pa.array(rows, data_type)
    return pa.table(columns)


class Stream:
    """Hides a producer's class, so that no adapter converts it."""

    def __init__(self, producer):
        self.producer = producer

    def __arrow_c_stream__(self, requested_schema=None):
        return self.producer.__arrow_c_stream__()


DUCKDB_VIEWS = {"produce_arrow_string_view": True, "arrow_output_version": "1.4"}
PRODUCERS = {
    "nanoarrow": na.Array,
    "arro3": arro3.core.Table.from_arrow,
    "duckdb": lambda table: duckdb.connect().from_arrow(pa.table(table)),
    "duckdb views": lambda table: duckdb.connect(config=DUCKDB_VIEWS).from_arrow(pa.table(table)),
    "polars": lambda table: Stream(pl.from_arrow(pa.table(table))),
}
SHAPES = {
    "whole": lambda table: table,
    "slice": lambda table: table[11:200],
    "chunks": lambda table: pa.concat_tables([table[3:70], table[:0], table[70:]]),
    "empty": lambda table: table[5:5],
}


def read_rows(stream):
    chunks = pa.chunked_array(Stream(stream))
    chunks.validate(full=True)
    return chunks.to_pylist()


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("producer", PRODUCERS)
def test_filter_and_take_agree_with_the_producers_rows(producer, shape):
    table, produce = SHAPES[shape](make_table()), PRODUCERS[producer]
    rows = read_rows(produce(table))
    rng = np.random.default_rng(0)
    for density in 0.02, 0.5:
        mask = rng.random(len(rows)) < density
        result = sc.compact(produce(table), mask)
        expected = [rows[i] for i in np.flatnonzero(mask)]
        assert read_rows(result) == expected
        assert read_rows(produce(result)) == expected
    indices = rng.integers(ROW_COUNT, size=len(rows)) % max(len(rows), 1)
    result = sc.gather(produce(table), indices)
    assert read_rows(result) == read_rows(produce(result)) == [rows[i] for i in indices]


@pytest.mark.parametrize("producer", ["arro3", "duckdb", "polars"])
def test_a_null_index_gives_a_table_a_null_in_each_column(producer):
    table = make_table()
    result = pa.table(sc.gather(PRODUCERS[producer](table), pa.array([None], pa.int8())))
    assert result.to_pylist() == [dict.fromkeys(table.column_names)]


@pytest.mark.parametrize("producer", ["nanoarrow", "arro3", "duckdb views"])
def test_a_result_outlives_its_producers_objects(producer):
    table = pa.table({"text": pa.array([LONG_TEXT] * ROW_COUNT, pa.string_view())})
    for _ in range(10):
        table = sc.reverse(PRODUCERS[producer](table))
    assert read_rows(table) == [{"text": LONG_TEXT}] * ROW_COUNT


def misalign(values, dtype):
    return memoryview(b"." + np.array(values, dtype).tobytes())[1:]


def make_array(data_type, length, buffers, **options):
    return na.c_array_from_buffers(data_type, length, buffers, validation_level="none", **options)


def make_numbers():
    buffers = [b"\x1b", misalign(range(5), np.int64)]
    return make_array(na.int64(), 4, buffers, null_count=-1, offset=1)


HANDMADE_ARRAYS = {
    "unaligned, with an unknown null count": (make_numbers, [1, None, 3, 4]),
    "unknown null count and no validity": (
        lambda: make_array(na.int16(), 2, [None, misalign([7, 8], np.int16)], null_count=-1),
        [7, 8],
    ),
    "offsets on a struct and its child": (
        lambda: make_array(
            na.struct({"a": na.int64()}), 2, [None], offset=1, children=[make_numbers()]
        ),
        [{"a": None}, {"a": 3}],
    ),
    "offsets on a list and its child": (
        lambda: make_array(
            na.list_(na.int64()),
            2,
            [None, misalign([0, 1, 3, 4], np.int32)],
            offset=1,
            children=[make_numbers()],
        ),
        [[None, 3], [4]],
    ),
    "a null list that has elements": (
        lambda: make_array(
            na.list_(na.int64()),
            2,
            [b"\x02", misalign([0, 3, 4], np.int32)],
            children=[make_numbers()],
        ),
        [None, [4]],
    ),
    "empty strings with no data": (
        lambda: make_array(na.string(), 2, [None, misalign([0, 0, 0], np.int32), None]),
        ["", ""],
    ),
    "no rows and no buffers": (lambda: make_array(na.string(), 0, [None, None, None]), []),
}


@pytest.mark.parametrize("name", HANDMADE_ARRAYS)
def test_every_valid_form_of_an_array_is_accepted(name):
    create, rows = HANDMADE_ARRAYS[name]
    assert read_rows(sc.compact(create(), np.ones(len(rows), bool))) == rows
    assert read_rows(sc.reverse(create())) == rows[::-1]
    assert read_rows(sc.interleave([create(), create()])) == [r for r in rows for _ in range(2)]


@pytest.mark.parametrize("dtype", [pl.Int128, pl.UInt128])
def test_polars_128_bit_integers_move_as_they_are(dtype):
    rows = [[2**100 + 1, None], None, [3]]
    result = sc.reverse(Stream(pl.Series(rows, dtype=pl.List(dtype))))
    assert pl.Series(result).equals(pl.Series(rows[::-1], dtype=pl.List(dtype)), check_dtypes=True)


def make_schema(is_nullable):
    """A list's elements stay required, since a null list has none."""
    number = pa.field("number", pa.int8(), is_nullable)
    types = {
        "record": pa.struct([pa.field("inner", pa.struct([number]), is_nullable)]),
        "pair": pa.list_(number, 2),
        "list": pa.list_(number.with_nullable(False)),
    }
    fields = [pa.field(name, t, is_nullable, {"unit": "m"}) for name, t in types.items()]
    return pa.schema([number, *fields], {"origin": "test"})


@pytest.mark.parametrize("convert", [pa.table, arro3.core.Table.from_arrow])
@pytest.mark.parametrize("indices", [[0, 0], [0, None]])
def test_a_null_index_makes_required_fields_nullable(convert, indices):
    row = {"number": 1, "record": {"inner": {"number": 2}}, "pair": [3, 4], "list": [5]}
    table = pa.Table.from_pylist([row], make_schema(False))
    result = pa.table(sc.gather(convert(table), pa.array(indices)))
    result.validate(full=True)
    assert result.schema.equals(make_schema(None in indices), check_metadata=True)
    assert result.to_pylist() == [row, dict.fromkeys(row) if None in indices else row]


def test_a_field_of_a_select_is_nullable_if_it_is_on_either_side():
    required = pa.table({"a": [1, 2]}, pa.schema([pa.field("a", pa.int64(), False)]))
    result = sc.select([True, False], required, pa.table({"a": [3, None]}))
    assert result.equals(pa.table({"a": [1, None]}))
