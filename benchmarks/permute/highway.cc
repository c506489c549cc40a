// Highway baselines. Some process a whole last vector, which extends into the arrays' padding.
// The inputs are as in cases.py.
#include "matrix_stack.h"

#include <algorithm>
#include <hwy/highway.h>

namespace hn = hwy::HWY_NAMESPACE;

namespace {

// Calls loop(tag, dst, src) with the job's element type.
template <class Loop> int64_t dispatch_lane_size(const job *job, Loop loop) {
    auto call = [&](auto lane) -> int64_t {
        using T = decltype(lane);
        return loop(hn::ScalableTag<T>(), static_cast<T *>(job->out[0]),
                    static_cast<const T *>(job->in[0]));
    };
    switch (job->size) {
    case 1: return call(uint8_t());
    case 2: return call(uint16_t());
    case 4: return call(uint32_t());
    case 8: return call(uint64_t());
    default: return -1;
    }
}

// Interleaves N vectors, which transposes them if they have N lanes.
template <size_t N, class D> HWY_INLINE void zip(D d, hn::Vec<D> (&v)[N]) {
    constexpr size_t rounds = hwy::CeilLog2(N);
    HWY_UNROLL(4)
    for (size_t round = 0; round < rounds; round++) {
        hn::Vec<D> next[N];
        HWY_UNROLL(8)
        for (size_t i = 0; i < N / 2; i++) {
            next[2 * i] = hn::InterleaveWholeLower(d, v[i], v[i + N / 2]);
            next[2 * i + 1] = hn::InterleaveWholeUpper(d, v[i], v[i + N / 2]);
        }
        HWY_UNROLL(16)
        for (size_t i = 0; i < N; i++)
            v[i] = next[i];
    }
}

template <size_t N, class D> HWY_INLINE void unzip(D d, hn::Vec<D> (&v)[N]) {
    constexpr size_t rounds = hwy::CeilLog2(N);
    HWY_UNROLL(4)
    for (size_t round = 0; round < rounds; round++) {
        hn::Vec<D> next[N];
        HWY_UNROLL(8)
        for (size_t i = 0; i < N / 2; i++) {
            next[i] = hn::ConcatEven(d, v[2 * i + 1], v[2 * i]);
            next[i + N / 2] = hn::ConcatOdd(d, v[2 * i + 1], v[2 * i]);
        }
        HWY_UNROLL(16)
        for (size_t i = 0; i < N; i++)
            v[i] = next[i];
    }
}

template <size_t N, class D, class T>
HWY_INLINE void load_rows(D d, const T *src, ptrdiff_t pitch, hn::Vec<D> (&v)[N]) {
    HWY_UNROLL(16)
    for (size_t i = 0; i < N; i++)
        v[i] = hn::LoadU(d, src + static_cast<ptrdiff_t>(i) * pitch);
}

template <size_t N, class D, class T>
HWY_INLINE void store_rows(D d, T *dst, ptrdiff_t pitch, hn::Vec<D> (&v)[N]) {
    HWY_UNROLL(16)
    for (size_t i = 0; i < N; i++)
        hn::StoreU(v[i], d, dst + static_cast<ptrdiff_t>(i) * pitch);
}

template <size_t N, class D, class T>
int64_t deinterleave(D d, T *dst, const T *src, const job *job) {
    for (size_t i = 0, rows = job->n / N, pitch = job->arg[1] / sizeof(T); i < rows;
         i += hn::Lanes(d)) {
        hn::Vec<D> v[N];
        if constexpr (N == 2) {
            hn::LoadInterleaved2(d, src + i * N, v[0], v[1]);
        } else if constexpr (N == 3) {
            hn::LoadInterleaved3(d, src + i * N, v[0], v[1], v[2]);
        } else if constexpr (N == 4) {
            hn::LoadInterleaved4(d, src + i * N, v[0], v[1], v[2], v[3]);
        } else {
            load_rows(d, src + i * N, hn::Lanes(d), v);
            unzip(d, v);
        }
        store_rows(d, dst + i, pitch, v);
    }
    return 0;
}

template <size_t N, class D, class T>
int64_t interleave(D d, T *dst, const T *src, const job *job) {
    for (size_t i = 0, rows = job->n / N, pitch = job->arg[1] / sizeof(T); i < rows;
         i += hn::Lanes(d)) {
        hn::Vec<D> v[N];
        load_rows(d, src + i, pitch, v);
        if constexpr (N == 2) {
            hn::StoreInterleaved2(v[0], v[1], d, dst + i * N);
        } else if constexpr (N == 3) {
            hn::StoreInterleaved3(v[0], v[1], v[2], d, dst + i * N);
        } else if constexpr (N == 4) {
            hn::StoreInterleaved4(v[0], v[1], v[2], v[3], d, dst + i * N);
        } else {
            zip(d, v);
            store_rows(d, dst + i * N, hn::Lanes(d), v);
        }
    }
    return 0;
}

template <bool is_deinterleave> int64_t dispatch_ways(const job *job) {
    return dispatch_lane_size(job, [&](auto d, auto *dst, const auto *src) -> int64_t {
        auto call = [&](auto ways) {
            constexpr size_t N = decltype(ways)::value;
            return is_deinterleave ? deinterleave<N>(d, dst, src, job)
                                   : interleave<N>(d, dst, src, job);
        };
        switch (job->arg[0]) {
        case 2: return call(std::integral_constant<size_t, 2>());
        case 3: return call(std::integral_constant<size_t, 3>());
        case 4: return call(std::integral_constant<size_t, 4>());
        case 8: return call(std::integral_constant<size_t, 8>());
        default: return -1;
        }
    });
}

// Square blocks in registers, within square tiles.
int64_t transpose(const job *job, ptrdiff_t tile) {
    return dispatch_lane_size(job, [&](auto, auto *dst, const auto *src) -> int64_t {
        const hn::CappedTag<hwy::RemoveRef<decltype(*dst)>, 16> d;
        constexpr ptrdiff_t N = hn::MaxLanes(decltype(d)());
        const matrix_stack p = get_matrix_stack(job);
        if (!p.count || p.rows < N || p.columns < N)
            return -1;
        auto block = [=](ptrdiff_t plane, ptrdiff_t x, ptrdiff_t y) {
            hn::Vec<decltype(d)> v[N];
            load_rows(d, src + p.src_start + plane * p.src_plane + y * p.src_row + x, p.src_row, v);
            zip(d, v);
            store_rows(d, dst + p.dst_start + plane * p.dst_plane + x * p.dst_column + y,
                       p.dst_column, v);
        };
        for (ptrdiff_t plane = 0; plane < p.count; plane++)
            for (ptrdiff_t left = 0; left < p.columns; left += tile)
                for (ptrdiff_t top = 0; top < p.rows; top += tile)
                    for (ptrdiff_t x = left; x < std::min(left + tile, p.columns); x += N)
                        for (ptrdiff_t y = top; y < std::min(top + tile, p.rows); y += N)
                            block(plane, std::min(x, p.columns - N), std::min(y, p.rows - N));
        return 0;
    });
}

} // namespace

