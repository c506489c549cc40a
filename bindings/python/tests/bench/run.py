"""Times the Python package against NumPy, pyarrow and Polars: one thread each, allocation included.

A ratio is the baseline's time over ours. Each result is checked before it is timed.
"""

import argparse
import os
import statistics
import time
from collections import defaultdict

SUITES = ["faults", "numpy", "short", "filter", "take", "sweep"]
ROUND_SECONDS = 0.002
ONE_THREAD = {"POLARS_MAX_THREADS": "1", "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
AVX2 = {
    "SIMDCOMPACT_BACKEND": "avx2",
    "POLARS_DISABLE_AVX512": "1",
    "ARROW_USER_SIMD_LEVEL": "AVX2",
    "NPY_DISABLE_CPU_FEATURES": "X86_V4 AVX512_ICL AVX512_SPR",
}


def time_call(call, repeats):
    start = time.perf_counter()
    for repetition in range(repeats):
        call(repetition)
    return (time.perf_counter() - start) / repeats


def time_calls(calls, rounds):
    """Returns each implementation's best time. They alternate, since a machine's speed drifts."""
    repeats, best = {}, {}
    for name, call in calls.items():
        count = 1
        while (seconds := time_call(call, count)) * count < ROUND_SECONDS / 2:
            count *= 4
        repeats[name], best[name] = count, seconds
    for _ in range(rounds):
        for name, call in calls.items():
            best[name] = min(best[name], time_call(call, repeats[name]))
    return best


def run_suite(name, cases, rounds):
    print(f"\n{name}: microseconds a call", flush=True)
    ratios = defaultdict(dict)
    for case in cases:
        times = time_calls(case.calls, rounds)
        columns = [
            f"{implementation} {seconds * 1e6:9.2f}" for implementation, seconds in times.items()
        ]
        for group, (ours, *baselines) in case.groups.items():
            ratios[group][case.label] = min(times[baseline] for baseline in baselines) / times[ours]
        shown = dict.fromkeys(f"{ratios[group][case.label]:6.2f}x" for group in case.groups)
        print(f"{case.label:52}", *columns, *shown, sep="  ", flush=True)
    for group, cases in ratios.items():
        worst = min(cases, key=cases.get)
        mean = statistics.geometric_mean(cases.values())
        print(f"{name}, {group}: mean {mean:.2f}x, worst {cases[worst]:.2f}x ({worst})")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("suites", nargs="*", help=f"any of {', '.join(SUITES)} (default: all)")
    parser.add_argument(
        "--isa-level", choices=["native", "avx2"], default="native", help="cap everyone"
    )
    parser.add_argument("--rows", type=int, default=2_000_000, help="of the lineitem table")
    parser.add_argument("--chunks", type=int, default=1, help="of the lineitem table")
    parser.add_argument("--cases", type=int, default=200, help="of the sweep")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    if unknown := set(options.suites) - set(SUITES):
        parser.error(f"no suite named {', '.join(unknown)}")
    # The libraries read these when they are imported.
    os.environ.update(ONE_THREAD | (AVX2 if options.isa_level == "avx2" else {}))
    import array_cases
    import table_cases

    suites = array_cases.SUITES | table_cases.SUITES
    print("backend", array_cases.sc.backend())
    for name in options.suites or SUITES:
        run_suite(name, suites[name](options), options.rounds)


if __name__ == "__main__":
    main()
