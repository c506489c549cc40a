"""Arrow data, against pyarrow and Polars and against Python's own lists."""

import datetime
import decimal

import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.compute as pc
import pytest
import simdcompact as sc
from host_samples import chunked
from hypothesis import given
from hypothesis import strategies as st
from samples import generators


def text(rng):
    return "aé🙂z"[rng.integers(4)] * rng.integers(0, 20)


LEAVES = {
    pa.null(): lambda rng: None,
    pa.bool_(): lambda rng: rng.random() < 0.5,
    pa.int8(): lambda rng: int(rng.integers(-128, 128)),
    pa.uint32(): lambda rng: int(rng.integers(2**32)),
    pa.float64(): lambda rng: rng.random(),
    pa.decimal128(15, 2): lambda rng: decimal.Decimal(int(rng.integers(10**9))) / 100,
    pa.date32(): lambda rng: datetime.date.fromordinal(int(rng.integers(700_000, 750_000))),
    pa.duration("us"): lambda rng: datetime.timedelta(seconds=int(rng.integers(10**6))),
    pa.binary(3): lambda rng: rng.bytes(3),
    pa.string(): text,
    pa.large_string(): text,
    pa.string_view(): text,
    pa.binary_view(): lambda rng: rng.bytes(rng.integers(30)),
    pa.dictionary(pa.int8(), pa.string()): text,
    pa.dictionary(pa.uint32(), pa.int64()): lambda rng: int(rng.integers(50)),
}


def parents(children):
    return st.one_of(
        children.map(pa.list_),
        children.map(pa.large_list),
        children.map(lambda child: pa.list_(child, 2)),
        children.map(lambda child: pa.map_(pa.int8(), child)),
        st.tuples(children, children).map(lambda pair: pa.struct({"a": pair[0], "b": pair[1]})),
    )


types = st.recursive(st.sampled_from(list(LEAVES)), parents, max_leaves=3)
lengths = st.integers(0, 150)


def draw_value(rng, kind, nulls):
    if rng.random() < nulls:
        return None
    if kind in LEAVES:
        return LEAVES[kind](rng)
    if pa.types.is_struct(kind):
        return {field.name: draw_value(rng, field.type, nulls) for field in kind}
    if pa.types.is_map(kind):
        return [(key, draw_value(rng, kind.item_type, nulls)) for key in range(rng.integers(3))]
    count = getattr(kind, "list_size", rng.integers(4))
    return [draw_value(rng, kind.value_type, nulls) for _ in range(count)]


@st.composite
def columns(draw, n, kind):
    rng, nulls = draw(generators), draw(st.sampled_from([0, 0.2]))
    return draw(chunked([draw_value(rng, kind, nulls) for _ in range(n)], kind))


def assert_rows(result, original, expected):
    # Under a null struct, pyarrow itself makes indices into an empty dictionary.
    result.validate(full="struct" not in str(result.type) or "dictionary" not in str(result.type))
    assert type(result) is type(original) and result.type == original.type
    assert result.to_pylist() == expected


@given(lengths, types, st.data())
def test_compact_partition_and_expand(n, kind, data):
    values, mask = data.draw(columns(n, kind)), data.draw(columns(n, pa.bool_()))
    pairs = list(zip(values.to_pylist(), mask.to_pylist(), strict=True))
    kept, rest = sc.partition(values, mask)
    assert_rows(sc.compact(values, mask), values, [row for row, flag in pairs if flag])
    assert_rows(rest, values, [row for row, flag in pairs if not flag])
    assert_rows(sc.expand(kept, mask), values, [row if flag else None for row, flag in pairs])


@given(lengths, types, st.data())
def test_gather(n, kind, data):
    values = data.draw(columns(n, kind))
    indices = data.draw(st.lists(st.none() | st.integers(-n, n - 1) if n else st.none()))
    rows = values.to_pylist()
    result = sc.gather(values, data.draw(chunked(indices, pa.int16())))
    assert_rows(result, values, [None if i is None else rows[i] for i in indices])


@given(lengths, types, st.data())
def test_select_and_permutes(n, kind, data):
    a, b = data.draw(columns(n, kind)), data.draw(columns(n, kind))
    mask = data.draw(columns(n, pa.bool_()))
    rows = a.to_pylist()
    triples = list(zip(mask.to_pylist(), rows, b.to_pylist(), strict=True))
    assert_rows(sc.select(mask, a, b), a, [x if flag else y for flag, x, y in triples])
    assert_rows(sc.select(mask, None, b), b, [None if flag else y for flag, _, y in triples])
    assert_rows(sc.reverse(a), a, rows[::-1])
    assert_rows(sc.rotate(a, 1), a, rows[-1:] + rows[:-1])
    planes = sc.deinterleave(a, 3)
    assert_rows(planes[1], a, rows[1::3])
    assert_rows(sc.interleave(planes), a, rows)


@given(lengths, st.data())
def test_scans_and_predicates_treat_nulls_as_pyarrow_does(n, data):
    x, y = (data.draw(columns(n, pa.int8())) for _ in range(2))
    flags = data.draw(columns(n, pa.bool_()))
    sums = pc.cumulative_sum(x.cast(pa.int64()), skip_nulls=True)
    assert sc.scan(x).to_pylist() == sums.to_pylist()
    predicate = ~((sc.each(x) > 0) & (sc.each(x) < y) | flags)
    mask = pc.invert(pc.or_kleene(pc.and_kleene(pc.greater(x, 0), pc.less(x, y)), flags))
    assert sc.compact(y, predicate).to_pylist() == y.filter(mask).to_pylist()


