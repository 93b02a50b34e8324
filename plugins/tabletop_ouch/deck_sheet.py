"""A deck file as a spreadsheet saves it: its encoding, its separator, its header and its rows."""

import codecs
import io
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import islice

import tabletop_rules as tr
from tabletop_ouch.cards import COLOURS
from tabletop_ouch.deck_columns import Record, any_name, columns_of, own_name
from tabletop_ouch.deck_rows import COLUMNS, REQUIRED, Row, quoted, value_in, whole_number
from tabletop_ouch.deck_words import tidy

_SEPARATORS = ",;\t|"
_HEADER_WITHIN = 100
_MOST_ROWS = 2000
_WORDS_IN_BOTH = "à è é ×".encode("cp1252").split()
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
# UTF-32 first, since its little-endian mark begins with that of UTF-16.
_MARKS = {
    "utf-32": (codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE),
    "utf-16": (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE),
}


def rows_of(data: bytes) -> tuple[list[Row], list[str]]:
    """The rows below the header, less the empty ones, and warnings of what is not read."""
    lines = list(io.StringIO(_text(data), newline=None))
    start, separator = _header_line(lines)
    _check_title(lines[:start], separator)
    unread = _records(lines, start, separator)
    header, *records = islice(unread, _MOST_ROWS + 1)
    for line, _ in unread:
        raise tr.SetupError(f"line {line}: a deck file has at most {_MOST_ROWS:,} rows")
    for naming in (own_name, any_name):
        if _required_in(header.cells, naming) == len(REQUIRED):
            names = list(map(naming, header.cells))
            records = [each for each in records if list(map(naming, each.cells)) != names]
    columns, warnings = columns_of(header, records)
    rows: list[Row] = [
        (f"line {line}", {name: cells[at] for name, at in columns.items() if at < len(cells)})
        for line, cells in records
    ]
    return rows, warnings


def _text(data: bytes) -> str:
    if data.startswith(_WORKBOOKS):
        raise tr.SetupError("this is a workbook or an archive, not text: save the sheet as CSV")
    encoding = next((name for name, marks in _MARKS.items() if data.startswith(marks)), "utf-8-sig")
    # In UTF-16, every second byte is 0 in Latin text and 4 in Cyrillic.
    if encoding == "utf-8-sig" and data.count(0) + data.count(4) > len(data) // 4:
        encoding = "utf-16-be" if data[::2].count(0) > data[1::2].count(0) else "utf-16-le"
    if encoding == "utf-8-sig":
        try:
            return data.decode(encoding)
        except UnicodeDecodeError:
            encoding = _code_page(data)
    return data.removeprefix(codecs.BOM_UTF8).decode(encoding, "replace")


def _code_page(data: bytes) -> str:
    """Cyrillic fills whole words with high bytes, and an accent stands among ASCII letters."""
    found = re.findall(rb"[0-9A-Za-z\xc0-\xff]+", data)
    words = [word for word in found if not word.isascii() and word not in _WORDS_IN_BOTH]
    cyrillic = [word for word in words if min(word) >= 0xC0]
    return "cp1251" if 2 * len(cyrillic) > len(words) else "cp1252"


def _required_in(cells: Sequence[str], naming: Callable[[str], str | None]) -> int:
    return len(set(map(naming, cells)).intersection(REQUIRED))


def _split(line: str, separator: str) -> list[str]:
    return [tidy(cell.replace('"', "")) for cell in line.split(separator)]


def _header_line(lines: Sequence[str]) -> tuple[int, str]:
    """The index and the separator of the line that is most like a header."""
    worded = ((at, line) for at, line in enumerate(lines) if re.search(r"\w", line))
    first = list(islice(worded, _HEADER_WITHIN))
    best, start, separator = 0, 0, ""
    for at, line in first:
        for each in _SEPARATORS:
            cells = _split(line, each)
            if _required_in(cells, own_name) == len(REQUIRED):
                return at, each
            if (found := _required_in(cells, any_name)) > best:
                best, start, separator = found, at, each
    if not best:
        unlike = f", not {quoted(first[0][1].strip())}" if first else ""
        raise tr.SetupError(f"there is no header: begin with the line {','.join(COLUMNS)}{unlike}")
    return start, separator


def _is_card(line: str, separator: str) -> bool:
    cells = _split(line, separator)
    numbers = [cell for cell in cells if whole_number(cell) is not None]
    return len(numbers) > 1 and (
        any(cell in COLOURS for cell in cells)
        or all(any(value_in(c, cell) is not None for cell in cells) for c in ("colour", "thorns"))
    )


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
            quoted_lines = [each for cell in cells for each in cell.split("\n")[1:]]
            if any(_is_card(each, separator) for each in quoted_lines):
                raise tr.SetupError(
                    f"line {line}: a quotation mark is left open, and hides the cards below it"
                )
            if cells and tidy("".join(cells)):
                yield Record(line, cells)
            line = end + 1
    except csv.Error as error:
        raise tr.SetupError(f"line {line}: this is not CSV: {error}") from None
