"""The plots of docs/performance.md. `backends` maps each backend's name to its records."""

import matplotlib.pyplot as plt
from groups import GROUPS, group_records, select_group, summarize_ratios

STYLE = {
    "svg.fonttype": "none",
    "svg.hashsalt": "simdcompact",  # Equal results give equal files.
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
}
SPEEDUP_LABEL = "speedup over the fastest baseline"


def plot_bars(rows, backends):
    """Draws a bar for the mean of each row's records, and a tick for their worst case."""
    figure, axes = plt.subplots(figsize=(6, 0.8 + 0.25 * len(rows) * len(backends)))
    height = 0.8 / len(backends)
    for index, backend in enumerate(backends):
        summaries = {
            row + (index + 0.5) * height - 0.4: summarize_ratios(members)
            for row, records in enumerate(rows.values())
            if (members := [record for record in records if record["backend"] == backend])
        }
        means = [summary.mean for summary in summaries.values()]
        bars = axes.barh(list(summaries), means, 0.9 * height, label=backend)
        axes.bar_label(bars, fmt="%.2fx", padding=3)
        worst = [summary.worst for summary in summaries.values()]
        ticks = axes.scatter(worst, list(summaries), marker="|", color="black")
    ticks.set_label("worst case")
    axes.axvline(1, color="grey", linewidth=0.8, zorder=0)
    axes.set_yticks(range(len(rows)), list(rows))
    axes.invert_yaxis()
    axes.margins(x=0.15, y=0.02)
    axes.set_xlabel(f"{SPEEDUP_LABEL}, geometric mean")
    axes.legend(frameon=False, loc="upper left", bbox_to_anchor=(1, 1))
    return figure


def plot_compaction(records):
    backends = group_records(records, lambda record: record["backend"])
    figure, (panels,) = plt.subplots(
        1, len(backends), figsize=(5.5 * len(backends), 3.2), sharey=True, squeeze=False
    )
    for axes, (backend, members) in zip(panels, backends.items(), strict=True):
        sizes = group_records(members, lambda record: record["axes"]["size"])
        for size in sorted(sizes):
            densities = group_records(sizes[size], lambda record: str(record["axes"]["density"]))
            means = [summarize_ratios(cases).mean for cases in densities.values()]
            axes.plot(list(densities), means, marker=".", label=f"{size} B")
        axes.axhline(1, color="grey", linewidth=0.8)
        axes.tick_params(axis="x", labelrotation=30)
        axes.set(title=backend, xlabel="percent selected")
    panels[0].set_ylabel(SPEEDUP_LABEL)
    panels[-1].legend(frameon=False, loc="upper left", bbox_to_anchor=(1, 1))
    return figure


def save_plots(backends, output_directory):
    """Leaves the file of a plot that has no records as it is."""
    plt.rcParams.update(STYLE)
    records = [record for members in backends.values() for record in members]
    groups = {name: members for name in GROUPS if (members := select_group(records, name))}
    figures = {}
    if groups:
        rows = {GROUPS[name].title: members for name, members in groups.items()}
        figures["groups"] = plot_bars(rows, backends)
    if "batches" in groups:
        rows = group_records(groups["batches"], lambda record: record["suite"])
        figures["batches"] = plot_bars(rows, backends)
    if "compaction" in groups:
        figures["compaction"] = plot_compaction(groups["compaction"])
    for name, figure in figures.items():
        path = output_directory / f"{name}.svg"
        figure.savefig(path, metadata={"Date": None}, bbox_inches="tight")
