/* libsimdcompact: vectorised compaction, select, gather, scatter, permutes and scans.
 *
 * What moves is passed flat: a pointer, a length and an element size. Which elements move is a
 * descriptor, and any descriptor works with any operation that takes one.
 *
 * These rules hold for every function:
 *
 * Result: a count of 0 or more, or a negative SIMDC_E* code. Where several errors apply, any of
 * them. The library never prints, aborts or exits.
 *
 * Units: lengths and indices count elements. Only `size` and strides count bytes. Any size from 1
 * up works, and data moves as bits, so NaN payloads and -0.0 survive.
 *
 * Memory: no alignment and no padding is needed. Nothing outside the given arrays is read, and
 * nothing past the result is written. Elements that a call keeps inside its output may be rewritten
 * with their own value, except by a scatter, and by expand or gather with a NULL `fill`. With a
 * length of 0 the matching pointer may be NULL or dangling. A capacity above `n` counts as `n`.
 *
 * Overlap: only the in-place forms that a function names. Any other overlap of an output with an
 * input or another output is SIMDC_EOVERLAP. An output extends as far as the call could write.
 *
 * Failure: a call that updates existing data changes nothing when it fails. A failed call may have
 * written a pure output, within its capacity.
 *
 * Determinism: every backend and thread count gives the same bits, apart from the sign and payload
 * of a NaN that arithmetic produced.
 *
 * Floating point: a call raises no exception that the loop in its contract would not. Tests are
 * quiet comparisons, and an element that is not selected takes part in no arithmetic.
 *
 * Races: inputs must not change during a call. If a mask does, the values are unspecified but
 * capacities still hold.
 *
 * Context: a NULL `ctx` runs the backend that was bound at load time, on the calling thread, with
 * no lock, system call or allocation, an overlapping strided copy aside. A call uses at most 64 KiB
 * of stack.
 */
#ifndef SIMDCOMPACT_H
#define SIMDCOMPACT_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Errors. */
enum {
    /* A NULL array of non-zero length or another missing pointer, a size of 0, a constant that the
     * function does not take, a flag or field that does not apply, or a non-zero `reserved`. */
    SIMDC_EINVAL = -1,
    SIMDC_ECAPACITY = -2, /* An array is too short for the selected elements. */
    SIMDC_ERANGE = -3,    /* An index is out of range. */
    SIMDC_EOVERLAP = -4,  /* An output overlaps another array, and not as an in-place form. */
    SIMDC_EOVERFLOW = -5, /* A length, a size in bytes or a result does not fit its type. */
    SIMDC_ENOMEM = -6,
    SIMDC_EUNSUPPORTED = -7
};

/* Types. Each family of constants has its own range, so swapped arguments are an error. */
enum {
    SIMDC_BIT = 0x20, /* Packed, low bit first, as in Arrow. */
    SIMDC_U8,
    SIMDC_I8,
    SIMDC_U16,
    SIMDC_I16,
    SIMDC_U32,
    SIMDC_I32,
    SIMDC_U64,
    SIMDC_I64,
    SIMDC_F32,
    SIMDC_F64
};

/* Tests. Floats compare as in C. */
enum {
    SIMDC_NE = 0,
    SIMDC_EQ = 0x40,
    SIMDC_LT,
    SIMDC_LE,
    SIMDC_GT,
    SIMDC_GE,
    SIMDC_BETWEEN, /* operand[0] <= x && x <= operand[1] */
    /* x equals one of `operand_count` values. Give both an operand and a count, or neither for the
     * empty set. On bytes the cost does not depend on the set; on wider types it grows with it. */
    SIMDC_IN,
    /* The bits of x differ from those of the element before. The operand is the element before
     * element 0; without one, element 0 is selected. */
    SIMDC_CHANGED,
    SIMDC_NOT = 0x100, /* Or it into a test to negate that test, but not the rest of the chain. */
    /* Or it into one of the six comparisons: the operand is then an array with the data's stride.
     */
    SIMDC_PAIRWISE = 0x200
};

