"""Which column of a deck file holds what, and the warnings about the columns that are not read."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

import tabletop_rules as tr
from tabletop_ouch.deck_rows import COLUMNS, OPTIONAL, REQUIRED, quoted, read_cell, value_in
from tabletop_ouch.deck_words import HEADINGS, UNITS, tidy
from tabletop_ouch.words import counted, joined

_MOST_WARNINGS = 30
_MOST_QUOTED = 8
_OWN = {column.removesuffix("s"): column for column in COLUMNS} | {"color": "colour"}
_MISPLACED = {"thorns": "an edge", "animal": "an animal", "count": "a count"}


class Record(NamedTuple):
    """A row of the file, and the line where it starts."""

    line: int
    cells: list[str]


def own_name(heading: str) -> str | None:
    """The column that a heading calls by the column's own name. That outranks any other word."""
    return _OWN.get(tidy(heading).strip("#:* ").removesuffix("s"))


def any_name(heading: str) -> str | None:
    """What a heading means in any of the languages: a column, or ``"notes"``."""
    text = tidy(heading).strip("#:*. ")
    rest, _, last = text.rpartition(" ")
    if UNITS.meaning(last.strip("(.)")) and HEADINGS.meaning(rest.rstrip(",")) == "count":
        return "count"
    return own_name(heading) or HEADINGS.meaning(text)


def columns_of(header: Record, records: Sequence[Record]) -> tuple[dict[str, int], list[str]]:
    """Where each column that is read stands, and the warnings about the others."""
    filled, columns = _filled(header, records), _own_columns(header)
    # Among the columns' own names, another word may have another sense: a Tier of gold or silver.
    is_translated = not columns.keys() >= set(REQUIRED)
    for at, name in enumerate(map(any_name, header.cells)):
        if name in COLUMNS and (is_translated or not _misfit(name, filled.get(at, {}))):
            columns.setdefault(name, at)
    _check_required(header, columns)
    warnings = (
        warning
        for at in sorted(filled.keys() - columns.values())
        for warning in _warnings(at, header.cells[at].strip(), filled[at], columns)
    )
    told = list(islice(warnings, _MOST_WARNINGS))
    if more := sum(1 for _ in warnings):
        told.append(f"and {counted(more, 'more warning')} about the columns to the right")
    return columns, told


def _filled(header: Record, records: Sequence[Record]) -> dict[int, dict[int, str]]:
    """The filled cells, by column and then by line."""
    found: dict[int, dict[int, str]] = {}
    for line, cells in records:
        for at, cell in enumerate(cells):
            if not tidy(cell):
                continue
            if at >= len(header.cells):
                raise tr.SetupError(
                    f"line {line}, column {at + 1}: {quoted(cell.strip())} is under no heading: "
                    "give the column one, or put quotation marks round a cell that holds the "
                    "separator"
                )
            found.setdefault(at, {})[line] = cell.strip()
    return found


def _own_columns(header: Record) -> dict[str, int]:
    columns: dict[str, int] = {}
    for at, name in enumerate(map(own_name, header.cells)):
        if name and columns.setdefault(name, at) != at:
            raise tr.SetupError(
                f"line {header.line}, column {name}: columns {columns[name] + 1} and {at + 1} "
                "both have this heading: remove or rename one"
            )
    return columns


def _misfit(name: str, cells: Mapping[int, str]) -> str | None:
    """Why these cells cannot be that column, if they cannot."""
    try:
        for line, cell in cells.items():
            read_cell(f"line {line}", name, cell)
    except tr.SetupError as error:
        return str(error)
    return None


def _check_required(header: Record, columns: Mapping[str, int]) -> None:
    if missing := [name for name in REQUIRED if name not in columns]:
        unknown = [
            quoted(cell.strip()) for cell in header.cells if tidy(cell) and not any_name(cell)
        ]
        hint = f", and cannot use {joined(unknown[:_MOST_QUOTED], 'or')}" if unknown else ""
        raise tr.SetupError(
            f"line {header.line}: the header has no column {joined(missing, 'and no column')}: "
            f"a deck needs {joined(REQUIRED, 'and')}{hint}"
        )


def _warnings(
    at: int, heading: str, cells: Mapping[int, str], columns: Mapping[str, int]
) -> Iterator[str]:
    where = f"column {at + 1} ({quoted(heading) if tidy(heading) else 'no heading'})"
    name = any_name(heading) or any_name(re.sub(r"[0-9]", "", heading))
    if name == "notes":
        yield from _misplaced(where, cells)
    elif name and name in columns:
        advice = ": write all the edges there, as in 'top left'" if name == "thorns" else ""
        yield f"{where} is ignored, since column {columns[name] + 1} gives the {name}{advice}"
    elif name and (misfit := _misfit(name, cells)):
        yield f"{where} is ignored, since it does not read as the {name}: {misfit}"
    else:
        absent = [each for each in OPTIONAL if each not in columns]
        advice = f"head it {joined(absent, 'or')} if it holds that, or" if absent else "head it"
        yield f"{where} is ignored: {advice} notes if it holds only notes"


def _misplaced(where: str, notes: Mapping[int, str]) -> Iterator[str]:
    for name, what in _MISPLACED.items():
        if lines := [line for line, cell in notes.items() if value_in(name, cell.strip("()!?. "))]:
            others = f" (and {counted(len(lines) - 1, 'more cell')} below)" if lines[1:] else ""
            yield (
                f"line {lines[0]}, {where}: {quoted(notes[lines[0]])}{others} reads as {what}, "
                f"but notes are ignored: move it to the column {name} if it is part of the card"
            )
