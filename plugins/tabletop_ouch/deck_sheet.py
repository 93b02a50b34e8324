"""A deck file as a spreadsheet saves it: its header, its rows, and which column holds what."""

import io
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import islice, product

import tabletop_rules as tr
from tabletop_ouch.cards import COLOURS
from tabletop_ouch.deck_rows import (
    COLUMNS,
    HEADING,
    REQUIRED,
    Row,
    fault,
    quoted,
    read_cell,
    value_in,
    whole_number,
)
from tabletop_ouch.deck_words import HEADINGS, TOTALS, UNITS, is_nothing, tidy

_SEPARATORS = ",;\t|"
_HEADER_WITHIN = 100
_MOST_ROWS = 2000
_MOST_QUOTED = 8
_OWN = {column.removesuffix("s"): column for column in COLUMNS} | {"color": "colour"}
_ROUGH_COUNT = re.compile(r"(~|ca\.? ?|about )?\d{1,3}([.,]0+|-\d+)?([ *][^€$£₴%]*)?")
_FIGURES = re.compile(r"\W*\d[\W\d]*")  # a number, a price or a date
_Cells = Mapping[int, str]  # the filled cells of a column, by line
_Record = tuple[int, list[str]]  # the line where a row starts, and its cells


def rows_of(text: str) -> list[Row]:
    """The rows of cards, once it is sure that nothing else in the file belongs to the deck."""
    lines = list(io.StringIO(text, newline=None))
    start, separator = _header_line(lines)
    for number, title in enumerate(lines[:start], 1):
        if _is_card(title, separator):
            above = tr.Text(
                "this card is above the header, which is on line {line}: move the header to the "
                "top",
                line=start + 1,
            )
            raise _at(number, above)
    unread = _records(lines, start, separator)
    (_, header), *records = islice(unread, _MOST_ROWS + 1)
    for line, _ in unread:
        raise _at(line, tr.Text("a deck file has at most 2,000 rows"))
    for naming in (_own_name, _any_name):
        if _required_in(header, naming) == len(REQUIRED):
            names = list(map(naming, header))
            records = [(n, cells) for n, cells in records if list(map(naming, cells)) != names]
    filled = _filled(header, records)
    columns = _columns(start + 1, header, filled)
    read = {name: filled.pop(at, {}) for name, at in columns.items()}
    rows: list[Row] = [(_line(n), {k: read[k].get(n, "") for k in read}) for n, _ in records]
    for (where, row), name in product(rows, sorted(columns, key=COLUMNS.index)):
        try:
            read_cell(where, name, row[name])
        except tr.SetupError as error:
            heading, fix = header[columns[name]].strip(), tr.Text("correct the cell")
            if name == "colour":
                fix = tr.Text("correct the cell, or delete the row if it is no card")
            elif name not in REQUIRED and not _own_name(heading):
                fix = tr.Text(
                    "correct the cell, or head the column notes instead of {heading}",
                    heading=quoted(heading),
                )
            raise tr.SetupError(error.args[0] + ": " + fix) from None
    for at, cells in sorted(filled.items()):
        heading = quoted(header[at].strip()) if tidy(header[at]) else tr.Text("no heading")
        for n, doubt in _doubts(header[at], cells, read):
            raise fault(_line(n), f"{at + 1} (" + heading + ")", f"{quoted(cells[n])} " + doubt)
    return rows


def _line(number: int) -> tr.Text:
    return tr.Text("line {number}", number=number)


def _at(line: int, problem: str) -> tr.SetupError:
    return tr.SetupError(_line(line) + ": " + problem)


def _own_name(heading: str) -> str | None:
    """The column that a heading calls by the column's own name. That outranks any other word."""
    return _OWN.get(tidy(heading).strip("#:* ").removesuffix("s"))


def _any_name(heading: str) -> str | None:
    """What a heading means in any of the languages: a column, or ``"notes"``."""
    text = tidy(heading).strip("#:*. ")
    rest, _, last = text.rpartition(" ")
    if UNITS.meaning(last.strip("(.)")) and HEADINGS.meaning(rest.rstrip(",")) == "count":
        return "count"
    return _own_name(heading) or HEADINGS.meaning(text)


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
            if _required_in(cells, _own_name) == len(REQUIRED):
                return at, each
            if (found := _required_in(cells, _any_name)) > best:
                best, start, separator = found, at, each
    if not best:
        fix = tr.Text(
            "there is no header: save the sheet as CSV, and begin with the line "
            "colour,shown,flowers,thorns,animal,count"
        )
        if first:
            fix += tr.Text(", not {line}", line=quoted(first[0][1].strip()))
        raise tr.SetupError(fix)
    return start, separator


def _is_card(line: str, separator: str) -> bool:
    cells = _split(line, separator)
    numbers = [cell for cell in cells if whole_number(cell) is not None]
    return len(numbers) > 1 and (
        any(cell in COLOURS for cell in cells)
        or all(any(value_in(c, cell) is not None for cell in cells) for c in ("colour", "thorns"))
    )


def _is_filler(cells: Sequence[str]) -> bool:
    """Whether a row is empty, a total, or the fence of a pasted block."""
    texts = [text for text in map(tidy, cells) if text.strip("`")]
    if texts and TOTALS.meaning(texts[0].strip(":")):
        return all(value_in(name, text) is None for name in ("colour", "thorns") for text in texts)
    return not texts