def make_table(n):
    rng = np.random.default_rng(n)
    kinds = [kind for kind in LEAVES if "view" not in str(kind)]
    kinds += [pa.list_(pa.string()), pa.list_(pa.float64(), 2), pa.struct({"a": pa.string()})]
    fields = [pa.array([draw_value(rng, kind, 0.1) for _ in range(n)], kind) for kind in kinds]
    table = pa.table(fields, [f"c{i}" for i in range(len(kinds))], metadata={"made": "here"})
    return table.append_column("when", pa.array(range(n), pa.timestamp("ms", "UTC")))


@pytest.mark.parametrize("density", [0, 0.01, 0.6, 1])
@pytest.mark.parametrize("chunk_count", [1, 3])
def test_tables_come_back_as_the_callers_kind(density, chunk_count):
    table = pa.concat_tables([make_table(1500 + i)[i:] for i in range(chunk_count)])
    rng = np.random.default_rng(0)
    mask = rng.random(len(table)) < density
    indices = rng.integers(len(table), size=int(len(table) * density))
    indices = pa.array(indices, mask=indices % 7 == 0)
    for result, expected in [
        (sc.compact(table, mask), table.filter(mask)),
        (sc.gather(table, indices), table.take(indices)),
        (sc.compact(table.to_reader(), mask).read_all(), table.filter(mask)),
    ]:
        result.validate(full=True)
        assert result.schema.equals(expected.schema, check_metadata=True)
        assert result.to_pydict() == expected.to_pydict()
    batch = table.to_batches()[0]
    assert sc.compact(batch, mask[: len(batch)]).equals(batch.filter(mask[: len(batch)]))

    frame = pl.from_arrow(table, rechunk=False)
    frame = frame.with_columns(rank=pl.col("c1").cast(str).cast(pl.Enum(["true", "false"])))
    for result, expected in [
        (sc.compact(frame, pl.Series(mask)), frame.filter(mask)),
        (sc.gather(frame, pl.Series(indices)), frame.select(pl.all().gather(pl.Series(indices)))),
    ]:
        assert result.schema == expected.schema and result.equals(expected)


def test_polars_series_keep_their_names():
    series = pl.Series("n", [3, None, 4])
    for result, expected in [
        (sc.compact(series, sc.each(series) > 3), [4]),
        (sc.scan(series), [3, None, 7]),
        (sc.select([True, False, False], 0, series), [0, None, 4]),
        (sc.expand(series, [True, False, True, True], 9), [3, 9, None, 4]),
        (sc.invert_permutation(pl.Series("n", [1, 2, 0])), [2, 0, 1]),
    ]:
        assert (result.name, result.to_list()) == ("n", expected)


def test_polars_keeps_the_chunks_after_one_without_elements():
    chunk = pl.Series("tags", [["a"], [], None], pl.List(pl.Categorical))
    series = pl.concat([chunk, chunk], rechunk=False)
    mask = [False, True, True, True, False, True]
    assert sc.compact(series, mask).to_list() == [[], None, ["a"], None]
    assert sc.compact(series.to_frame(), mask).rows() == [([],), (None,), (["a"],), (None,)]


def test_other_producers_get_an_object_with_the_interface():
    class Producer:
        def __arrow_c_array__(self, requested_schema=None):
            return pa.array(["a", "b", None]).__arrow_c_array__()

    result = sc.gather(Producer(), [2, 0])
    assert isinstance(result, sc.ArrowArray) and len(result) == 2
    assert pa.array(result).to_pylist() == pl.Series(result).to_list() == [None, "a"]


def test_no_chunks_and_no_columns():
    nothing = pa.chunked_array([], pa.dictionary(pa.int8(), pa.string_view()))
    assert sc.compact(nothing, pa.chunked_array([], pa.bool_())).type == nothing.type
    assert sc.gather(nothing, pa.array([None], pa.int8())).to_pylist() == [None]
    assert len(sc.compact(pa.table({"a": [1, 2]}).select([]), [True, False])) == 1


def ordered(*dictionaries):
    chunks = [
        pa.DictionaryArray.from_arrays(np.arange(len(d)), pa.array(d, pa.string()), ordered=True)
        for d in map(list, dictionaries)
    ]
    return pa.chunked_array(chunks)


@pytest.mark.parametrize(
    "parts", [("bc", "abc"), ("ac", "", "bc", "ab"), ("c", "abc", "abc"), ("ab", "ac")]
)
def test_ordered_dictionaries_keep_their_order(parts):
    result = sc.reverse(ordered(*parts)).chunk(0)
    assert result.type.ordered and result.dictionary.to_pylist() == [*"abc"]
    assert result.to_pylist() == [*"".join(parts)][::-1]


@pytest.mark.parametrize("parts", [("ab", "ba"), ("ab", "bc", "ca")])
def test_ordered_dictionaries_must_not_contradict_each_other(parts):
    with pytest.raises(ValueError, match="ordered dictionaries contradict each other"):
        sc.reverse(ordered(*parts))


def test_subclasses_count_as_their_library():
    class Frame(pl.DataFrame):
        pass

    class Series(pl.Series):
        pass

    class Metres(pa.ExtensionArray):
        pass

    class Length(pa.ExtensionType):
        def __init__(self):
            super().__init__(pa.int64(), "length")

        def __arrow_ext_serialize__(self):
            return b""

        @classmethod
        def __arrow_ext_deserialize__(cls, storage_type, serialized):
            return cls()

        def __arrow_ext_class__(self):
            return Metres

    for values in Frame({"a": [object()]}), Series([object()]):
        with pytest.raises(TypeError, match="holds Python objects"):
            sc.compact(values, [True])
    for values in Series([1]), pa.ExtensionArray.from_storage(Length(), pa.array([1])):
        assert pa.array(sc.expand(values, [False, True], 9)).to_pylist() == [9, 1]
