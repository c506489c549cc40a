"""The sets of suites that have one summary, and that summary's statistics."""

import fnmatch
import statistics
from collections import defaultdict
from typing import NamedTuple


class Group(NamedTuple):
    title: str
    patterns: str  # Suite names or wildcards, separated by spaces.

    def has_suite(self, name):
        return any(fnmatch.fnmatch(name, pattern) for pattern in self.patterns.split())


GROUPS = {
    "batches": Group("Whole jobs on batches", "batch_*"),
    "fixed_cost": Group("Fixed cost: budget / time", "fixed_*"),
    "two_threads": Group("Two threads, against two calls on half each", "threads_halves"),
    "compaction": Group("Compaction by bitmap", "compact"),
    "masked": Group(
        "Other masked operations",
        "bytemask filter whitespace q6 partition expand indices rank select select_if apply"
        " bitselect mask_store count find compact_bits",
    ),
    "indexed": Group("Checked gather and scatter, against unchecked", "gather scatter lookup"),
    "permutes": Group(
        "Permutes and strided copies", "shuffle interleave deinterleave reverse transpose strided"
    ),
    "scans": Group("Scans", "scan"),
    "strings": Group("Strings", "compact_strings gather_strings"),
}


def select_group(records, name):
    return [record for record in records if GROUPS[name].has_suite(record["suite"])]


def group_records(records, get_key):
    groups = defaultdict(list)
    for record in records:
        groups[get_key(record)].append(record)
    return dict(groups)


class Summary(NamedTuple):
    mean: float
    median: float
    worst: float


def summarize_ratios(records):
    ratios = [record["ratio"] for record in records]
    return Summary(statistics.geometric_mean(ratios), statistics.median(ratios), min(ratios))


def find_worst(records):
    return min(records, key=lambda record: record["ratio"])


def format_case(suite, axes):
    """Returns the arguments of scripts/bench that select the case."""
    return " ".join([suite, *(f"{axis}={value}" for axis, value in axes.items())])
