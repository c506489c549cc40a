/* Primitives for indices, in portable C. The comments state what each does on every ISA. */
#pragma once

#include <primitives.h>

/* Tables of up to this many bytes are quicker to look up with shuffles than with loads. If it is
 * not 0, the ISA has:
 *
 * look_up_first_chunk(chunk, offsets) and then look_up_chunk(found, chunk, offsets): bytes whose
 * offset is below LOOKUP_CHUNK_BYTES become chunk[offset]. That holds for each byte in one call
 * only.
 *
 * narrow_pair(a, b, size): halves the lanes, whose values fit. Each 16 bytes of the result come
 * from the same 16 of `a` and then of `b`.
 *
 * reorder_packed_bytes(bytes, from, to): reorders bytes that were narrowed from `from` vectors so
 * that zipping their 128-bit lanes into `to` vectors restores their order. */
#define LOOKUP_BYTES 0

/* If it is not 0, the ISA permutes and gathers lanes of 4 and 8 bytes:
 *
 * look_up_in_pair(low, high, offsets, size) looks lanes up in two vectors, and look_up_lanes(table,
 * offsets, size) in as much of two as one instruction reaches, which is LANE_LOOKUP_BYTES.
 *
 * load_as_u64(from) zero-extends values of 4 bytes, and store_narrowed(to, lanes, size) cuts lanes
 * of 4 bytes down to 1 or 2.
 *
 * add_selected(mask, sums, addends, size) adds the lanes that `mask` selects.
 *
 * gather_lanes(to, table, indices, width, size) copies VEC_BYTES / max(width, size) elements. It
 * reads the indices as signed. */
#define LANE_LOOKUP_BYTES 0

/* With HAS_STREAMING, stream16(to, value) is vec_stream for a vec128. */
