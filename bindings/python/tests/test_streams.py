"""A stream can be read only once, so an error that needs no data leaves it unread."""

import gc
import itertools
import signal
import threading

import arro3.core
import duckdb
import nanoarrow
import numpy as np
import polars as pl
import pyarrow as pa
import pytest
import simdcompact as sc

MASK = [True, False]
TABLE = pa.table({"a": [1, 2]})

READERS = {
    "pyarrow": lambda table: table.to_reader(),
    "nanoarrow": nanoarrow.ArrayStream,
    "arro3": arro3.core.RecordBatchReader.from_arrow,
}

ERRORS = {
    "float indices": lambda reader: sc.gather(reader, [0.5]),
    "2-D indices": lambda reader: sc.gather(reader, [[0]]),
    "mode": lambda reader: sc.gather(reader, [0], mode="skip"),
    "out": lambda reader: sc.gather(reader, [0], np.empty(1)),
    "integer mask": lambda reader: sc.compact(reader, [1, 0]),
    "2-D mask": lambda reader: sc.partition(reader, [MASK]),
    "predicate": lambda reader: sc.compact(reader, sc.each(np.arange(2)) > "a"),
    "fill": lambda reader: sc.expand(reader, MASK, 0),
    "2-D mask to expand": lambda reader: sc.expand(reader, [MASK]),
    "scalar": lambda reader: sc.select(MASK, reader, 0),
    "other length": lambda reader: sc.select([True], reader, TABLE),
    "other schema": lambda reader: sc.select(MASK, reader, pa.table({"b": [1, 2]})),
    "array beside it": lambda reader: sc.select(MASK, pa.array([1, 2]), reader),
    "series beside it": lambda reader: sc.select(MASK, pl.Series([1, 2]), reader),
    "frame beside it": lambda reader: sc.interleave([pl.DataFrame({"b": [1, 2]}), reader]),
    "shift": lambda reader: sc.rotate(reader, 0.5),
    "ways": lambda reader: sc.deinterleave(reader, 0),
    "scan": sc.scan,
    "transpose": sc.transpose,
    "permutation": sc.invert_permutation,
    "as a mask": lambda reader: sc.compact(TABLE, reader),
    "as indices": lambda reader: sc.gather(TABLE, reader),
    "as values": lambda reader: sc.scatter(np.zeros(2), [0, 1], reader),
    "compared": lambda reader: sc.count(sc.each(reader) > 0),
    "as an operand": lambda reader: sc.count(sc.each(TABLE["a"]) > reader),
    "as members": lambda reader: sc.count(sc.each(pl.Series([1])).isin(reader)),
}


@pytest.mark.parametrize("producer", READERS)
@pytest.mark.parametrize("error", ERRORS)
def test_an_error_in_the_arguments_leaves_a_reader_unread(producer, error):
    reader = READERS[producer](TABLE)
    with pytest.raises((TypeError, ValueError, IndexError)):
        ERRORS[error](reader)
    assert pa.table(reader).equals(TABLE)


@pytest.mark.parametrize(
    "call",
    [
        lambda stream: sc.scan(stream, "xor"),
        lambda stream: sc.compact(TABLE, stream),
        lambda stream: sc.gather(TABLE, stream),
    ],
)
def test_an_error_in_its_type_leaves_a_stream_of_numbers_unread(call):
    stream = nanoarrow.ArrayStream(pa.chunked_array([[0.5], [1.5]]))
    with pytest.raises((TypeError, IndexError), match="float64"):
        call(stream)
    assert pa.chunked_array(stream).to_pylist() == [0.5, 1.5]


def test_a_predicate_keeps_the_stream_that_it_has_read():
    predicate = sc.each(nanoarrow.ArrayStream(pa.chunked_array([[0], [1, None]]))) > 0.5
    assert [sc.count(predicate), sc.count(~predicate)] == [1, 1]


