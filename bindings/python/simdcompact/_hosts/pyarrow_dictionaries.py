"""Gives a result the dictionary objects of its sources.

Exporting a result copies each dictionary that came from a host, since that may keep an earlier
result alive. pyarrow's own object keeps nothing else alive, and needs no copy.
"""

from collections.abc import Sequence
from typing import Any

import pyarrow as pa

from .._arrow import ArrowStream
from .._native import Chunks

# A smaller dictionary takes less time to copy than to attach.
MIN_SHARED_BYTES = 32 << 10


def list_chunks(column: Any) -> list[Any]:
    return [column] if isinstance(column, pa.Array) else list(column.chunks)


def has_large_dictionary(column: Any) -> bool:
    if not pa.types.is_dictionary(column.type) or not len(column):
        return False
    entries = (column if isinstance(column, pa.Array) else column.chunk(0)).dictionary
    # Buffers do not identify a nested array, whose children have offsets of their own.
    is_flat = not entries.type.num_fields and not isinstance(
        entries, pa.ExtensionArray | pa.DictionaryArray
    )
    return is_flat and entries.get_total_buffer_size() >= MIN_SHARED_BYTES


def get_identity(entries: Any) -> tuple[int, ...]:
    buffers = entries.buffers()[0 if entries.null_count else 1 :]
    return entries.offset, len(entries), *(buffer.address for buffer in buffers if buffer)


def detach_dictionaries(chunks: Chunks, sources: Sequence[Any]) -> tuple[Chunks, list[Any]]:
    """Returns `chunks` with empty dictionaries, and the object of the `sources` for each.

    Returns `chunks` itself and no objects if the dictionaries are small or new.
    """
    if not has_large_dictionary(sources[0]):
        return chunks, []
    known = {
        get_identity(chunk.dictionary): chunk.dictionary
        for source in sources
        for chunk in list_chunks(source)
    }
    indices, dictionaries = chunks.split_dictionaries()
    imported = pa.chunked_array(ArrowStream(dictionaries)).chunks
    objects = [known.get(get_identity(entries)) for entries in imported]
    return (chunks, []) if any(entries is None for entries in objects) else (indices, objects)


def attach_dictionary(array: Any, entries: Any) -> Any:
    ordered = array.type.ordered
    return pa.DictionaryArray.from_arrays(array.indices, entries, ordered=ordered, safe=False)
