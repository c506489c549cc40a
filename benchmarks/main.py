"""Times libsimdcompact against the fastest baseline in each case of a grid.

Each directory beside this file has a cases.py, whose SUITES map a name to a function that returns a
Case and to the grid of its arguments.
"""

import argparse
import ast
import fnmatch
import importlib
import itertools
import json
import os
import re
import subprocess
import sys
from pathlib import Path

from case import settings
from groups import GROUPS, find_worst, format_case, select_group, summarize_ratios
from modules import BUILD_DIRECTORY, Build, builds, get_compiler
from runner import is_baseline, measure_case
from sweep import draw_cases

ONE_THREAD = {"POLARS_MAX_THREADS": "1", "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
# The environment that caps each ISA level. The Python libraries can only be capped at AVX2.
ISA_LEVELS = {
    "native": {},
    "avx512": {"SIMDCOMPACT_BACKEND": "avx512"},
    "avx2": {
        "SIMDCOMPACT_BACKEND": "avx2",
        "POLARS_DISABLE_AVX512": "1",
        "ARROW_USER_SIMD_LEVEL": "AVX2",
        "NPY_DISABLE_CPU_FEATURES": "X86_V4 AVX512_ICL AVX512_SPR",
    },
    "sse4": {"SIMDCOMPACT_BACKEND": "sse4"},
    "scalar": {"SIMDCOMPACT_BACKEND": "scalar"},
}
CPU_INFO = Path("/proc/cpuinfo").read_text()


def describe_cpu():
    """A virtual machine's model name is often generic, so the family and model numbers follow."""
    fields = dict(re.findall(r"^(model name|cpu family|model)\s*: (.*)", CPU_INFO, re.MULTILINE))
    name = fields.get("model name", os.uname().machine)
    numbers = (
        f" (family {fields['cpu family']}, model {fields['model']})"
        if "cpu family" in fields
        else ""
    )
    return f"{os.cpu_count()} CPUs of {name}{numbers}"


def parse_length(text):
    shift = {"K": 10, "M": 20}.get(text[-1:].upper())
    return int(text[:-1]) << shift if shift else int(text)


def parse_arguments():
    parser = argparse.ArgumentParser(
        prog="scripts/bench", description=__doc__.splitlines()[0], allow_abbrev=False
    )
    add = parser.add_argument
    add(
        "selectors",
        nargs="*",
        metavar="GROUP|SUITE|AXIS=VALUE,...",
        help="groups, suites or wildcards (default: all), and values that replace an axis",
    )
    add("--list", action="store_true", help="show the groups, the suites and their grids")
    add(
        "--library",
        type=Path,
        default=BUILD_DIRECTORY / "libsimdcompact.so",
        help="the libsimdcompact.so to time (default: a build of this tree)",
    )
    add("--against", type=Path, metavar="LIBRARY", help="another build, as the only baseline")
    add("--max-length", type=parse_length, metavar="N", help="skip longer cases, as in 1M or 64K")
    add("--isa", choices=ISA_LEVELS, help="cap every implementation (default: native, then avx2)")
    add("--offset", type=int, default=0, metavar="BYTES", help="of arrays from a cache line")
    add("--rounds", type=int, default=8, help="timed runs of each implementation (default: 8)")
    add("--sweep", type=int, metavar="COUNT", help="time random cases against the plain loop")
    add("--seed", type=int, default=1, help="of the sweep")
    add("--all-baselines", action="store_true", help="print every baseline's time")
    add("--summary", action="store_true", help="print no single cases")
    add("--output", type=Path, default=BUILD_DIRECTORY / "results.jsonl")
    add("--child", action="store_true", help=argparse.SUPPRESS)
    return parser.parse_intermixed_args()


def load_suites():
    suites = {}
    for path in sorted(Path(__file__).parent.glob("*/cases.py")):
        suites |= importlib.import_module(f"{path.parent.name}.cases").SUITES
    return suites


def parse_value(text):
    try:
        return ast.literal_eval(text)
    except (ValueError, SyntaxError):
        return text


def select_suites(selectors):
    suites, selected = load_suites(), {}
    for pattern in [selector for selector in selectors if "=" not in selector] or ["*"]:
        names = filter(GROUPS[pattern].has_suite, suites) if pattern in GROUPS else None
        names = names or fnmatch.filter(suites, pattern)
        if not names:
            sys.exit(f"no group or suite matches {pattern!r}; see --list")
        selected |= {name: suites[name] for name in names}
    for axis, text in (selector.split("=", 1) for selector in selectors if "=" in selector):
        grids = {name: grid for name, (_, grid) in selected.items() if axis in grid}
        if not grids:
            sys.exit(f"no selected suite has the axis {axis!r}; see --list")
        values = [parse_value(value) for value in text.split(",")]
        selected |= {name: (suites[name][0], grid | {axis: values}) for name, grid in grids.items()}
    return selected


def list_cases(grid, max_length):
    for values in itertools.product(*grid.values()):
        axes = dict(zip(grid, values, strict=True))
        side = axes.get("side")
        length = side * side if isinstance(side, int) else axes.get("n", 0)
        if not max_length or length <= max_length:
            yield axes


def run_case(suite, make_case, axes, arguments):
    """Prints and saves one case. Returns a list of its record, or none if it has no baseline."""
    label = format_case(suite, axes) + (f" --offset {settings.offset}" if arguments.sweep else "")
    case = make_case(**axes)
    times = case and measure_case(case, label, arguments.rounds)
    if not times:
        return []
    fastest = min(filter(is_baseline, times), key=times.get)
    ratio = times[fastest] / times["simdcompact"]
    if not arguments.summary:
        others = [name for name in times if name not in ("simdcompact", fastest)]
        others = [name for name in others if arguments.all_baselines or name == "memcpy"]
        print(
            f"{label:58} {times['simdcompact']:11.1f} {fastest:>22} {times[fastest]:11.1f}",
            f"{ratio:6.2f}x",
            *(f" {name} {times[name]:.1f}" for name in others),
            flush=True,
        )
    record = {
        "cpu": describe_cpu(),
        "compiler": get_compiler(),
        "isa_level": settings.isa_level,
        "backend": builds["simdcompact"].backend,
        "is_sweep": bool(arguments.sweep),
        "suite": suite,
        "axes": axes,
        "offset": settings.offset,
        "n": case.job.n,
        "ns": times,
        "ratio": ratio,
    }
    with arguments.output.open("a") as output:
        print(json.dumps(record), file=output)
    return [record]


def print_summary(title, records):
    if records:
        mean, median, worst = summarize_ratios(records)
        slowest = find_worst(records)
        print(
            f"{title + ':':28} mean {mean:.2f}x, median {median:.2f}x, worst {worst:.2f}x",
            f"({format_case(slowest['suite'], slowest['axes'])})",
            flush=True,
        )


def run_suites(suites, arguments):
    records = []
    for suite, (make_case, grid) in suites.items():
        suite_records = []
        for axes in list_cases(grid, arguments.max_length):
            suite_records += run_case(suite, make_case, axes, arguments)
        print_summary(suite, suite_records)
        records += suite_records
        if suite_records and not arguments.summary:
            print()
    all_suites = load_suites()
    for name, group in GROUPS.items():
        if all(suite in suites for suite in all_suites if group.has_suite(suite)):
            print_summary(f"group {name}", select_group(records, name))


def run_sweep(suites, arguments):
    records = []
    for suite, axes, settings.offset in draw_cases(suites, arguments.sweep, arguments.seed):
        records += run_case(suite, suites[suite][0], axes, arguments)
    print_summary("sweep", records)


def run_isa_level(arguments):
    settings.isa_level, settings.offset = arguments.isa, arguments.offset
    settings.plain_only = bool(arguments.sweep)
    settings.uses_python_baselines = arguments.isa in ("native", "avx2") and not (
        arguments.against or arguments.sweep
    )
    suites = select_suites(arguments.selectors)
    builds["simdcompact"] = Build(arguments.library)
    if arguments.against:
        builds["against"] = Build(arguments.against)
    print(
        f"Backend {builds['simdcompact'].backend}: ns per call for simdcompact and for the",
        "fastest baseline, and the speedup\n",
    )
    (run_sweep if arguments.sweep else run_suites)(suites, arguments)


def print_suites(selectors):
    for name, group in GROUPS.items():
        print(f"group {name}: {group.patterns}")
    for name, (_, grid) in select_suites(selectors).items():
        print(format_case(name, {axis: ",".join(map(str, grid[axis])) for axis in grid}))


def spawn_isa_levels(arguments):
    """The libraries read their caps when they are loaded, so each ISA level is a process."""
    arguments.output.write_text("")
    default_levels = ["native", "avx2"] if "avx512f" in CPU_INFO else ["native"]
    for level in [arguments.isa] if arguments.isa else default_levels:
        command = [sys.executable, *sys.argv, "--child", "--isa", level]
        if status := subprocess.call(command, env=os.environ | ONE_THREAD | ISA_LEVELS[level]):
            sys.exit(f"the run at ISA level {level} exited with status {status}")


def main():
    arguments = parse_arguments()
    if arguments.list:
        print_suites(arguments.selectors)
    elif arguments.child:
        run_isa_level(arguments)
    else:
        spawn_isa_levels(arguments)


if __name__ == "__main__":
    main()