def make_long_reader():
    """Its batches come from C, where no Python code runs that could handle a signal."""
    batches = itertools.repeat(pa.record_batch({"a": [1]}), 300_000)
    return pa.RecordBatchReader.from_batches(TABLE.schema, batches)


def make_slow_reader():
    def generate():
        while not threading.Event().wait(0.01):
            yield from TABLE.to_batches()

    return pa.RecordBatchReader.from_batches(TABLE.schema, generate())


@pytest.mark.parametrize("make", [make_long_reader, make_slow_reader])
def test_ctrl_c_interrupts_a_long_stream(make):
    reader = make()
    previous = signal.signal(signal.SIGALRM, signal.default_int_handler)
    # An interrupt inside a collector's callback, such as Hypothesis's, would be discarded.
    gc.disable()
    try:
        signal.setitimer(signal.ITIMER_REAL, 0.1)
        with pytest.raises(KeyboardInterrupt):
            sc.reverse(reader)
    finally:
        gc.enable()
        signal.signal(signal.SIGALRM, previous)
    if make is make_long_reader:
        assert reader.read_next_batch().num_rows == 1


PRODUCERS = {
    "nanoarrow": nanoarrow.Array,
    "arro3": arro3.core.ChunkedArray.from_arrow,
    "arro3 reader": arro3.core.ArrayReader.from_arrow,
}


@pytest.mark.parametrize("producer", PRODUCERS)
def test_any_producer_can_be_any_argument(producer):
    def make(*chunks):
        return PRODUCERS[producer](pa.chunked_array(chunks))

    big = 2**53 + 1
    for result, expected in [
        (sc.compact(make([big], [None, 7]), make([True, True], [None])), [big, None]),
        (sc.gather(make(["a"], ["b"]), make([1, None], [-2])), ["b", None, "a"]),
        (sc.select(sc.each(make([1], [2])) < make([2, None]), make([4, 8]), 0), [4, 0]),
        (sc.expand(make([4]), MASK, 2), [4, 2]),
        (sc.select(MASK, None, make(["a", "b"])), [None, "b"]),
        (sc.scan(make([big], [None, 7])), [big, None, big + 7]),
        (sc.interleave([make([1], [3]), pa.array([2])]), [1, 2, 3]),
        (sc.invert_permutation(make([1], [2, 0])), [2, 0, 1]),
    ]:
        assert isinstance(result, sc.ArrowStream)
        assert pa.chunked_array(result).to_pylist() == expected
    with pytest.raises(ValueError, match="2.75 would become"):
        sc.select(MASK, make([4, 8]), 2.75)
    with pytest.raises(TypeError, match="if_false has the Arrow type 'g'"):
        sc.select(MASK, make([4, 8]), make([0.5, 1.5]))


def test_duckdb_reads_the_results_of_its_own_relations():
    relation = duckdb.sql("SELECT range AS n, (n % 2)::VARCHAR::ENUM('0', '1') AS e FROM range(3)")
    for result, expected in [
        (sc.compact(relation, [True, None, True]), [(0, "0"), (2, "0")]),
        (sc.gather(relation, [1, None]), [(1, "1"), (None, None)]),
        (sc.select([True] * 3, sc.reverse(relation), relation), [(2, "0"), (1, "1"), (0, "0")]),
    ]:
        assert duckdb.from_arrow(pa.table(result)).fetchall() == expected
        assert duckdb.sql("FROM result").fetchall() == expected


@pytest.mark.parametrize(
    "call",
    [
        lambda stream: sc.select([0.5, 1.5], pa.array([1, 2]), stream),
        lambda stream: sc.scatter(np.zeros(2), stream, 1, "unknown"),
    ],
)
def test_an_error_in_another_argument_leaves_a_stream_of_numbers_unread(call):
    stream = nanoarrow.ArrayStream(pa.chunked_array([[1], [0]]))
    with pytest.raises((TypeError, ValueError), match=r"^(mask|op) "):
        call(stream)
    assert pa.chunked_array(stream).to_pylist() == [1, 0]
