"""A deck file as a spreadsheet saves it: its encoding, its separator, its header and its rows."""

import codecs
import io
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

import tabletop_rules as tr
from tabletop_ouch.cards import ANIMALS, COLOURS, EDGES
from tabletop_ouch.deck_rows import COLUMNS, OPTIONAL, REQUIRED, Row, quoted, tidy, whole_number
from tabletop_ouch.words import joined

_SEPARATORS = ",;\t|"
_HEADER_WITHIN = 100
_MOST_ROWS = 2000
_FEWEST_NUMBERED = 3
_WORDS_FOR_COUNT = ("amount", "copies", "qty", "quantity")
_SPELLINGS = {
    spelling.removesuffix("s"): column
    for spelling, column in [*zip(COLUMNS, COLUMNS, strict=True), ("color", "colour")]
}
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
# UTF-32 first, since its little-endian mark begins with that of UTF-16.
_MARKS = {
    "utf-32": (codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE),
    "utf-16": (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE),
}


class _Record(NamedTuple):
    line: int
    cells: list[str]


def rows_of(data: bytes) -> Iterator[Row]:
    """The rows below the header, less the empty ones."""
    lines = list(io.StringIO(_text(data), newline=None))
    start, separator = _header_line(lines)
    _check_title(lines[:start], separator)
    unread = _records(lines, start, separator)
    header, *records = islice(unread, _MOST_ROWS + 1)
    names = _named(header.cells)
    columns = _columns(header.line, names)
    records = [record for record in records if _named(record.cells) != names]
    for at, cells in _unnamed(records, columns).items():
        _check_notes(at, cells, header, columns)
    for line, row in records:
        yield f"line {line}", {name: row[at] for name, at in columns.items() if at < len(row)}
    for line, _ in unread:
        raise tr.SetupError(f"line {line}: a deck file has at most {_MOST_ROWS:,} rows")


def _text(data: bytes) -> str:
    if data.startswith(_WORKBOOKS):
        raise tr.SetupError("this is a workbook or an archive, not text: save the sheet as CSV")
    encoding = next((name for name, marks in _MARKS.items() if data.startswith(marks)), "utf-8-sig")
    if encoding == "utf-8-sig" and data.count(0) > len(data) // 4:
        encoding = "utf-16-be" if data[::2].count(0) > data[1::2].count(0) else "utf-16-le"
    # Every word that counts is ASCII, so an old code page can spoil only a title or a note.
    if encoding == "utf-8-sig":
        try:
            return data.decode(encoding)
        except UnicodeDecodeError:
            encoding = "cp1252"
    return data.removeprefix(codecs.BOM_UTF8).decode(encoding, "replace")


def _named(cells: Sequence[str]) -> list[str | None]:
    """The column that each cell of a header names."""
    return [_SPELLINGS.get(tidy(cell).strip("#:* ").removesuffix("s")) for cell in cells]


def _split(line: str, separator: str) -> list[str]:
    return [tidy(cell.replace('"', "")) for cell in line.split(separator)]


def _header_line(lines: Sequence[str]) -> tuple[int, str]:
    """The index and the separator of the line that is most like a header."""
    worded = ((at, line) for at, line in enumerate(lines) if re.search(r"\w", line))
    best, start, separator = 0, 0, ""
    for at, line in islice(worded, _HEADER_WITHIN):
        for each in _SEPARATORS:
            found = len(set(_named(_split(line, each))).intersection(REQUIRED))
            if found > best:
                best, start, separator = found, at, each
    if not best:
        raise tr.SetupError(f"there is no header: begin with the line {','.join(COLUMNS)}")
    return start, separator


def _is_card(line: str, separator: str) -> bool:
    cells = _split(line, separator)
    numbers = [cell for cell in cells if whole_number(cell) is not None]
    return len(numbers) > 1 and any(cell in COLOURS for cell in cells)


def _check_title(lines: Sequence[str], separator: str) -> None:
    for number, line in enumerate(lines, 1):
        if separator in line and _is_card(line, separator):
            raise tr.SetupError(
                f"line {number}: this card is above the header, which is on line "
                f"{len(lines) + 1}: move the header to the top"
            )


def _records(lines: Sequence[str], start: int, separator: str) -> Iterator[_Record]:
    import csv

    reader = csv.reader(lines[start:], delimiter=separator, skipinitialspace=True)
    line = start + 1
    try:
        for cells in reader:
            end = start + reader.line_num
            quoted_lines = [each for cell in cells for each in cell.split("\n")[1:]]
            if any(_is_card(each, separator) for each in quoted_lines):
                raise tr.SetupError(
                    f"line {line}: a quotation mark is left open, and hides the cards below it"
                )
            if cells and tidy("".join(cells)):
                yield _Record(line, cells)
            line = end + 1
    except csv.Error as error:
        raise tr.SetupError(f"line {line}: this is not CSV: {error}") from None


def _columns(line: int, names: Sequence[str | None]) -> dict[str, int]:
    columns: dict[str, int] = {}
    for at, name in enumerate(names):
        if name and columns.setdefault(name, at) != at:
            raise tr.SetupError(
                f"line {line}, column {name}: columns {columns[name] + 1} and {at + 1} both "
                "have this heading: remove or rename one"
            )
    if missing := [name for name in REQUIRED if name not in columns]:
        raise tr.SetupError(
            f"line {line}: the header has no column {joined(missing, 'and no column')}: "
            f"a deck needs {joined(REQUIRED, 'and')}"
        )
    return columns


def _unnamed(records: Sequence[_Record], columns: Mapping[str, int]) -> dict[int, dict[int, str]]:
    """The filled cells of the other columns, by column and then by line."""
    named = set(columns.values())
    found: dict[int, dict[int, str]] = {}
    for line, cells in records:
        for at, cell in enumerate(map(tidy, cells)):
            if cell and at not in named:
                found.setdefault(at, {})[line] = cell
    return found


def _check_notes(
    at: int, cells: Mapping[int, str], header: _Record, columns: Mapping[str, int]
) -> None:
    """Refuse to pass over a column that may be no notes at all."""
    for line, cell in cells.items():
        if at >= len(header.cells):
            raise tr.SetupError(
                f"line {line}, column {at + 1}: {quoted(cell)} is under no heading: give the "
                "column one, or put quotation marks round a cell that holds the separator"
            )
        if at == columns["thorns"] + 1 and cell in EDGES:
            raise tr.SetupError(
                f"line {line}, column {at + 1}: {cell!r} stands beside the thorns: "
                "write all the edges in one cell, as in 'top left'"
            )
    heading = header.cells[at]
    for name in OPTIONAL:
        if name not in columns and _could_be(name, tidy(heading), list(cells.values())):
            raise tr.SetupError(
                f"line {header.line}, column {at + 1}: {quoted(heading)} may be meant as {name}: "
                f"head it {name}, or add an empty column {name} if it only holds notes"
            )


def _could_be(name: str, heading: str, cells: Sequence[str]) -> bool:
    from difflib import get_close_matches

    if get_close_matches(heading, [name], cutoff=0.7):
        return True
    if name == "animal":
        return any(cell in ANIMALS for cell in cells)
    if heading in _WORDS_FOR_COUNT:
        return True
    numbers = [whole_number(cell) for cell in cells]
    row_numbers = [list(range(first, first + len(cells))) for first in (0, 1)]
    mostly_numbers = 2 * numbers.count(None) <= len(numbers)
    return mostly_numbers and (len(cells) < _FEWEST_NUMBERED or numbers not in row_numbers)
