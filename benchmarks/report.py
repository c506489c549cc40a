"""Rewrites the tables and plots of docs/performance.md from files of results.

report.py RESULTS...
"""

import json
import re
import statistics
import sys
from collections import defaultdict
from pathlib import Path

from groups import GROUPS, find_worst, format_case, group_records, select_group, summarize_ratios
from plots import save_plots

DOCS = Path(__file__).parents[1] / "docs"
DENSE_PERCENTAGES = (25, 50, 90, 99.9)
SUITE_TABLE_COLUMNS = 3


def group_by_backend(records):
    return group_records(records, lambda record: record["backend"])


def format_table(heading, rows):
    if not rows:
        return "Not measured."
    return "\n".join(f"| {' | '.join(row)} |" for row in [heading, ["---"] * len(heading), *rows])


def format_summary(records):
    return [f"{value:.2f}" for value in summarize_ratios(records)]


def format_worst_case(records):
    worst = find_worst(records)
    return f"`{format_case(worst['suite'], worst['axes'])}`"


def format_setup(records):
    def join_values(key):
        return " and ".join(dict.fromkeys(record[key] for record in records))

    return f"Measured on {join_values('cpu')}, with {join_values('compiler')}."


def format_groups(backends):
    rows = [
        [group.title, f"`{backend}`", str(len(members)), *format_summary(members)]
        + [format_worst_case(members)]
        for name, group in GROUPS.items()
        for backend, records in backends.items()
        if (members := select_group(records, name))
    ]
    return format_table(
        ["Group", "Backend", "Cases", "Mean", "Median", "Worst", "Worst case"], rows
    )


def format_memcpy_slowdown(records, n, size):
    slowdowns = [
        record["ns"]["simdcompact"] / record["ns"]["memcpy"]
        for record in records
        if (record["axes"]["n"], record["axes"]["size"]) == (n, size)
    ]
    return f"{statistics.geometric_mean(slowdowns):.1f}" if slowdowns else ""


def format_memcpy(records):
    dense = [
        record
        for record in select_group(records, "compaction")
        if record["axes"]["density"] in DENSE_PERCENTAGES
    ]
    sizes = sorted({record["axes"]["size"] for record in dense})
    rows = [
        [f"{n:,}", f"`{backend}`", *(format_memcpy_slowdown(members, n, size) for size in sizes)]
        for backend, members in group_by_backend(dense).items()
        for n in sorted({record["axes"]["n"] for record in members})
    ]
    return format_table(["Length", "Backend", *(f"{size} B" for size in sizes)], rows)


def format_sweep(records):
    rows = [
        [f"`{backend}`", str(len(members)), *format_summary(members), format_worst_case(members)]
        for backend, members in group_by_backend(records).items()
    ]
    return format_table(["Backend", "Cases", "Mean", "Median", "Worst", "Worst case"], rows)


def format_suites(backends):
    """Suites run down each column, and each has a figure for every backend."""
    suites = defaultdict(dict)
    for backend, records in backends.items():
        for suite, members in group_records(records, lambda record: record["suite"]).items():
            suites[suite][backend] = " / ".join(format_summary(members))
    entries = [
        [f"`{suite}`", *(figures.get(backend, "") for backend in backends)]
        for suite, figures in suites.items()
    ]
    entries += [[""] * (1 + len(backends))] * (-len(entries) % SUITE_TABLE_COLUMNS)
    row_count = len(entries) // SUITE_TABLE_COLUMNS
    rows = [sum(entries[row::row_count], []) for row in range(row_count)]
    return format_table(["Suite", *(f"`{name}`" for name in backends)] * SUITE_TABLE_COLUMNS, rows)


def replace_section(text, name, content):
    pattern = f"(?s)(<!-- {name} -->\n).*?(<!-- end -->)"
    text, count = re.subn(pattern, lambda match: f"{match[1]}{content}\n{match[2]}", text)
    if count != 1:
        sys.exit(f"docs/performance.md has {count} sections <!-- {name} -->, expected 1")
    return text


def main():
    lines = (line for path in sys.argv[1:] for line in Path(path).read_text().splitlines())
    records = [json.loads(line) for line in lines]
    if any("against" in record["ns"] for record in records):
        sys.exit("results of --against compare two builds, and cannot be reported")
    grid_records = [record for record in records if not record["is_sweep"]]
    if not grid_records:
        sys.exit("expected the results of at least one run without --sweep")
    backends = group_by_backend(grid_records)
    sections = {
        "setup": format_setup(records),
        "groups": format_groups(backends),
        "memcpy": format_memcpy(grid_records),
        "sweep": format_sweep([record for record in records if record["is_sweep"]]),
        "suites": format_suites(backends),
    }
    page = DOCS / "performance.md"
    text = page.read_text()
    for name, content in sections.items():
        text = replace_section(text, name, content)
    page.write_text(text)
    save_plots(backends, DOCS / "plots")


if __name__ == "__main__":
    main()
