"""Random columns for the differential tests, as pyarrow arrays that each host then converts."""

import datetime
import math
import operator
from decimal import Decimal

import numpy as np
import pyarrow as pa
from hypothesis import strategies as st

COMPARISONS = [operator.lt, operator.le, operator.gt, operator.ge, operator.eq, operator.ne]
ERRORS = (TypeError, ValueError, OverflowError)

MIDNIGHT = datetime.datetime(2020, 1, 2)
FLOATS = [0.0, -1.5, 2.0, 2.75, 0.1, 2.0**53, math.inf, math.nan]
WORDS = ["", "low", "mid", "a string too long for its view"]

# Few values for each type, so that comparisons go both ways. Some do not survive a conversion.
NUMBER_VALUES = {
    pa.int8(): [-128, -1, 0, 2, 127],
    pa.uint8(): [0, 2, 255],
    pa.int32(): [-1, 0, 2, 2**24 + 1],
    pa.int64(): [-1, 0, 2, 2**53, 2**53 + 1],
    pa.uint64(): [0, 2, 2**64 - 1],
    pa.float32(): FLOATS,
    pa.float64(): FLOATS,
}
VALUES = NUMBER_VALUES | {
    pa.bool_(): [False, True],
    pa.string(): WORDS,
    pa.dictionary(pa.int8(), pa.string()): WORDS,
    pa.decimal128(5, 1): [Decimal("2.0"), Decimal("-1.5")],
    pa.date32(): [MIDNIGHT.date(), datetime.date(1999, 12, 31)],
    pa.timestamp("ms"): [MIDNIGHT, MIDNIGHT.replace(microsecond=1000)],
    pa.timestamp("us", "UTC"): [MIDNIGHT.replace(tzinfo=datetime.timezone.utc)],
    pa.duration("ms"): [datetime.timedelta(0), datetime.timedelta(seconds=2)],
    pa.list_(pa.int64()): [[], [2, None]],
    pa.struct({"a": pa.int64()}): [{"a": 2}, {"a": None}],
}
SCALARS = [
    *FLOATS,
    *[0, 2, -1, 300, 2**53 + 1, 2**64 - 1, True, np.int8(2), np.float32(0.1), "low", "other"],
    *[Decimal("2"), Decimal("1.25"), MIDNIGHT, MIDNIGHT.replace(microsecond=1), MIDNIGHT.date()],
    datetime.timedelta(microseconds=1),
]

lengths = st.integers(0, 40)
scalars = st.sampled_from(SCALARS)
number_types = st.sampled_from(list(NUMBER_VALUES))
types = number_types | st.sampled_from(list(VALUES))


@st.composite
def value_lists(draw, length, choices, *, nulls=True):
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    choices = [*choices, None] if nulls and draw(st.booleans()) else choices
    return [choices[i] for i in rng.integers(len(choices), size=length)]


@st.composite
def chunked(draw, rows, data_type):
    """The rows in a few chunks, each of them a slice."""
    cuts = [0, *sorted(draw(st.lists(st.integers(0, len(rows)), max_size=3))), len(rows)]
    offset = draw(st.integers(0, 9))
    parts = [rows[start:end] for start, end in zip(cuts, cuts[1:], strict=False)]
    chunks = [pa.array([None] * offset + part, data_type)[offset:] for part in parts]
    return chunks[0] if len(chunks) == 1 else pa.chunked_array(chunks)


@st.composite
def arrow_columns(draw, length, data_types=types):
    data_type = draw(data_types)
    return draw(chunked(draw(value_lists(length, VALUES[data_type])), data_type))


def boolean_lists(length, *, nulls=True):
    return value_lists(length, [False, True], nulls=nulls)


def index_lists(length, *, nulls=True):
    indices = st.integers(-length, length - 1) if length else st.nothing()
    return st.lists(indices | st.none() if nulls else indices, max_size=30 * (length or nulls))


def call_host(function, *arguments, **options):
    """Returns the host's answer, or None if it has none."""
    try:
        return function(*arguments, **options)
    except Exception:
        return None


def list_answers(predicate):
    """True, False, or None where neither the predicate nor its negation selects."""
    pairs = zip(np.asarray(predicate).tolist(), np.asarray(~predicate).tolist(), strict=True)
    return [{(1, 0): True, (0, 1): False, (0, 0): None}[pair] for pair in pairs]