/* Bounds: what becomes of an index outside 0..length-1. With an empty table, WRAP and CLAMP give
 * SIMDC_ERANGE if any index is used. */
enum {
    SIMDC_CHECK = 0,       /* It is SIMDC_ERANGE. */
    SIMDC_FROM_END = 0x60, /* It counts from the end if in -length..-1, else is SIMDC_ERANGE. */
    SIMDC_WRAP,            /* It is reduced modulo the length, to a result that is not negative. */
    SIMDC_CLAMP,           /* It becomes the nearest end. */
    SIMDC_SKIP,            /* It is treated as masked off. */
    SIMDC_TRUST            /* It is undefined behaviour: nothing is checked. */
};

/* Operations. Integers wrap. AND, OR and XOR take integers only. Float MIN and MAX give the bits of
 * one operand: a NaN if either is one, or else by exact value, with -0.0 below +0.0. They do so in
 * any floating-point mode, flush-to-zero included, and raise no floating-point exception. */
enum {
    SIMDC_ADD = 0x80,
    SIMDC_MIN,
    SIMDC_MAX,
    SIMDC_AND,
    SIMDC_OR,
    SIMDC_XOR,
    SIMDC_MUL,
    SIMDC_SUB
};

/* Flags. Each SCALAR flag says that an argument is one element, which is broadcast. */
enum {
    SIMDC_SCALAR_TRUE = 0x1000,
    SIMDC_SCALAR_FALSE = 0x2000,
    SIMDC_SCALAR_SRC = 0x4000,
    SIMDC_EXCLUSIVE = 0x8000
};

/* Kinds of simdc_step. */
enum { SIMDC_STEP_FIELD = 0xA0, SIMDC_STEP_AT, SIMDC_STEP_EACH };

/* Limits. */
enum { SIMDC_MAX_LINKS = 64, SIMDC_MAX_COLUMNS = 256, SIMDC_MAX_RANK = 64 };

/* A choice of backend and of threads. Many threads may share one. */
typedef struct simdc_context simdc_context;

/* Selects element i when `data[i] TEST operand` holds. A NULL mask selects everything, and fields
 * that do not apply must be zero.
 *
 * SIMDC_BIT takes SIMDC_NE (the bit is set) or SIMDC_EQ, and no operand. A chain has at most
 * SIMDC_MAX_LINKS links, the first included; a link that is reached twice counts twice.
 *
 * A link may read an array that compact, partition, expand, select or apply is writing, if its
 * element i lies inside element i of the output or of an in-place `src`. It sees the old values. */
typedef struct simdc_mask {
    const void *data;
    uint32_t type, test;
    size_t bit_offset;    /* SIMDC_BIT only. */
    ptrdiff_t stride;     /* Other types only: bytes between elements, of either sign. 0: packed. */
    const void *operand;  /* Values of `type`. NULL is one zero, where one value is enough. */
    size_t operand_count; /* SIMDC_IN only. */
    const struct simdc_mask *also; /* Optional. The result is (test AND also) OR otherwise. */
    const struct simdc_mask *otherwise;
    size_t reserved;
} simdc_mask;

/* Names an element of a table for each position. */
typedef struct simdc_index {
    const void *data;
    uint32_t type, bounds;  /* Any integer type. */
    const simdc_mask *mask; /* Optional. Where it is false the index is ignored, whatever it is. */
    size_t table_stride;    /* Bytes between table elements, at least `size`. 0: packed. */
    size_t reserved;
} simdc_index;

/* One column of simdc_compact_columns. */
typedef struct simdc_column {
    void *dst;
    const void *src;
    size_t size;
    size_t reserved;
} simdc_column;

