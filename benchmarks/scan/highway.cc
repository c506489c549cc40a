// Highway has no scan, so this baseline composes its primitives: a logarithmic scan of each vector,
// with the carry added last. It accepts whole vectors only, reassociates float sums, and does not
// propagate NaN.
#include "arguments.h"

#include <hwy/highway.h>

namespace hn = hwy::HWY_NAMESPACE;

namespace {

template <uint32_t op, class V> HWY_INLINE V combine(V a, V b) {
    if constexpr (op == SIMDC_ADD)
        return hn::Add(a, b);
    else if constexpr (op == SIMDC_MUL)
        return hn::Mul(a, b);
    else if constexpr (op == SIMDC_XOR)
        return hn::Xor(a, b);
    else
        return op == SIMDC_MAX ? hn::Max(a, b) : hn::Min(a, b);
}

template <uint32_t op, size_t distance, class D, class V>
HWY_INLINE V scan_vector(D d, V lanes, V identity) {
    if constexpr (distance == hn::MaxLanes(D())) {
        return lanes;
    } else {
        V shifted = hn::SlideUpLanes(d, lanes, distance);
        if constexpr (op != SIMDC_ADD && op != SIMDC_XOR)
            shifted = hn::Or(shifted, hn::IfThenElseZero(hn::FirstN(d, distance), identity));
        return scan_vector<op, 2 * distance>(d, combine<op>(shifted, lanes), identity);
    }
}

template <class D, class S> HWY_INLINE auto load_widened(D d, const S *src) {
    if constexpr (sizeof(S) == sizeof(hn::TFromD<D>))
        return hn::LoadU(d, src);
    else
        return hn::PromoteTo(d, hn::LoadU(hn::Rebind<S, D>(), src));
}

template <class T, class S, uint32_t op> int64_t scan(const job *job, T first) {
    const hn::ScalableTag<T> d;
    constexpr size_t lanes = hn::MaxLanes(d);
    const size_t n = job->n;
    const bool exclusive = job->arg[ARG_FLAGS];
    if (n % lanes || (op == SIMDC_MUL && hwy::IsFloat<T>()) || (exclusive && op != SIMDC_ADD))
        return -1;
    auto *dst = static_cast<T *>(job->out[0]);
    const auto *src = static_cast<const S *>(job->in[0]);
    const auto identity = hn::Set(d, first);
    auto carry = identity;
    for (size_t i = 0; i < n; i += lanes) {
        const auto values = load_widened(d, src + i);
        const auto sums = scan_vector<op, 1>(d, values, identity);
        const auto result = !exclusive          ? sums
                            : hwy::IsFloat<T>() ? hn::Slide1Up(d, sums)
                                                : hn::Sub(sums, values);
        hn::StoreU(combine<op>(carry, result), d, dst + i);
        carry = combine<op>(carry, hn::BroadcastLane<lanes - 1>(sums));
    }
    return 0;
}

} // namespace

#define CASE(loop, type, T, src_type, S, op, identity)                                             \
    if (IS_CASE(job, type, src_type, op))                                                          \
        return loop<T, S, SIMDC_##op>(job, identity);

IMPLEMENTATION(highway_scan) {
    FOR_EACH_CASE(scan)
    return -1;
}
