"""Runs clang-tidy on sources, with each set of flags that gives different code.

tidy.py BUILD_DIRECTORY SOURCE...
"""

import json
import os
import shlex
import subprocess
import sys
import sysconfig
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy

RELEVANT_FLAG_PREFIXES = ("-I", "-isystem", "-D", "-m", "-std=")
AARCH64_FLAGS = ["--target=aarch64-linux-gnu", "-isystem/usr/aarch64-linux-gnu/include"]
# For programs that are built outside Meson's tree, against the installed library.
CONSUMER_FLAGS = [
    "-std=c23",
    "-D_GNU_SOURCE=",
    "-Iinclude",
    "-Isrc",
    "-isystem" + sysconfig.get_path("include"),
    "-isystem" + numpy.get_include(),
]


def read_flags_by_source(build_directory: Path) -> dict[Path, list[list[str]]]:
    flags_by_source: dict[Path, list[list[str]]] = {}
    for entry in json.loads((build_directory / "compile_commands.json").read_text()):
        flags = [
            f"-I{(build_directory / flag[2:]).resolve()}" if flag.startswith("-I") else flag
            for flag in shlex.split(entry["command"])
            if flag.startswith(RELEVANT_FLAG_PREFIXES)
        ]
        variants = flags_by_source.setdefault((build_directory / entry["file"]).resolve(), [])
        if "-DBACKEND=scalar" in flags:
            variants.append(AARCH64_FLAGS + [flag.replace("scalar", "neon") for flag in flags])
        if not variants or any(flag.startswith("-DBACKEND=") for flag in flags):
            variants.append(flags)
    return flags_by_source


def check_source(job: tuple[str, list[str]]) -> bool:
    source, flags = job
    command = ["clang-tidy-22", "--quiet", source, "--", *flags]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode:
        print(result.stdout or result.stderr, flush=True)
    return result.returncode == 0


def main() -> int:
    flags_by_source = read_flags_by_source(Path(sys.argv[1]))
    jobs = [
        (source, flags)
        for source in sys.argv[2:]
        for flags in flags_by_source.get(Path(source).resolve(), [CONSUMER_FLAGS])
    ]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return 0 if all(list(pool.map(check_source, jobs))) else 1


if __name__ == "__main__":
    sys.exit(main())
