"""CSV and TSV text as cells, and the marking that keeps a cell from acting as a formula."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from convsum_lib.conversations import MAX_SENTENCES
from convsum_lib.errors import InputError
from convsum_lib.readers.source import MAX_BYTES, too_long

CONTROLS = "\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufeff"
"""Characters that steer a terminal or reorder a line, as the inside of a regular expression's ``[]``."""

_SEPARATORS = ",;\t|"
_HEADER_LINES = 30
_USUAL = frozenset(["text", "speaker", "start", "end", "conversation", "label"])
_TO_ESCAPE = re.compile(rf"[{CONTROLS}]|\\(?=u[0-9a-f]{{4}})")
_RISKY = re.compile(rf"^'*[-=+@\s\uff1d\uff0b\uff0d\uff20]|\s\Z|{_TO_ESCAPE.pattern}")
_QUOTED_CELL = re.compile(r'(?<![^\t\n])"((?:[^"\t]|"")*+)"(?![^\t\n])')
_QUOTED = re.compile(r' *"((?:[^"]|"")*+)" *')


def guard(cell: str) -> str:
    r"""Put an apostrophe before a cell that a spreadsheet, a terminal or our reader would not leave alone.

    >>> print(guard("=1+1"), guard("'cause"), guard("red\x1b[31m"))
    '=1+1 'cause 'red\u001b[31m
    """
    return "'" + _TO_ESCAPE.sub(lambda match: f"\\u{ord(match[0]):04x}", cell) if _risky(cell) else cell


def unguard(cell: str) -> str | None:
    """What `guard` made this cell from, or None if it is not guarded."""
    if not (cell.startswith("'") and _risky(cell[1:])):
        return None
    return re.sub(r"\\u([0-9a-f]{4})", lambda match: chr(int(match[1], 16)), cell[1:])


def _risky(cell: str) -> bool:
    return bool(_RISKY.search(cell)) or not unicodedata.is_normalized("NFC", cell)


class Header(NamedTuple):
    """A line that names a ``text`` column."""

    known: int
    """How many of the usual columns it names."""
    line: int
    separator: str


def find_header(text: str) -> Header | None:
    """The first of the opening lines that names the most columns, ``text`` among them."""
    lines = [line[:10_000] for line in text[:1_000_000].split("\n", _HEADER_LINES)[:_HEADER_LINES]]
    declared = re.match(r'"?sep=(.)', lines[0], re.I)
    found = []
    for number, line in enumerate(lines):
        for separator in sorted(declared[1] if declared else _SEPARATORS, key=line.count, reverse=True):
            names = {cell.strip().strip('"').strip().lower() for cell in line.split(separator)}
            if "text" in names:
                found.append(Header(len(names & _USUAL), number, separator))
    return max(found, key=lambda header: header.known, default=None)


def cells(text: str) -> tuple[list[str], list[list[str]]]:
    """The header and the rows, all as wide as it. Lines above the header and empty rows are left out."""
    header_at = find_header(text)
    if header_at is None:
        first = next(line for line in text.split("\n") if line.strip())
        raise InputError(f"no 'text' column; the first line is {first[:80]!r}")
    _, skipped, separator = header_at
    records = _records(text.split("\n", skipped)[-1], separator, skipped)
    _, header = next(records)
    rows: list[list[str]] = []
    width, short = len(header), 0
    one_conversation = not any("conversation" in name.lower() for name in header)
    for line, row in records:
        if one_conversation and len(rows) > MAX_SENTENCES:
            raise too_long()
        if not "".join(row).strip():
            continue
        if width == 1:  # sentences typed one to a line need no quotes
            row = [separator.join(row)]
        if "".join(row[width:]).strip():
            raise InputError(
                f"line {line} has more cells than the header; quote text that holds {separator!r}"
            )
        short = line if len(row) < width else 0
        rows.append(row[:width] + [""] * (width - len(row)))
    if short and not text.endswith("\n"):
        raise InputError(f"the file is cut short in line {short}")
    return header, rows


def _records(text: str, separator: str, skipped: int) -> Iterator[tuple[int, list[str]]]:
    header = text.partition("\n")[0]
    if separator == "\t":
        lines = text.split("\n")
        # Most programs quote nothing in TSV, so a sentence's own opening quote must not swallow later rows.
        if all(line.count("\t") == header.count("\t") for line in lines if line.strip()):
            for number, line in enumerate(lines, skipped + 1):
                yield number, [_unquoted(cell) for cell in line.split("\t")]
            return
    csv.field_size_limit(max(MAX_BYTES, csv.field_size_limit()))
    spaced = f"{separator} " in header
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=spaced, strict=True)
    number = skipped + 1
    try:
        for row in reader:
            yield number, row
            number = skipped + reader.line_num + 1
    except csv.Error:
        raise InputError(
            f"a quote that opens in line {number} is not closed at the end of its cell"
        ) from None


def without_cell_quotes(text: str) -> str:
    """Lines of cells between tabs, without the quotes that a spreadsheet puts around some of them."""
    return _QUOTED_CELL.sub(lambda cell: " ".join(cell[1].replace('""', '"').split()), text)


def _unquoted(cell: str) -> str:
    quoted = _QUOTED.fullmatch(cell)
    return quoted[1].replace('""', '"') if quoted else cell