def _records(lines: Sequence[str], start: int, separator: str) -> Iterator[_Record]:
    import csv

    reader = csv.reader(lines[start:], delimiter=separator, skipinitialspace=True)
    line = start + 1
    try:
        for cells in reader:
            end = start + reader.line_num
            quoted_lines = [each for cell in cells for each in cell.split("\n")[1:]]
            if any(_is_card(each, separator) for each in quoted_lines):
                raise _at(line, tr.Text("a quotation mark is left open: close it"))
            if not _is_filler(cells):
                yield line, cells
            line = end + 1
    except csv.Error as error:
        raise _at(line, tr.Text("this is not CSV") + f": {error}") from None


def _filled(header: list[str], records: Sequence[_Record]) -> dict[int, dict[int, str]]:
    """The filled cells, by column and then by line."""
    found: dict[int, dict[int, str]] = {}
    for line, cells in records:
        for at, cell in enumerate(cells):
            if not tidy(cell):
                continue
            if at >= len(header):
                stray = tr.Text(
                    "{cell} is under no heading: give the column one, or put quotation marks round "
                    "a cell that holds the separator",
                    cell=quoted(cell.strip()),
                )
                raise fault(_line(line), at + 1, stray)
            found.setdefault(at, {})[line] = cell.strip()
    return found


def _columns(line: int, header: list[str], filled: Mapping[int, _Cells]) -> dict[str, int]:
    """Where each column that is read stands."""
    columns: dict[str, int] = {}
    for at, name in enumerate(map(_own_name, header)):
        if name and columns.setdefault(name, at) != at:
            twice = tr.Text(
                "columns {both:and} both have this heading: remove or rename one",
                both=[columns[name] + 1, at + 1],
            )
            raise fault(_line(line), name, twice)
    named = [(at, name) for at, name in enumerate(map(_any_name, header)) if name in COLUMNS]
    fitting = [(at, name) for at, name in named if _has(name, filled.get(at, {}))]
    for at, name in fitting + named:
        columns.setdefault(name, at)
    if missing := [HEADING[name] for name in REQUIRED if name not in columns]:
        unknown = [quoted(cell.strip()) for cell in header if tidy(cell) and not _any_name(cell)]
        lack = tr.Text(
            "the header has no column {missing:or}: a deck needs {required:and}",
            missing=missing,
            required=[HEADING[name] for name in REQUIRED],
        )
        if unknown:
            lack += tr.Text(", and cannot use {headings:or}", headings=unknown[:_MOST_QUOTED])
        raise _at(line, lack)
    return columns


def _has(name: str, cells: _Cells) -> bool:
    return any(value_in(name, cell) is not None for cell in cells.values())


def _doubts(heading: str, cells: _Cells, read: Mapping[str, _Cells]) -> Iterator[tuple[int, str]]:
    """The lines at which a column that is not read might change the deck, and what to do."""
    name = _any_name(heading) or _any_name(re.sub("[0-9]", "", heading)) or ""
    bare = {line: tidy(cell).strip("()!?.,;+& ") for line, cell in cells.items()}
    texts = {line: text for line, text in bare.items() if not is_nothing(text)}
    # A heading may have another sense, as a Tier of gold or silver has, but then in every row.
    if name in read and (_has(name, texts) or len(texts) < len(read["colour"])):
        fix = tr.Text(
            "is in a second column for the {column}: move it to the first, or head this one notes",
            column=HEADING[name],
        )
        yield from ((n, fix) for n in texts if _differs(name, texts[n], read[name].get(n)))
        return
    counts = read.get("count", {})
    missing = set() if name == "notes" else set(COLUMNS) - read.keys()
    # Numbers that also stand beside counts, as prices do, are no counts that have slipped.
    may_slip = "count" in read and not _has("count", {n: texts[n] for n in texts if n in counts})
    for line, text in texts.items():
        if value_in("count", counts.get(line, "")) == 0:
            continue
        for column, what in (("thorns", tr.Text("an edge")), ("animal", tr.Text("an animal"))):
            if value_in(column, text) and _differs(column, text, read.get(column, {}).get(line)):
                yield line, _misplaced(what, column)
        is_count = value_in("count", text) is not None
        uncounted = line not in counts and _differs("count", text, None)
        if uncounted and "count" in missing and (is_count or _ROUGH_COUNT.fullmatch(text)):
            yield line, _unheaded(tr.Text("a count"), "count")
        if uncounted and is_count and (may_slip or whole_number(text) is None):
            yield line, _misplaced(tr.Text("a count"), "count")
        is_text = not is_count and not _FIGURES.fullmatch(text)
        if "animal" in missing and (is_text or value_in("animal", heading)):
            yield line, _unheaded(tr.Text("an animal"), "animal")


def _misplaced(what: str, column: str) -> tr.Text:
    return tr.Text(
        "might be {what}: move it to the column {column}, or reword the cell",
        what=what,
        column=HEADING[column],
    )


def _unheaded(what: str, column: str) -> tr.Text:
    return tr.Text(
        "might be {what}: head the column {column}, or notes if it is not",
        what=what,
        column=HEADING[column],
    )


def _differs(name: str, text: str, cell: str | None) -> bool:
    """Whether a text says something that the card's own cell does not."""
    value, own = value_in(name, text), read_cell("", name, cell or "")
    return value is None or not (set(value) <= set(own) if name == "thorns" else value == own)
