"""Draws cases at random, between the values of the grids."""

import math
import random
import re

# These suites have threads or a fixed length.
EXCLUDED_SUITES = re.compile("^(batch|fixed|threads)_|tbb|short|tiny|long")


def draw_log_uniform(rng, low, high):
    return math.exp(rng.uniform(math.log(low), math.log(high)))


def draw_length(rng):
    return int(draw_log_uniform(rng, 256, 1 << 21))


def draw_density(rng):
    minority = round(draw_log_uniform(rng, 0.05, 50), 2)
    return minority if rng.random() < 0.7 else round(100 - minority, 2)


def draw_sides(rng):
    n = draw_length(rng)
    rows = int(draw_log_uniform(rng, 2, n / 2))
    return f"{rows}x{-(-n // rows)}"


def draw_axis(rng, axis, choices):
    choice = rng.choice(choices)
    numbers = [each for each in choices if not isinstance(each, str)]
    if axis == "n":
        return draw_length(rng)
    if axis == "side":
        return draw_sides(rng)
    if axis == "size" and 12 in choices and rng.random() < 0.3:
        return rng.choice([3, 6, 24, 40])
    if axis == "width" and choice == 4:
        return rng.choice([4, 8])
    if isinstance(choice, str):
        return choice
    if axis == "density":
        return draw_density(rng)
    if axis in ("table", "length", "max_size", "ways", "pattern"):
        return round(draw_log_uniform(rng, min(numbers) * 0.8, max(numbers)))
    return choice


def draw_cases(suites, count, seed):
    """Yields a suite's name, its axes, and the arrays' offset from a cache line."""
    rng = random.Random(seed)
    names = sorted(name for name in suites if not EXCLUDED_SUITES.search(name))
    if not names:
        raise SystemExit(f"--sweep does not apply to {', '.join(suites)}")
    for _ in range(count):
        name = rng.choice(names)
        axes = {axis: draw_axis(rng, axis, choices) for axis, choices in suites[name][1].items()}
        yield name, axes, rng.choice([0, 8, 16, 16, 32, 40])
