"""Writes the C definitions of the lookup tables that tables.h declares."""

import sys
from collections.abc import Sequence
from pathlib import Path

KEEP = 0x80  # The shuffle index of a lane that expansion leaves alone.
SHAPES = [
    (8, 1),
    (8, 2),
    (4, 2),
    (4, 4),
    (4, 8),
    (2, 4),
    (2, 8),
]  # lanes, and shuffle units in each


def selected(bits: int, lanes: int) -> list[int]:
    return [lane for lane in range(lanes) if bits >> lane & 1]


def rank(bits: int, lane: int) -> int:
    return len(selected(bits, lane))


def compress(bits: int, lanes: int, units: int) -> list[int]:
    indices = [lane * units + unit for lane in selected(bits, lanes) for unit in range(units)]
    return indices + [0] * (lanes * units - len(indices))


def expand(bits: int, lanes: int, units: int) -> list[int]:
    return [
        rank(bits, lane) * units + unit if bits >> lane & 1 else KEEP
        for lane in range(lanes)
        for unit in range(units)
    ]


def repeated(nibble: int, times: int) -> int:
    return sum((2**times - 1) << lane * times for lane in selected(nibble, 4))


def braces(values: Sequence[object]) -> str:
    return "{" + ", ".join(map(str, values)) + "}"


def tables() -> dict[str, list[str]]:
    fields = {
        "bit_counts": [str(rank(bits, 8)) for bits in range(256)],
        "ranks": [braces([rank(bits, lane) for lane in range(8)]) for bits in range(256)],
        "positions": [braces(compress(bits, 8, 1)) for bits in range(256)],
        "repeated_nibbles": [
            braces([repeated(nibble, times) for nibble in range(16)]) for times in range(8)
        ],
        "quotients": [braces([i // max(divisor, 1) for i in range(65)]) for divisor in range(65)],
    }
    for rule in (compress, expand):
        for lanes, units in SHAPES:
            rows = [braces(rule(bits, lanes, units)) for bits in range(1 << lanes)]
            fields[f"{rule.__name__}_{lanes}x{units}"] = rows
    return fields


def main() -> None:
    fields = "".join(f"    .{name} = {braces(rows)},\n" for name, rows in tables().items())
    Path(sys.argv[1]).write_text(
        f'#include "common/tables.h"\n\nconst struct tables simdc_tables = {{\n{fields}}};\n'
    )


if __name__ == "__main__":
    main()