/* One step of a path into nested structs and arrays. Fields that do not apply must be zero. */
typedef struct simdc_step {
    uint32_t kind, reserved;
    size_t size;     /* Of the field, or of one element of the array. */
    size_t position; /* A field's offset in bytes, or the index of SIMDC_STEP_AT. */
    size_t length;   /* Of the array. */
} simdc_step;

/* Initialisers for the steps `.member`, `[index]` and `[*]`. */
#define SIMDC_FIELD(type, member)                                                                  \
    {SIMDC_STEP_FIELD, 0, sizeof(((type *)0)->member), offsetof(type, member), 0}
#define SIMDC_AT(element_type, length, index)                                                      \
    {SIMDC_STEP_AT, 0, sizeof(element_type), (index), (length)}
#define SIMDC_EACH(element_type, length) {SIMDC_STEP_EACH, 0, sizeof(element_type), 0, (length)}

/* Values of varying length, as in Arrow: value i is data[offsets[i]..offsets[i + 1]). */
typedef struct simdc_strings {
    const void *offsets; /* One more than there are values. The first need not be 0. */
    const void *data;
    size_t data_size; /* In bytes. */
    uint32_t type;    /* Of the offsets: a 32- or 64-bit integer type. */
    uint32_t reserved;
} simdc_strings;

/* A host's own thread pool. The executor calls task(argument, i) once for each i below `count`, in
 * any order and on any threads, even one at a time, and returns when all have returned. */
typedef void (*simdc_task)(void *argument, size_t i);
typedef void (*simdc_executor)(void *pool, simdc_task task, void *argument, size_t count);

/* Counts the selected elements.
 *
 * Returns how many of the first `n` elements the mask selects. */
int64_t simdc_count(const simdc_context *ctx, size_t n, const simdc_mask *mask);

/* Finds a selected element by its rank.
 *
 * Returns the position of selected element number `k`, counted from 0, or `n` if there are too few.
 * That is also how much input fits an output of `k` elements. */
int64_t simdc_find(const simdc_context *ctx, size_t k, size_t n, const simdc_mask *mask);

/* Copies the selected elements together, in order.
 *
 *     if (m[i]) dst[k++] = src[i];
 *
 * Returns the number selected, or SIMDC_ECAPACITY if that exceeds `capacity`. In place: `dst` may
 * overlap `src` if dst <= src, and then a capacity below `n` is SIMDC_ECAPACITY. */
int64_t simdc_compact(const simdc_context *ctx, void *dst, size_t capacity, const void *src,
                      size_t n, size_t size, const simdc_mask *mask);

/* Compacts several columns by one mask, which is evaluated once.
 *
 * Each column has `n` elements of its own size in `src` and `capacity` in `dst`, and may be
 * compacted in place as in simdc_compact. No column's `dst` may overlap another column. More than
 * SIMDC_MAX_COLUMNS columns is SIMDC_EINVAL. Returns the number of rows selected, or
 * SIMDC_ECAPACITY if that exceeds `capacity`. */
int64_t simdc_compact_columns(const simdc_context *ctx, const simdc_column *columns,
                              size_t column_count, size_t capacity, size_t n,
                              const simdc_mask *mask);

/* Compacts a bitmap.
 *
 * As simdc_compact, but offsets and the capacity count bits, and there is no in-place form. Bits
 * outside the result are kept. Returns the number selected. */
int64_t simdc_compact_bits(const simdc_context *ctx, void *dst, size_t dst_offset, size_t capacity,
                           const void *src, size_t src_offset, size_t n, const simdc_mask *mask);

/* Splits an array into the selected elements and the others, both in order.
 *
 *     if (m[i]) kept[k++] = src[i]; else rest[r++] = src[i];
 *
 * Returns the number selected, or SIMDC_ECAPACITY if either output is too short. In place: `kept`
 * may be `src`, and then a `kept_capacity` below `n` is SIMDC_ECAPACITY. */
