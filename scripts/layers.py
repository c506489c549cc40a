"""Checks that each source includes only the headers that its layer may use.

layers.py FILE...
"""

import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path

# Each layer may include the public headers, its own, and those of the layers after it.
LAYERS = [
    "bindings",
    "src/tool",
    "src/arrow",
    "src/api",
    "src/driver",
    "src/cursor",
    "dispatch",
    "src/kernels",
    "src/isa",
    "src/common",
    "src/platform",
]
# These are not part of the library, and may include any external header.
CLIENT_LAYERS = {"bindings", "src/tool"}

# The only layer that may include an external header; the first match applies. Standard C's signals,
# threads, clocks and floating-point environment count as the operating system's.
EXTERNAL_HEADER_LAYERS = [
    (r"(assert|ctype|errno|float|inttypes|limits|math|std\w+|string)\.h", None),
    (r"(\w*intrin|arm_\w+)\.h", "src/isa"),
    (r"cpuinfo_\w+\.h", "dispatch"),
    (r".*", "src/platform"),
]

INCLUDE = re.compile(r'\s*#\s*include(?:_next)?\s*[<"]([^>"]+)')


def find_layer(path: Path) -> str | None:
    return next((layer for layer in LAYERS if path.is_relative_to(layer)), None)


def find_header(name: str, source: Path) -> Path | None:
    """Returns the path of the project's header of this name, or None if it is external."""
    directories = [source.parent, Path(), Path("include"), Path("src"), *Path("src/isa").iterdir()]
    paths = (Path(os.path.normpath(directory / name)) for directory in directories)
    return next((path for path in paths if path.is_file()), None)


def check_include(name: str, source: Path, layer: str) -> str | None:
    """Returns the reason why source must not include the header, if there is one."""
    if header := find_header(name, source):
        if header.is_relative_to("include") or find_layer(header) in LAYERS[LAYERS.index(layer) :]:
            return None
        return f"{header} is not in {layer} or in a layer after it"
    owner = next(owner for pattern, owner in EXTERNAL_HEADER_LAYERS if re.fullmatch(pattern, name))
    if owner in (None, layer) or layer in CLIENT_LAYERS:
        return None
    return f"only {owner} may include {name}"


def find_violations(source: Path) -> Iterator[str]:
    layer = find_layer(source)
    if layer is None:
        yield f"{source}: its directory is not in LAYERS"
        return
    for line_number, line in enumerate(source.read_text().splitlines(), 1):
        if (match := INCLUDE.match(line)) and (reason := check_include(match[1], source, layer)):
            yield f"{source}:{line_number}: {reason}"


def main() -> int:
    violations = [line for source in sys.argv[1:] for line in find_violations(Path(source))]
    for violation in violations:
        print(violation)
    return 1 if violations else 0


if __name__ == "__main__":
    sys.exit(main())
