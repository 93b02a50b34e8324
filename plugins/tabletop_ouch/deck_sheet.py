"""A deck file as a spreadsheet saves it: its encoding, its separator, its header and its rows."""

import codecs
import io
import re
from collections.abc import Iterator, Sequence
from itertools import islice

import tabletop_rules as tr
from tabletop_ouch.cards import ANIMALS, COLOURS, EDGES
from tabletop_ouch.deck_rows import COLUMNS, OPTIONAL, REQUIRED, Row, quoted, tidy, whole_number
from tabletop_ouch.words import joined

_SEPARATORS = ",;\t|"
_HEADER_WITHIN = 100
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

Record = tuple[int, list[str]]
"""The line on which a row starts, and its cells."""


def rows_of(data: bytes) -> Iterator[Row]:
    """The rows below the header, less the empty ones."""
    lines = list(io.StringIO(_text(data), newline=None))
    start, separator = _header_line(lines)
    _check_title(lines[:start], separator)
    (_, header), *records = _records(lines, start, separator)
    columns = _columns(start + 1, header)
    records = [(n, cells) for n, cells in records if _named(cells) != _named(header)]
    for at in range(len(header)):
        if at not in columns.values():
            _check_notes(at, (start + 1, header), columns, records)
    for line, cells in records:
        for at in range(len(header), len(cells)):
            if tidy(cells[at]):
                raise tr.SetupError(
                    f"line {line}, column {at + 1}: {quoted(cells[at])} is under no heading: give "
                    f"the column one, or put quotes round a cell that holds a {separator!r}"
                )
        yield f"line {line}", {name: cells[at] for name, at in columns.items() if at < len(cells)}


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


def _records(lines: Sequence[str], start: int, separator: str) -> Iterator[Record]:
    import csv

    reader = csv.reader(lines[start:], delimiter=separator, skipinitialspace=True)
    line = start + 1
    try:
        for cells in reader:
            end = start + reader.line_num
            if any(_is_card(each, separator) for each in lines[line:end]):
                raise tr.SetupError(
                    f"line {line}: a quotation mark is left open, and hides the cards below it"
                )
            if tidy("".join(cells)):
                yield line, cells
            line = end + 1
    except csv.Error as error:
        raise tr.SetupError(f"line {line}: this is not CSV: {error}") from None


def _columns(line: int, header: Sequence[str]) -> dict[str, int]:
    columns: dict[str, int] = {}
    for at, name in enumerate(_named(header)):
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


def _check_notes(at: int, header: Record, columns: dict[str, int], records: list[Record]) -> None:
    """Refuse to pass over a column that may be no notes at all."""
    from difflib import get_close_matches

    heading = tidy(header[1][at])
    filled = {n: tidy(cells[at]) for n, cells in records if at < len(cells) and tidy(cells[at])}
    numbers = [whole_number(cell) for cell in filled.values()]
    numbering = len(numbers) > 2 and numbers in (
        [*range(len(numbers))],
        [*range(1, len(numbers) + 1)],
    )
    looks_like = {
        "animal": set(filled.values()).issubset(ANIMALS),
        "count": None not in numbers and not numbering,
    }
    for name in OPTIONAL:
        if (
            filled
            and name not in columns
            and (looks_like[name] or get_close_matches(heading, [name], cutoff=0.7))
        ):
            raise tr.SetupError(
                f"line {header[0]}, column {at + 1}: {quoted(header[1][at])} may be meant as "
                f"{name}: head it {name}, or add an empty column {name} if it only holds notes"
            )
    for line, cell in filled.items():
        if at == columns["thorns"] + 1 and cell in EDGES:
            raise tr.SetupError(
                f"line {line}, column {at + 1}: {cell!r} stands beside the thorns: "
                "write all the edges in one cell, as in 'top left'"
            )
