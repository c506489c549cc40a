"""Reads a public header as comments, each with the declaration that follows it."""

import re
from dataclasses import dataclass
from pathlib import Path

COMMENTED_DECLARATION = re.compile(r"^/\*(.*?)\*/\n(.*?)(?=\n\n|\Z)", re.MULTILINE | re.DOTALL)
PROTOTYPE = re.compile(r"(?!typedef)\w[\w *]*?\b(simdc_\w+)\([^;]*\);")
TYPE_NAME = re.compile(r"(simdc_\w+)(?:;|\)\()")


@dataclass(frozen=True)
class Entry:
    header: str
    paragraphs: list[str]
    code: str

    @property
    def function(self) -> str | None:
        match = PROTOTYPE.fullmatch(self.code)
        return match[1] if match else None

    @property
    def types(self) -> list[str]:
        return TYPE_NAME.findall(self.code) if self.code.startswith("typedef") else []


def read_header(path: Path) -> list[Entry]:
    """The first entry is the comment that opens the file."""
    return [
        Entry(path.name, re.sub(r"(?m)^ \* ?", "", comment).strip().split("\n\n"), code)
        for comment, code in COMMENTED_DECLARATION.findall(path.read_text(encoding="utf-8"))
    ]
