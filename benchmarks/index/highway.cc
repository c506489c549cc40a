// Highway baselines. They check no index, and only accept lengths that are a
// multiple of 64. The inputs are as in simdcompact.c.
#include "job.h"

#include <hwy/highway.h>

namespace hn = hwy::HWY_NAMESPACE;

namespace {

// Loads indices into lanes as wide as those of `d`.
template <class D, class Index> HWY_INLINE auto load_indices(D, const Index *x) {
    const hn::RebindToUnsigned<D> du;
    const hn::Rebind<Index, D> dx;
    if constexpr (sizeof(Index) == sizeof(hn::TFromD<D>))
        return hn::LoadU(du, x);
    else if constexpr (sizeof(Index) < sizeof(hn::TFromD<D>))
        return hn::PromoteTo(du, hn::LoadU(dx, x));
    else
        return hn::TruncateTo(du, hn::LoadU(dx, x));
}

// Calls loop(tag, out, indices, in) with the job's types, and as many lanes as the wider one has.
template <class Loop> int64_t dispatch_types(const job *job, Loop loop) {
    auto dispatch_width = [&](auto lane) -> int64_t {
        auto call = [&](auto index) -> int64_t {
            using T = decltype(lane);
            using Index = decltype(index);
            return loop(hn::CappedTag<T, HWY_LANES(Index)>(), static_cast<T *>(job->out[0]),
                        static_cast<const Index *>(job->in[0]), static_cast<const T *>(job->in[1]));
        };
        switch (job->arg[1]) {
        case 1: return call(uint8_t());
        case 2: return call(uint16_t());
        case 4: return call(uint32_t());
        default: return call(uint64_t());
        }
    };
    switch (job->n % 64 ? 0 : job->size) {
    case 1: return dispatch_width(uint8_t());
    case 2: return dispatch_width(uint16_t());
    case 4: return dispatch_width(uint32_t());
    case 8: return dispatch_width(uint64_t());
    default: return -1;
    }
}

// Calls body(i, indices) for each vector.
template <class D, class Index, class Body>
HWY_INLINE int64_t for_each_vector(D d, const job *job, const Index *x, Body body) {
    HWY_UNROLL(4)
    for (size_t i = 0, n = job->n; i < n; i += hn::Lanes(d))
        body(i, load_indices(d, x + i));
    return 0;
}

} // namespace

IMPLEMENTATION(highway_gather) {
    return dispatch_types(job, [&](auto d, auto *dst, auto *x, auto *table) -> int64_t {
        if constexpr (sizeof *dst >= 4)
            return for_each_vector(d, job, x, [=](size_t i, auto indices) {
                const hn::RebindToSigned<decltype(d)> di;
                hn::StoreU(hn::GatherIndex(d, table, hn::BitCast(di, indices)), d, dst + i);
            });
        return -1;
    });
}

IMPLEMENTATION(highway_gather_registers) {
    return dispatch_types(job, [&](auto d, auto *dst, auto *x, auto *table) -> int64_t {
        const size_t length = job->arg[0];
        const auto low = hn::LoadU(d, table);
        const auto high = hn::LoadU(d, table + hn::Lanes(d));
        if constexpr (sizeof *dst == 1) {
            const auto table_128 = hn::LoadDup128(hn::ScalableTag<uint8_t>(), table);
            if (length <= 16)
                return for_each_vector(d, job, x, [=](size_t i, auto indices) {
                    hn::StoreU(hn::TableLookupBytes(table_128, indices), d, dst + i);
                });
        }
        if (length <= hn::Lanes(d))
            return for_each_vector(d, job, x, [=](size_t i, auto indices) {
                hn::StoreU(hn::TableLookupLanes(low, hn::IndicesFromVec(d, indices)), d, dst + i);
            });
        if (length <= 2 * hn::Lanes(d))
            return for_each_vector(d, job, x, [=](size_t i, auto indices) {
                hn::StoreU(hn::TwoTablesLookupLanes(d, low, high, hn::IndicesFromVec(d, indices)),
                           d, dst + i);
            });
        return -1;
    });
}

IMPLEMENTATION(highway_scatter) {
    return dispatch_types(job, [&](auto d, auto *table, auto *x, auto *src) -> int64_t {
        if constexpr (sizeof *table >= 4)
            return for_each_vector(d, job, x, [=](size_t i, auto indices) {
                const hn::RebindToSigned<decltype(d)> di;
                hn::ScatterIndex(hn::LoadU(d, src + i), d, table, hn::BitCast(di, indices));
            });
        return -1;
    });
}
