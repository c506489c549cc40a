"""Arrow data in and out, through the PyCapsule interface."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from . import _native
from ._columns import Column, check_operand_lengths
from ._masks import Link, Mask, NullableArray, concatenate_links, make_link, store_link
from ._native import Chunks
from ._numpy_rules import Array

# The formats whose values NumPy can hold.
DTYPES = {
    arrow_format: np.dtype(dtype)
    for arrow_format, dtype in zip("bcCsSiIlLefg", "?bBhHiIqQefd", strict=True)
}
DTYPES |= {"l": np.dtype(np.int64), "L": np.dtype(np.uint64)}
FORMATS = {dtype: arrow_format for arrow_format, dtype in DTYPES.items()}

# Metadata with these keys is part of a type: an extension's, or a Polars Enum's or Categorical's.
TYPE_METADATA_PREFIXES = (b"ARROW:extension:", b"_PL_")


class ArrowStream:
    """The result for Arrow data from a library that has no adapter of its own, in chunks."""

    def __init__(self, chunks: Chunks) -> None:
        self._chunks = chunks

    def __len__(self) -> int:
        return len(self._chunks)

    def __arrow_c_schema__(self) -> object:
        return self._chunks.export_schema()

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self._chunks.export_stream()


class ArrowArray(ArrowStream):
    """The same, in one chunk."""

    def __arrow_c_array__(self, requested_schema: object = None) -> tuple[object, object]:
        (array,) = self._chunks.export_arrays()
        return self._chunks.export_schema(), array


class ArrowType(NamedTuple):
    """What decides the meaning of Arrow values. Nullability and other metadata do not."""

    format: str
    field_name: str | None  # of a struct's field
    is_ordered: bool  # a dictionary, or a map's keys
    metadata: dict[bytes, bytes]
    children: tuple["ArrowType", ...]  # and then the dictionary

    def __str__(self) -> str:
        name = f"{self.field_name}: " if self.field_name else ""
        children = f"<{', '.join(map(str, self.children))}>" if self.children else ""
        details = [repr(value.decode(errors="replace")) for value in self.metadata.values()]
        details += ["ordered"] * self.is_ordered
        return f"{name}{self.format!r}{children}" + (f" ({', '.join(details)})" if details else "")


def parse_type(description: tuple[Any, ...]) -> ArrowType:
    arrow_format, field_name, is_ordered, metadata, children = description
    if metadata:
        metadata = {k: v for k, v in metadata.items() if v and k.startswith(TYPE_METADATA_PREFIXES)}
    return ArrowType(
        arrow_format, field_name, is_ordered, metadata, tuple(map(parse_type, children))
    )


def read_stream(stream: object, name: str) -> Chunks:
    schema, arrays, is_finished = _native.read_stream_schema(stream), [], False
    try:
        while not is_finished:  # Python handles Ctrl-C between these calls.
            new_arrays, is_finished = _native.read_stream_arrays(stream)
            arrays += new_arrays
    except OSError as error:
        # A producer written in Python gets the interrupt, and can pass on only a message.
        if "KeyboardInterrupt" in str(error):
            raise KeyboardInterrupt from None
        raise OSError(f"{name} could not be read: {error}") from None
    return Chunks(schema, arrays)


class ArrowSource:
    """An object with the PyCapsule interface, whose schema is known before its data is read."""

    _stream: object = None
    _chunks: Chunks | None = None
    _type: ArrowType | None = None

    def __init__(self, producer: Any, name: str, *, is_in_memory: bool = False) -> None:
        self.producer, self.name = producer, name
        is_stream = hasattr(producer, "__arrow_c_stream__")
        self.is_unread = is_stream and not is_in_memory
        self._is_array = not is_stream or is_in_memory and hasattr(producer, "__arrow_c_array__")

    # These are not cached_property, whose lock before Python 3.12 lets one thread read at a time.
    def export_stream(self) -> object:
        if self._stream is None:
            self._stream = self.producer.__arrow_c_stream__()
        return self._stream

    @property
    def chunks(self) -> Chunks:
        if self._chunks is None:
            if self._is_array:
                schema, array = self.producer.__arrow_c_array__()
                self._chunks = Chunks(schema, [array])
            else:
                self._chunks = read_stream(self.export_stream(), self.name)
            self.is_unread = False
        return self._chunks

    @property
    def schema(self) -> Chunks:
        """Chunks of the same type, which need not have the data."""
        if not self.is_unread:
            return self.chunks
        # Some producers give their stream away when they export it.
        for owner in (self.producer, getattr(self.producer, "schema", None)):
            if hasattr(owner, "__arrow_c_schema__"):
                return Chunks(owner.__arrow_c_schema__(), [])  # type: ignore[union-attr]
        return Chunks(_native.read_stream_schema(self.export_stream()), [])

    @property
    def type(self) -> ArrowType:
        if self._type is None:
            self._type = parse_type(self.schema.describe_type())
        return self._type

    def get_dtype(self) -> np.dtype[Any] | None:
        """Returns None unless the values are plain numbers or booleans."""
        arrow_format, _, _, metadata, children = self.type
        return None if metadata or children else DTYPES.get(arrow_format)

    def read_validity(self, views: Sequence[tuple[Any, Any]]) -> Link | None:
        if not any(validity for _, validity in views):
            return None
        links = []
        for data, validity in views:
            length = data[2] if isinstance(data, tuple) else len(data)
            validity = validity or (np.full((length + 7) // 8, 0xFF, np.uint8), 0, length)
            links.append(make_link(validity))
        return links[0] if len(links) == 1 else concatenate_links(links)

    def read_mask(self) -> Mask:
        """The values must be booleans."""
        views = self.chunks.view_buffers(DTYPES["b"])
        links = [make_link(bitmap) for bitmap, _ in views]
        link = links[0] if len(links) == 1 else concatenate_links(links)
        return NullableArray(np.empty(0), self.read_validity(views)).make_mask(link)

    def read_array(self, untyped_dtype: Any) -> NullableArray:
        if self.type.format == "n":
            length = len(self.chunks)
            return NullableArray(np.zeros(length, untyped_dtype), make_link(np.zeros(length, bool)))
        if (dtype := self.get_dtype()) is None:
            raise TypeError(f"{self.name} must hold numbers or booleans, not Arrow's {self.type}")
        views = self.chunks.view_buffers(dtype)
        arrays = [
            _native.store_booleans(make_link(data)) if dtype.kind == "b" else data
            for data, _ in views
        ]
        data = arrays[0] if len(arrays) == 1 else np.concatenate(arrays or [np.empty(0, dtype)])
        return NullableArray(data, self.read_validity(views))


def convert_to_chunks(array: NullableArray, name: str) -> Chunks:
    """Copies flat numbers or booleans."""
    data: Array = array.data.astype(array.data.dtype.newbyteorder("="), "C", copy=False)
    if data.ndim != 1 or data.dtype not in FORMATS:
        raise TypeError(
            f"{name} has dtype {data.dtype} and shape {data.shape}, expected numbers or booleans"
            " in one dimension to go with Arrow data"
        )
    buffer = store_link(make_link(data))[0][0] if data.dtype.kind == "b" else data
    validity = array.validity and store_link(array.validity)[0][0]
    return Chunks.copy_buffers(FORMATS[data.dtype], len(data), validity, buffer)


class ArrowColumn(Column):
    """`build` takes a result's chunks, and whether their schema is certainly that of the source."""

    def __init__(
        self, source: ArrowSource, build: Callable[[Chunks, bool], Any], *, is_scalar: bool = False
    ) -> None:
        self.source, self.build, self.is_scalar = source, build, is_scalar
        self.name, self.is_unread = source.name, source.is_unread
        if self.is_unread:  # Reject an unsupported type while the stream is still unread.
            self._call(source.schema.take, np.empty(0, np.intp), "raise", None)

    def __len__(self) -> int:
        return len(self.source.chunks)

    def _call(self, method: Callable[..., Chunks], *arguments: object) -> Chunks:
        try:
            return method(*arguments)
        except TypeError:
            raise TypeError(
                f"{self.name} has an Arrow type that is not supported: {self.source.type}"
            ) from None
        except OverflowError:
            raise OverflowError(
                f"the result is too large for the offsets or dictionary indices of {self.name}"
            ) from None
        except ValueError as error:
            raise ValueError(f"{self.name} is not valid Arrow data: {error}") from None

    def filter_rows(self, mask: Mask) -> Any:
        return self.build(self._call(self.source.chunks.filter, mask.link), True)

    def take_rows(self, indices: NullableArray, mode: str) -> Any:
        result = self._call(self.source.chunks.take, indices.data, mode, indices.validity)
        return self.build(result, indices.validity is None)

    def get_model(self, others: Sequence["ArrowColumn"]) -> "ArrowColumn":
        """A scalar's schema has neither the name nor the metadata of a column."""
        return next((column for column in (self, *others) if not column.is_scalar), self)

    def join_chunks(self, parts: Sequence[Chunks]) -> Chunks:
        """Returns all `parts` with this column's schema, made nullable where one of them is."""
        return Chunks(self.source.chunks.export_schema(), []).concatenate(*parts)

    def concatenate(self, others: Sequence["ArrowColumn"]) -> "ArrowColumn":
        model = self.get_model(others)
        joined = model.join_chunks([column.source.chunks for column in (self, *others)])
        source = wrap_chunks(joined, model.name)
        return ArrowColumn(source, lambda result, _: model.build(result, False))

    def select(self, mask: Mask, other: "ArrowColumn") -> Any:
        if self.source.get_dtype() is None:
            return super().select(mask, other)
        check_operand_lengths(mask, [self, other])
        first, second = self.source.read_array(None), other.source.read_array(None)
        data = _native.select(mask.link, first.data, second.data, None)
        validity = None
        if first.validity or second.validity:
            is_valid = [
                _native.store_booleans(operand.validity) if operand.validity else np.ones(1, bool)
                for operand in (first, second)
            ]
            validity = make_link(_native.select(mask.link, is_valid[0], is_valid[1], None))
        model = self.get_model([other])
        result = model.join_chunks([convert_to_chunks(NullableArray(data, validity), self.name)])
        return model.build(result, False)


def has_long_chunks(chunks: Chunks) -> bool:
    """Whether to import a table column by column, which takes some microseconds for each.

    A host keeps all that it imports at once alive for as long as it uses any part.
    """
    return len(chunks) > 2**17 * chunks.count_chunks()


def wrap_chunks(chunks: Chunks, name: str) -> ArrowSource:
    source = ArrowSource(ArrowStream(chunks), name, is_in_memory=True)
    source._chunks = chunks
    return source
