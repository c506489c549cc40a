// Highway baselines. They process whole vectors, so they only accept lengths that are a multiple of
// 64. The inputs are as in simdcompact.c.
#include "job.h"

#include <hwy/highway.h>

namespace hn = hwy::HWY_NAMESPACE;

namespace {

// Calls loop(tag, dst, a, b) with the job's element type.
template <class Loop> int64_t dispatch_lane_size(const job *job, Loop loop) {
    auto call = [&](auto lane) {
        using T = decltype(lane);
        return loop(hn::ScalableTag<T>(), static_cast<T *>(job->out[0]),
                    static_cast<const T *>(job->in[1]), static_cast<const T *>(job->in[2]));
    };
    switch (job->n % 64 ? 0 : job->size) {
    case 1: return call(int8_t());
    case 2: return call(int16_t());
    case 4: return call(int32_t());
    case 8: return call(int64_t());
    default: return -1;
    }
}

// Calls body(i, bits) for each vector, with a pointer to its mask bits.
template <class D, class Body> HWY_INLINE void for_each_vector(D, const job *job, Body body) {
    constexpr size_t lanes = hn::MaxLanes(D());
    constexpr size_t stride = lanes < 8 ? 8 : lanes;
    const auto *bitmap = static_cast<const uint8_t *>(job->in[0]);
    for (size_t i = 0, n = job->n; i < n; i += stride) {
        if constexpr (lanes >= 8) {
            body(i, bitmap + i / 8);
        } else {
            for (size_t part = 0; part < 8; part += lanes) {
                const uint8_t bits[8] = {static_cast<uint8_t>(bitmap[i / 8] >> part)};
                body(i + part, bits);
            }
        }
    }
}

// Calls body(i, values, lane_mask) for each vector of in[0], selecting values below arg[0].
template <class D, class Body> HWY_INLINE void for_each_comparison(D d, const job *job, Body body) {
    using T = hn::TFromD<D>;
    const auto *src = static_cast<const T *>(job->in[0]);
    const auto limit = hn::Set(d, static_cast<T>(job->arg[0]));
    for (size_t i = 0, n = job->n; i < n; i += hn::Lanes(d)) {
        const auto values = hn::LoadU(d, src + i);
        body(i, values, hn::Lt(values, limit));
    }
}

} // namespace

#define LOOP [job](auto d, auto *dst, [[maybe_unused]] auto *a, [[maybe_unused]] auto *b)->int64_t

IMPLEMENTATION(highway_compact) {
    return dispatch_lane_size(
        job, LOOP {
            size_t k = 0;
            for_each_vector(d, job, [&](size_t i, const uint8_t *bits) {
                k += hn::CompressBitsStore(hn::LoadU(d, a + i), bits, d, dst + k);
            });
            return static_cast<int64_t>(k);
        });
}

IMPLEMENTATION(highway_bytemask) {
    return dispatch_lane_size(
        job, LOOP {
            const hn::Rebind<int8_t, decltype(d)> bytes;
            const auto *mask_bytes = static_cast<const int8_t *>(job->in[0]);
            size_t k = 0;
            for (size_t i = 0, n = job->n; i < n; i += hn::Lanes(d)) {
                uint8_t bits[8] = {};
                hn::StoreMaskBits(bytes, hn::Ne(hn::LoadU(bytes, mask_bytes + i), hn::Zero(bytes)),
                                  bits);
                k += hn::CompressBitsStore(hn::LoadU(d, a + i), bits, d, dst + k);
            }
            return static_cast<int64_t>(k);
        });
}

IMPLEMENTATION(highway_filter) {
    return dispatch_lane_size(
        job, LOOP {
            size_t k = 0;
            for_each_comparison(d, job, [&](size_t, auto values, auto below) {
                k += hn::CompressStore(values, below, d, dst + k);
            });
            return static_cast<int64_t>(k);
        });
}