int64_t simdc_partition(const simdc_context *ctx, void *kept, size_t kept_capacity, void *rest,
                        size_t rest_capacity, const void *src, size_t n, size_t size,
                        const simdc_mask *mask);

/* Expands packed elements to the selected positions, undoing a compaction.
 *
 *     dst[i] = m[i] ? src[k++] : *fill;
 *
 * A NULL `fill` keeps dst[i]. Returns the number selected, or SIMDC_ECAPACITY if that exceeds
 * `src_length`. */
int64_t simdc_expand(const simdc_context *ctx, void *dst, size_t n, const void *src,
                     size_t src_length, size_t size, const simdc_mask *mask, const void *fill);

/* Lists the selected positions.
 *
 *     if (m[i]) dst[k++] = base + i;
 *
 * `type` is a 32- or 64-bit integer type. Returns the number selected, SIMDC_ECAPACITY if that
 * exceeds `capacity`, or SIMDC_EOVERFLOW if base + n - 1 does not fit `type`. */
int64_t simdc_indices(const simdc_context *ctx, void *dst, size_t capacity, uint32_t type,
                      uint64_t base, size_t n, const simdc_mask *mask);

/* Computes each element's index in the compacted output.
 *
 *     dst[i] = base + k; k += m[i];
 *
 * `type` is a 32- or 64-bit integer type. Returns the number selected, or SIMDC_EOVERFLOW if
 * base + n - 1 does not fit `type`. */
int64_t simdc_rank(const simdc_context *ctx, void *dst, uint32_t type, uint64_t base, size_t n,
                   const simdc_mask *mask);

/* Stores a mask as a bitmap or as bytes.
 *
 *     dst[dst_offset + i] = m[i];
 *
 * `type` is SIMDC_BIT, which keeps the neighbouring bits, or SIMDC_U8, which writes 0 or 1. Returns
 * the number selected. In place: a link may read the very positions that are written. */
int64_t simdc_mask_store(const simdc_context *ctx, void *dst, size_t dst_offset, uint32_t type,
                         size_t n, const simdc_mask *mask);

/* Takes each element from one of two arrays.
 *
 *     dst[i] = m[i] ? if_true[i] : if_false[i];
 *
 * `flags` may hold SIMDC_SCALAR_TRUE and SIMDC_SCALAR_FALSE. Returns `n`. In place: `dst` may be
 * either array. */
int64_t simdc_select(const simdc_context *ctx, void *dst, const void *if_true, const void *if_false,
                     size_t n, size_t size, const simdc_mask *mask, uint32_t flags);

/* Takes each bit from one of two arrays.
 *
 *     dst[i] = (if_true[i] & bits[i]) | (if_false[i] & ~bits[i]);
 *
 * All four arrays have `n` bytes. Returns `n`. In place: `dst` may be any of the inputs. */
int64_t simdc_bitselect(const simdc_context *ctx, void *dst, const void *if_true,
                        const void *if_false, size_t n, const void *bits);

/* Does arithmetic on the selected elements only.
 *
 *     dst[i] = m[i] ? values[i] OP src[i] : values[i];
 *
 * `flags` may hold SIMDC_SCALAR_SRC. Returns `n`. In place: `dst` may be either array. */
int64_t simdc_apply(const simdc_context *ctx, void *dst, const void *values, const void *src,
                    size_t n, uint32_t type, uint32_t op, const simdc_mask *mask, uint32_t flags);

/* Looks elements up in a table.
 *
 *     dst[i] = table[x[i]];
 *
 * Where the index is masked off, dst[i] is *fill, or is not stored to at all if `fill` is NULL.
 * Returns `n`, or SIMDC_ERANGE for an out-of-range index. */
int64_t simdc_gather(const simdc_context *ctx, void *dst, size_t n, const void *table,
                     size_t length, size_t size, const simdc_index *index, const void *fill);

