"""Seeded masks and values, and their forms for NumPy, pyarrow and Polars."""

import functools

import numpy as np
import polars as pl
import pyarrow as pa
from case import get_array, store_array

POOL_BITS = 1 << 22  # Repetitions take successive windows of at least this many mask bits.


@functools.lru_cache(maxsize=2)
def draw_mask(density, n):
    """Booleans: `density` percent set, or in "runs", or at a density that is "changing"."""
    rng = np.random.default_rng(1)
    if density == "runs":
        lengths = rng.geometric(1 / 1000, n // 500 + 9)
        return np.repeat(np.arange(lengths.size) % 2 == 1, lengths)[:n]
    if density == "changing":
        lengths = rng.geometric(1 / 5000, n // 2500 + 9)
        levels = rng.choice(np.float32([0.1, 1, 3, 10, 25, 50, 90, 99.9]), lengths.size)
        density = np.repeat(levels, lengths)[:n]
    return rng.random(n, np.float32) * 100 < density


class MaskWindows:
    """A pool of booleans, of which each repetition takes the next `n`."""

    def __init__(self, density, n, pool_length=POOL_BITS):
        self.n = n
        self.stride = -(-n // 64) * 64
        self.window_count = max(1, min(pool_length // self.stride, 8192))
        self.pool = draw_mask(density, max(POOL_BITS, self.stride))[
            : self.window_count * self.stride
        ]
        self.first_window = self.pool[:n]

    def convert_windows(self, values, convert=lambda window: window):
        starts = range(0, min(self.window_count, 64) * self.stride, self.stride)
        return Cycle(convert(values[start : start + self.n]) for start in starts)

    def store_bitmap(self):
        return store_array("mask", np.packbits(self.pool, bitorder="little"))


class Cycle(list):
    def __call__(self, repetition):
        return self[repetition % len(self)]


@functools.cache
def get_random_block():
    return np.random.default_rng(2).integers(0, 256, 1_000_003, np.uint8)


def make_values(name, n, size):
    result = get_array(name, n * size)
    block = np.roll(get_random_block(), len(name))
    for start in range(0, result.size, block.size):
        result[start : start + block.size] = block[: result.size - start]
    return result.view(f"i{size}" if size in (1, 2, 4, 8) else f"V{size}")


def convert_to_arrow(column):
    if column.dtype.kind != "V":
        return pa.array(column)
    arrow_type = pa.decimal128(38) if column.itemsize == 16 else pa.binary(column.itemsize)
    return pa.Array.from_buffers(
        arrow_type, len(column), [None, pa.py_buffer(column.view(np.uint8))]
    )


def convert_to_polars(column):
    """None for a size that Polars has no fixed-width type for."""
    if column.dtype.kind == "V" and column.itemsize != 16:
        return None
    return pl.from_arrow(convert_to_arrow(column))