IMPLEMENTATION(highway_whitespace) {
    const hn::ScalableTag<uint8_t> d;
    // A byte is whitespace if it equals the table entry at its low nibble.
    alignas(16) static const uint8_t spaces[16] = {' ', 0, 0,    0,    0, 0, 0,
                                                   0,   0, '\t', '\n', 0, 0, '\r'};
    const auto table = hn::LoadDup128(d, spaces);
    const auto *text = static_cast<const uint8_t *>(job->in[0]);
    auto *dst = static_cast<uint8_t *>(job->out[0]);
    size_t k = 0;
    for (size_t i = 0, n = job->n; i < n; i += hn::Lanes(d)) {
        const auto bytes = hn::LoadU(d, text + i);
        k += hn::CompressStore(bytes, hn::Ne(hn::TableLookupBytesOr0(table, bytes), bytes), d,
                               dst + k);
    }
    return job->n % 64 ? -1 : static_cast<int64_t>(k);
}

IMPLEMENTATION(highway_partition) {
    return dispatch_lane_size(
        job, LOOP {
            auto *rest = static_cast<decltype(dst)>(job->out[1]);
            size_t k = 0;
            for_each_vector(d, job, [&](size_t i, const uint8_t *bits) {
                const auto values = hn::LoadU(d, a + i);
                hn::CompressStore(values, hn::Not(hn::LoadMaskBits(d, bits)), d, rest + i - k);
                k += hn::CompressBitsStore(values, bits, d, dst + k);
            });
            return static_cast<int64_t>(k);
        });
}

IMPLEMENTATION(highway_expand) {
    return dispatch_lane_size(
        job, LOOP {
            size_t k = 0;
            for_each_vector(d, job, [&](size_t i, const uint8_t *bits) {
                const auto selected = hn::LoadMaskBits(d, bits);
                hn::StoreU(hn::LoadExpand(selected, d, a + k), d, dst + i);
                k += hn::CountTrue(d, selected);
            });
            return static_cast<int64_t>(k);
        });
}

IMPLEMENTATION(highway_indices) {
    return dispatch_lane_size(
        job, LOOP {
            auto indices = hn::Iota(d, 0);
            const auto lanes = hn::Set(d, static_cast<hn::TFromD<decltype(d)>>(hn::Lanes(d)));
            size_t k = 0;
            for_each_vector(d, job, [&](size_t, const uint8_t *bits) {
                k += hn::CompressBitsStore(indices, bits, d, dst + k);
                indices = hn::Add(indices, lanes);
            });
            return static_cast<int64_t>(k);
        });
}

IMPLEMENTATION(highway_select) {
    return dispatch_lane_size(
        job, LOOP {
            for_each_vector(d, job, [&](size_t i, const uint8_t *bits) {
                hn::StoreU(hn::IfThenElse(hn::LoadMaskBits(d, bits), hn::LoadU(d, a + i),
                                          hn::LoadU(d, b + i)),
                           d, dst + i);
            });
            return 0;
        });
}

IMPLEMENTATION(highway_select_if) {
    return dispatch_lane_size(
        job, LOOP {
            for_each_comparison(d, job, [&](size_t i, auto values, auto below) {
                hn::StoreU(hn::IfThenElse(below, values, hn::LoadU(d, b + i)), d, dst + i);
            });
            return 0;
        });
}

IMPLEMENTATION(highway_apply) {
    return dispatch_lane_size(
        job, LOOP {
            for_each_vector(d, job, [&](size_t i, const uint8_t *bits) {
                const auto addend =
                    hn::IfThenElseZero(hn::LoadMaskBits(d, bits), hn::LoadU(d, b + i));
                hn::StoreU(hn::Add(hn::LoadU(d, a + i), addend), d, dst + i);
            });
            return 0;
        });
}

IMPLEMENTATION(highway_mask_store) {
    return dispatch_lane_size(
        job, LOOP {
            auto *bitmap = reinterpret_cast<uint8_t *>(dst);
            uint8_t pending_bits = 0;
            for_each_comparison(d, job, [&](size_t i, auto, auto below) {
                if constexpr (hn::MaxLanes(decltype(d)()) >= 8) {
                    hn::StoreMaskBits(d, below, bitmap + i / 8);
                } else {
                    uint8_t bits[8];
                    hn::StoreMaskBits(d, below, bits);
                    pending_bits = static_cast<uint8_t>(pending_bits >> hn::Lanes(d) |
                                                        bits[0] << (8 - hn::Lanes(d)));
                    bitmap[i / 8] = pending_bits;
                }
            });
            return 0;
        });
}
