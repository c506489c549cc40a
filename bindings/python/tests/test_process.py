"""Threads, memory and imports."""

import os
import pickle
import resource
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pyarrow as pa
import pytest
import simdcompact as sc

x = np.random.default_rng(0).integers(-99, 99, 3_000_000)
MEBIBYTE = 2**20


def run(*arguments, **environment):
    command = [sys.executable, *arguments]
    return subprocess.check_output(command, env=os.environ | environment, text=True, timeout=100)


def get_resident_bytes():
    return int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize()


def test_threads_give_the_same_answer_while_their_number_changes():
    def work(count):
        sc.set_threads(count)
        return (
            np.array_equal(sc.compact(x, sc.each(x) > 0), x[x > 0])
            and np.array_equal(sc.scan(x), x.cumsum())
            and np.array_equal(sc.gather(pa.array(x), x), x[x])
        )

    try:
        with ThreadPoolExecutor(3) as pool:
            assert all(pool.map(work, [0, 1, 2, 3, 2, 4]))
        sc.set_threads(3)
        assert sc.threads() == 3
    finally:
        sc.set_threads(1)


@pytest.mark.parametrize("values", [x, sc.compact(pa.array(x), x < 99)])
def test_long_calls_release_the_gil(values):
    go, ran, mask = threading.Event(), [], x > 0
    other = threading.Thread(target=lambda: go.wait() and ran.append(True))
    interval = sys.getswitchinterval()
    sc.compact(values, mask)
    sys.setswitchinterval(1000)  # Now only a call that gives up the GIL lets the other thread run.
    try:
        other.start()
        go.set()
        assert any(len(sc.compact(values, mask)) and ran for _ in range(500))
    finally:
        sys.setswitchinterval(interval)
        other.join()


def test_small_results_pin_nothing():
    sc.compact(x, x < 99)  # It leaves a large block to be reused.
    before = get_resident_bytes()
    results = [sc.compact(x, sc.each(x) == 7) for _ in range(40)]
    assert all(result.flags.owndata for result in results)
    assert get_resident_bytes() - before < 3 * sum(result.nbytes for result in results)


def test_freed_results_are_reused_within_the_limit():
    limit = sc.set_cache_limit(0)
    try:
        before = get_resident_bytes()
        sc.scan(x)
        assert get_resident_bytes() - before < MEBIBYTE
        sc.set_cache_limit(2 * x.nbytes)
        assert len({sc.scan(x).ctypes.data for _ in range(3)}) == 1
        results = [sc.scan(x) for _ in range(5)]
        del results
        assert x.nbytes / 2 < get_resident_bytes() - before < 2 * x.nbytes + MEBIBYTE
    finally:
        sc.set_cache_limit(limit)


def test_a_result_can_be_resized():
    result = sc.scan(x[:100_000])
    result.resize(500_000, refcheck=False)
    assert np.array_equal(result[:100_000], x[:100_000].cumsum()) and not result[100_000:].any()


def test_calls_keep_no_reference():
    values, mask, indices = x[:100].copy(), x[:100] > 0, np.array([0, 100])
    objects = [values, mask, indices, values.dtype, NotImplemented]
    counts = []
    for _ in range(3):
        sc.compact(values[::-1], sc.each(values) > 0)
        sc.compact(values, mask, values.copy())
        sc.select(mask, values, 0)
        sc.partition(values, mask)
        sc.scan(values)
        sc.compact(pa.array(values), mask)
        with pytest.raises(IndexError):
            sc.gather(values, indices)
        counts.append([sys.getrefcount(item) for item in objects])
    assert counts[1] == counts[2]


def test_functions_can_be_pickled_and_take_keywords():
    assert pickle.loads(pickle.dumps([sc.compact, sc.gather])) == [sc.compact, sc.gather]
    assert sc.compact(mask=[True, False], values=[5, 6]).tolist() == [5]


def test_it_needs_neither_arrow_library_and_takes_a_backend():
    script = """
import sys
sys.modules["pyarrow"] = sys.modules["polars"] = None
import simdcompact as sc
print(sc.backend(), sc.compact([1, 2], [False, True]))
"""
    assert run("-c", script, SIMDCOMPACT_BACKEND="scalar") == "scalar [2]\n"


def test_the_dask_example():
    assert "rows kept" in run(Path(__file__).parent.parent / "examples/dask_partitions.py")