/* Looks bits up in a bitmap.
 *
 * As simdc_gather, but offsets and lengths count bits, and the index takes no `table_stride`. Where
 * the index is masked off the bit is 0. Bits outside the result are kept. Returns `n`. */
int64_t simdc_gather_bits(const simdc_context *ctx, void *dst, size_t dst_offset, size_t n,
                          const void *table, size_t table_offset, size_t length,
                          const simdc_index *index);

/* Stores elements into a table.
 *
 *     table[x[i]] = src[i];
 *
 * In order, so the last duplicate wins. `flags` may hold SIMDC_SCALAR_SRC. Returns `n`, or
 * SIMDC_ERANGE for an out-of-range index, and has then written nothing. */
int64_t simdc_scatter(const simdc_context *ctx, void *table, size_t length, const void *src,
                      size_t n, size_t size, const simdc_index *index, uint32_t flags);

/* Combines elements into a table, as a histogram does.
 *
 *     table[x[i]] = table[x[i]] OP src[i];
 *
 * In order, float sums too. `flags` may hold SIMDC_SCALAR_SRC. Returns `n`, or SIMDC_ERANGE for an
 * out-of-range index, and has then written nothing. */
int64_t simdc_scatter_reduce(const simdc_context *ctx, void *table, size_t length, const void *src,
                             size_t n, uint32_t type, uint32_t op, const simdc_index *index,
                             uint32_t flags);

/* Finds the cause of a SIMDC_ERANGE.
 *
 * Returns the first position whose index is out of range for a table of `length`, or `n`. */
int64_t simdc_find_bad_index(const simdc_context *ctx, size_t n, size_t length,
                             const simdc_index *index);

/* Rearranges the lanes of each group by one pattern.
 *
 *     dst[j] = (a ++ b)[pattern[j]];
 *
 * A group has `src_lanes` elements in `a`, as many in `b` unless that is NULL, and `dst_lanes` in
 * `dst`. Lane -1 gives *fill, or zero if `fill` is NULL. Returns groups * dst_lanes, or
 * SIMDC_ERANGE for any other lane that does not exist. In place: `dst` may be `a`, with equal lanes
 * and groups of up to 4096 bytes. */
int64_t simdc_shuffle(const simdc_context *ctx, void *dst, size_t dst_lanes, const void *a,
                      const void *b, size_t src_lanes, size_t groups, size_t size,
                      const int32_t *pattern, const void *fill);

/* Deinterleaves one array into several.
 *
 *     dst[i % ways][i / ways] = src[i];
 *
 * `total` need not be a multiple of `ways`. A NULL dst[j] is skipped. Returns `total`. */
int64_t simdc_deinterleave(const simdc_context *ctx, void *const *dst, size_t ways, const void *src,
                           size_t total, size_t size);

/* Interleaves several arrays into one.
 *
 *     dst[i] = src[i % ways][i / ways];
 *
 * `total` need not be a multiple of `ways`. Returns `total`. */
int64_t simdc_interleave(const simdc_context *ctx, void *dst, size_t total, const void *const *src,
                         size_t ways, size_t size);

/* Reverses an array.
 *
 *     dst[i] = src[n - 1 - i];
 *
 * Returns `n`. In place: `dst` may be `src`. */
int64_t simdc_reverse(const simdc_context *ctx, void *dst, const void *src, size_t n, size_t size);

/* Rotates an array towards its end, or for a negative `shift` towards its start.
 *
 *     dst[(i + shift) mod n] = src[i];
 *
 * Returns `n`. In place: `dst` may be `src`. */
int64_t simdc_rotate(const simdc_context *ctx, void *dst, const void *src, size_t n, size_t size,
                     int64_t shift);

/* Inverts a permutation.
 *
 *     dst[src[i]] = i;
 *
 * `type` is any integer type. Returns `n`, or SIMDC_ERANGE if a value repeats or lies outside
 * 0..n-1. */
int64_t simdc_invert_permutation(const simdc_context *ctx, void *dst, const void *src, size_t n,
                                 uint32_t type);

