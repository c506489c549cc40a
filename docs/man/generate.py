"""Writes a man page for each function of the headers, and an overview page.

Without --output, it lists the pages.
"""

import argparse
import re
import textwrap
from pathlib import Path

from header import Entry, read_header

OVERVIEW = "libsimdcompact"
CHANGELOG = Path(__file__).resolve().parents[2] / "CHANGELOG.md"
LINE_WIDTH = 72
SENTENCE_END = re.compile(r"(?<=\.) (?=[A-Z`])")


def escape_roff(text: str) -> str:
    text = text.replace("\\", r"\e").replace("~", r"\(ti").replace("^", r"\(ha")
    text = re.sub(r"(?<![a-z])-|-(?![a-z])", r"\\-", text)
    return re.sub(r"(?m)^(?=[.'])", r"\\&", text)


def format_prose(text: str) -> str:
    text = escape_roff("\n".join(SENTENCE_END.split(" ".join(text.split()))))
    text = re.sub(r"`(.*?)`", r"\\fI\1\\fP", text)
    return re.sub(r"\b(?:SIMDC\w+|simdc_\w+)", r"\\fB\g<0>\\fP", text)


def format_listing(code: str) -> str:
    return f".EX\n{escape_roff(code)}\n.EE"


def format_paragraph(text: str) -> str:
    if text.startswith("    "):
        return f".PP\n.RS 4\n{format_listing(textwrap.dedent(text))}\n.RE"
    return f".PP\n{format_prose(text)}"


def wrap_prototype(code: str) -> str:
    parameters = [part.replace(" ", "\0") for part in " ".join(code.split()).split(", ")]
    text = textwrap.fill(", ".join(parameters), LINE_WIDTH, subsequent_indent=" " * 8)
    return text.replace("\0", " ")


def wrap_declaration(code: str) -> str:
    """Puts each comment above what it describes, so that a listing fits a terminal."""
    code = re.sub(r" +\\$", r" \\", code, flags=re.MULTILINE)
    code = re.sub(r"(?m)^( +)(\S.*?) +(/\*.*\*/)$", r"\1\3\n\1\2", code)
    code = re.sub(r"\n +\*(?!/)|\n +(?=\*/)", " ", code)
    lines = []
    for line in code.splitlines():
        text = " ".join(line.split()).replace(" */", "\0*/")
        indent = " " * (len(line) - len(line.lstrip()))
        hanging = indent + (" * " if text.startswith("/*") else "    ")
        lines.append(
            textwrap.fill(text, LINE_WIDTH, initial_indent=indent, subsequent_indent=hanging)
        )
    return "\n".join(lines).replace("\0", " ")


def format_definition(entry: Entry) -> str:
    return "\n".join(
        [
            *map(format_paragraph, entry.paragraphs),
            ".PP",
            format_listing(wrap_declaration(entry.code)),
        ]
    )


def format_summary(entry: Entry) -> str:
    sentence = " ".join(entry.paragraphs[0].split()).rstrip(".").replace("`", "")
    return escape_roff(sentence[0].lower() + sentence[1:])


def format_references(pages: list[tuple[str, int]]) -> str:
    return ",\n".join(f".BR {name} ({section})" for name, section in pages)


def find_referenced_types(entry: Entry, entries: list[Entry]) -> list[Entry]:
    """Returns the types that `entry` refers to, directly or transitively."""
    reachable = [entry]
    for referrer in reachable:
        words = set(re.findall(r"\w+", referrer.code))
        reachable += [e for e in entries if words.intersection(e.types) and e not in reachable]
    return reachable[1:]


def build_function_sections(entry: Entry, entries: list[Entry]) -> dict[str, list[str]]:
    # What a function returns has its own section, as in every page of section 3.
    description, results = [format_paragraph(entry.paragraphs[0])], []
    for text in entry.paragraphs[1:]:
        if text.startswith("    "):
            description.append(format_paragraph(text))
            continue
        sentences = SENTENCE_END.split(" ".join(text.split()))
        results += [format_prose(s) for s in sentences if s.startswith("Returns ")]
        if rest := [s for s in sentences if not s.startswith("Returns ")]:
            description.append(format_paragraph(" ".join(rest)))
    if results and entry.code.startswith("int64_t"):
        results += [".PP\nErrors are negative.", f".BR {OVERVIEW} (7)"]
        results += ["lists them, with the constants and the rules that hold for every function."]

    mentioned = set(re.findall(r"\w+", " ".join(entry.paragraphs))) - {entry.function}
    related = [(e.function, 3) for e in entries if e.function and e.function in mentioned]
    synopsis = f"#include <{entry.header}>\n\n{wrap_prototype(entry.code)}"
    return {
        "NAME": [rf"{entry.function} \- {format_summary(entry)}"],
        "LIBRARY": [rf"{OVERVIEW} (\fI\-lsimdcompact\fP)"],
        "SYNOPSIS": [format_listing(synopsis)],
        "DESCRIPTION": description,
        "RETURN VALUE": results,
        "TYPES": [format_definition(e) for e in find_referenced_types(entry, entries)],
        "SEE ALSO": [format_references([*sorted(related), (OVERVIEW, 7)])],
    }


def build_overview_sections(headers: list[list[Entry]]) -> dict[str, list[str]]:
    title, *rules = headers[0][0].paragraphs
    entries = [entry for header in headers for entry in header[1:]]
    description = [*map(format_paragraph, rules)]
    for opening, *_ in headers[1:]:
        description += [f".SS {opening.header}", *map(format_paragraph, opening.paragraphs)]
    return {
        "NAME": [escape_roff(title.rstrip(".")).replace(":", r" \-", 1)],
        "SYNOPSIS": [
            format_listing("\n".join(f"#include <{header[0].header}>" for header in headers))
        ],
        "DESCRIPTION": description,
        "FUNCTIONS": [
            f".TP\n.BR {e.function} (3)\n{format_summary(e)}" for e in entries if e.function
        ],
        "CONSTANTS": [format_definition(e) for e in entries if e.code.startswith("enum")],
        "TYPES": [format_definition(e) for e in entries if e.types or e.code.startswith("#define")],
        "SEE ALSO": [format_references([("simdcompact", 1)])],
    }


def format_page(file_name: str, version: str, sections: dict[str, list[str]]) -> str:
    name, number = file_name.split(".")
    # The release's date, and not today's, keeps the build reproducible.
    date = re.findall(r"\d{4}-\d\d-\d\d", CHANGELOG.read_text(encoding="utf-8"))[0]
    lines = [f'.TH {name} {number} {date} "{OVERVIEW} {version}"', ".nr HY 0", ".ad l"]
    for heading, parts in sections.items():
        if parts:
            lines += [f".SH {heading}", *parts]
    return re.sub(r"(?m)^(\.S[HS] .*\n)\.PP\n", r"\1", "\n".join(lines) + "\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("headers", nargs="+", type=Path)
    parser.add_argument("--version", default="")
    parser.add_argument("--output", type=Path)
    arguments = parser.parse_args()

    headers = [read_header(path) for path in arguments.headers]
    entries = [entry for header in headers for entry in header[1:]]
    pages = {f"{e.function}.3": build_function_sections(e, entries) for e in entries if e.function}
    pages[f"{OVERVIEW}.7"] = build_overview_sections(headers)
    for name, sections in pages.items():
        if arguments.output:
            text = format_page(name, arguments.version, sections)
            (arguments.output / name).write_text(text, encoding="utf-8")
        else:
            print(name)


if __name__ == "__main__":
    main()
