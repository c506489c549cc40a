// oneTBB's parallel_scan on two threads, for inclusive sums. Its first pass is a loop that the
// compiler can vectorise.
#include "arguments.h"

#include <functional>
#include <oneapi/tbb/blocked_range.h>
#include <oneapi/tbb/parallel_scan.h>
#include <oneapi/tbb/task_arena.h>

namespace {

using Range = tbb::blocked_range<size_t>;

tbb::task_arena &get_arena() {
    static tbb::task_arena arena(2);
    return arena;
}

template <class T, class S> int64_t scan_sums(const job *job, size_t grain) {
    auto *dst = static_cast<T *>(job->out[0]);
    const auto *src = static_cast<const S *>(job->in[0]);
    auto body = [dst, src](const Range &range, T total, bool is_final) {
        T *__restrict out = dst;
        const S *__restrict in = src;
        const size_t end = range.end();
        if (is_final) {
#pragma GCC unroll 4
            for (size_t i = range.begin(); i < end; i++)
                out[i] = total += in[i];
        } else {
            for (size_t i = range.begin(); i < end; i++)
                total += in[i];
        }
        return total;
    };
    get_arena().execute(
        [&] { tbb::parallel_scan(Range(0, job->n, grain), T(), body, std::plus<T>()); });
    return 0;
}

} // namespace

#define CASE(grain, type, T, src_type, S, op, identity)                                            \
    if (SIMDC_##op == SIMDC_ADD && IS_CASE(job, type, src_type, op) && !job->arg[ARG_FLAGS])       \
        return scan_sums<T, S>(job, grain);

IMPLEMENTATION(tbb_scan) {
    FOR_EACH_CASE(1 << 12)
    return -1;
}

IMPLEMENTATION(tbb_scan_coarse) {
    FOR_EACH_CASE(1 << 16)
    return -1;
}