/* Copies between two strided layouts: a transpose, a slice or a broadcast.
 *
 * Equals the nested loop over `shape`, of 0 to SIMDC_MAX_RANK axes. Strides may be negative. They
 * may be zero in `src`, but in `dst` only on an axis of length 1 or less. Returns the product of
 * `shape`. In place: the arrays may overlap in any way, and the copy is then as if through a
 * temporary, which it may allocate, or else SIMDC_ENOMEM. */
int64_t simdc_copy_strided(const simdc_context *ctx, void *dst, const ptrdiff_t *dst_strides,
                           const void *src, const ptrdiff_t *src_strides, const size_t *shape,
                           size_t rank, size_t size);

/* Copies between nested structs and arrays, along two paths with wildcards.
 *
 *     a[*].pos[2].v[*] = b[*].w[*];
 *
 * Wildcards are paired in order, and the last step's size is the leaf's. Returns the number of
 * leaves copied, SIMDC_ERANGE for an index past its array, or SIMDC_EINVAL for an empty path, a
 * step that does not fit inside the one before, leaves of unequal size, or wildcards that differ in
 * number or length or are more than SIMDC_MAX_RANK. A failed call has written nothing. In place: as
 * simdc_copy_strided. */
int64_t simdc_copy_path(const simdc_context *ctx, void *dst, const simdc_step *dst_path,
                        size_t dst_steps, const void *src, const simdc_step *src_path,
                        size_t src_steps);

/* Computes running sums, products, extremes or bitwise results.
 *
 *     dst[i] = c = c OP src[i];
 *
 * With SIMDC_EXCLUSIVE in `flags`, dst[i] is `c` before that step. `op` is any but SIMDC_SUB.
 * `dst_type` is `src_type`, a wider integer type that holds all its values, or SIMDC_F64 from
 * SIMDC_F32. `carry`, of `dst_type`, gives the first `c` and receives the last; NULL starts from
 * the identity. A NULL `dst` with a `carry` only reduces. Returns `n`. In place: `dst` may be
 * `src`, with equal types.
 *
 * Float products run in sequential order. Float sums use one fixed association, tile_carry +
 * (group_carry + Sklansky scan of 8), with tiles of 4096 elements counted from element 0.
 * group_carry restarts at -0.0 in each tile and adds each group's last lane. tile_carry is the
 * previous tile's last inclusive value, and at first *carry, or -0.0. Widening converts first, and
 * the exclusive result is the inclusive one shifted by one, with +0.0 first if there is no `carry`.
 * So sums can differ from a sequential loop by rounding, but they never decrease on input that is
 * not negative, and calls chained through `carry` at multiples of 4096 equal one call. A scan
 * raises no floating-point exception but those of the operations in this definition. */
int64_t simdc_scan(const simdc_context *ctx, void *dst, uint32_t dst_type, const void *src,
                   uint32_t src_type, size_t n, uint32_t op, void *carry, uint32_t flags);

/* Scans each segment of an array by itself.
 *
 *     if (m[i]) c = identity;
 *     dst[i] = c = c OP src[i];
 *
 * As simdc_scan, but a segment starts wherever `starts` selects an element. `carry` continues the
 * segment that is open at element 0, and receives the last `c`. A float sum has simdc_scan's
 * association, with everything before its segment taken as -0.0, and an exclusive one starts each
 * segment with +0.0. Returns `n`. */
int64_t simdc_scan_segments(const simdc_context *ctx, void *dst, uint32_t dst_type, const void *src,
                            uint32_t src_type, size_t n, uint32_t op, const simdc_mask *starts,
                            void *carry, uint32_t flags);

/* Copies the selected strings together, in order.
 *
 * `dst_offsets` holds capacity + 1 offsets of the source's type, and starts with 0. Returns
 * the number selected, SIMDC_ECAPACITY if either output is too short, SIMDC_ERANGE if the offsets
 * of a selected string decrease or point outside the data, or SIMDC_EOVERFLOW if the result does
 * not fit the type of the offsets. */