// One lookup for as many groups as fit a vector, within 128-bit lanes where possible.
IMPLEMENTATION(highway_shuffle) {
    return dispatch_lane_size(job, [&](auto d, auto *dst, const auto *src) -> int64_t {
        using T = hn::TFromD<decltype(d)>;
        constexpr size_t N = hn::MaxLanes(decltype(d)());
        const auto *pattern = static_cast<const int32_t *>(job->in[1]);
        const size_t dst_lanes = job->arg[0];
        const size_t src_lanes = job->arg[1];
        const size_t groups_per_vector = N / std::max(dst_lanes, src_lanes);
        if (!groups_per_vector)
            return -1;
        T lanes[N] = {};
        T fill[N] = {};
        for (size_t group = 0, lane = 0; group < groups_per_vector; group++) {
            for (size_t i = 0; i < dst_lanes; i++, lane++) {
                lanes[lane] = static_cast<T>(group * src_lanes + std::max(pattern[i], 0));
                fill[lane] = pattern[i] < 0 ? 255 : 0;
            }
        }
        auto for_each_vector = [&](auto shuffle_vector) {
            const auto opaque = hn::LoadU(d, fill);
            for (size_t group = 0, end = job->arg[2]; group < end; group += groups_per_vector)
                hn::StoreU(hn::Or(shuffle_vector(hn::LoadU(d, src + group * src_lanes)), opaque), d,
                           dst + group * dst_lanes);
            return 0;
        };
        if constexpr (sizeof(T) == 1) {
            const auto byte_indices = hn::And(hn::LoadU(d, lanes), hn::Set(d, 15));
            if (dst_lanes == src_lanes && 16 % src_lanes == 0)
                return for_each_vector(
                    [=](auto v) { return hn::TableLookupBytes(v, byte_indices); });
        }
        const auto indices = hn::SetTableIndices(d, lanes);
        return for_each_vector([=](auto v) { return hn::TableLookupLanes(v, indices); });
    });
}

IMPLEMENTATION(highway_shuffle_fixed) {
    return dispatch_lane_size(job, [&](auto d, auto *dst, const auto *src) -> int64_t {
        const size_t format = job->arg[3];
        if (format != 1 && format != 3 && format != 4)
            return -1;
        for (size_t i = 0, end = job->arg[2]; i < end; i += hn::Lanes(d)) {
            hn::Vec<decltype(d)> r, g, b, a;
            if (format == 3)
                hn::LoadInterleaved4(d, src + 4 * i, r, g, b, a);
            else
                hn::LoadInterleaved3(d, src + 3 * i, r, g, b);
            if (format == 1)
                hn::StoreInterleaved4(b, g, r, hn::Set(d, 255), d, dst + 4 * i);
            else
                hn::StoreInterleaved3(b, g, r, d, dst + 3 * i);
        }
        return 0;
    });
}

IMPLEMENTATION(highway_deinterleave) {
    return dispatch_ways<true>(job);
}

IMPLEMENTATION(highway_interleave) {
    return dispatch_ways<false>(job);
}

IMPLEMENTATION(highway_reverse) {
    return dispatch_lane_size(job, [&](auto d, auto *dst, const auto *src) -> int64_t {
        const size_t n = job->n;
        if (n % hn::Lanes(d))
            return -1;
        for (size_t i = 0; i < n; i += hn::Lanes(d))
            hn::StoreU(hn::Reverse(d, hn::LoadU(d, src + n - hn::Lanes(d) - i)), d, dst + i);
        return 0;
    });
}

IMPLEMENTATION(highway_transpose) {
    return transpose(job, 64);
}

IMPLEMENTATION(highway_transpose_small) {
    return transpose(job, 16);
}

IMPLEMENTATION(highway_strided) {
    return transpose(job, 64);
}

IMPLEMENTATION(highway_strided_small) {
    return transpose(job, 16);
}