int64_t simdc_compact_strings(const simdc_context *ctx, void *dst_offsets, size_t capacity,
                              void *dst_data, size_t data_capacity, const simdc_strings *src,
                              size_t n, const simdc_mask *mask);

/* Measures the result of simdc_compact_strings.
 *
 * Returns the bytes in the selected strings, or SIMDC_ERANGE or SIMDC_EOVERFLOW as that would. */
int64_t simdc_compact_strings_size(const simdc_context *ctx, const simdc_strings *src, size_t n,
                                   const simdc_mask *mask);

/* Looks strings up in a table.
 *
 * `dst_offsets` holds n + 1 offsets of the table's type, and starts with 0. The index takes
 * no `table_stride`, and where it is masked off the string is empty. Returns `n`, SIMDC_ERANGE for
 * an out-of-range index, or an error as simdc_compact_strings does. */
int64_t simdc_gather_strings(const simdc_context *ctx, void *dst_offsets, size_t n, void *dst_data,
                             size_t data_capacity, const simdc_strings *table, size_t length,
                             const simdc_index *index);

/* Measures the result of simdc_gather_strings.
 *
 * Returns the bytes in the gathered strings, or SIMDC_ERANGE or SIMDC_EOVERFLOW as that would. */
int64_t simdc_gather_strings_size(const simdc_context *ctx, size_t n, const simdc_strings *table,
                                  size_t length, const simdc_index *index);

/* Creates a context.
 *
 * `backend` is "scalar", "sse4", "avx2", "avx512", "avx512vbmi2" or "neon" in any letter case, or
 * NULL for the one bound at load time. `threads` is the maximum that a call may use, the caller's
 * included, or 0 for as many as the affinity mask and the cgroup quota allow. Threads start when a
 * long call first needs them, sleep when idle, block signals, and compute in the caller's
 * floating-point mode. A context still works in the child of a fork. Returns 0, SIMDC_EINVAL for an
 * unknown name, SIMDC_EUNSUPPORTED for a backend that this CPU or this build lacks, or
 * SIMDC_ENOMEM. On failure *ctx is NULL. */
int64_t simdc_context_new(simdc_context **ctx, const char *backend, size_t threads);

/* Creates a context that runs on the host's own thread pool.
 *
 * As simdc_context_new, but it starts no thread. A long call passes `pool` and at most `threads`
 * tasks to `executor`, which must not be NULL. */
int64_t simdc_context_with_executor(simdc_context **ctx, const char *backend, size_t threads,
                                    simdc_executor executor, void *pool);

/* Frees a context and ends its threads.
 *
 * No call may be using it. NULL is allowed. Once every context is freed, dlclose is safe. */
void simdc_context_free(simdc_context *ctx);

/* Gets a context's thread count.
 *
 * Returns the maximum that a call may use, the caller's included: 1 for a NULL `ctx`. */
int64_t simdc_threads(const simdc_context *ctx);

/* Names a context's backend.
 *
 * A NULL `ctx` gives the one bound at load time: the best that the CPU can run, or the best that
 * does not rank above SIMDCOMPACT_BACKEND in the environment. That name may be in any letter case,
 * and is ignored if it is unknown or belongs to another architecture. */
const char *simdc_backend(const simdc_context *ctx);

/* Lists the backends that this CPU can run.
 *
 * Returns the name of number `i`, best first, or NULL past the last. */
const char *simdc_backend_at(size_t i);

/* Describes an error.
 *
 * Returns a static string for any value. */
const char *simdc_strerror(int64_t error);

/* Gives the library's version.
 *
 * Returns a static string of the form "major.minor.patch". */
const char *simdc_version(void);

#ifdef __cplusplus
}
#endif

#endif
