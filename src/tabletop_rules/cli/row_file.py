"""The file of ``--csv``: a row for each game, written as the games are played."""

import csv
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, Literal

from tabletop_rules.errors import SetupError

# What a spreadsheet takes for the start of a formula, full-width forms included.
_FORMULA = tuple("=+-@\uff1d\uff0b\uff0d\uff20")


@contextmanager
def row_file(path: Path | None) -> Iterator[Callable[[dict[str, Any]], None] | Literal[False]]:
    """What to pass as ``rows``. An old file stays as it is until there is a first row."""
    if path is None:
        yield False
        return
    if os.path.isdir(path) or not os.path.isdir(path.parent):
        problem = "it is a folder" if os.path.isdir(path) else "there is no such folder"
        raise SetupError(f"cannot write the rows to {str(path)!r}: {problem}")
    writer: Any = None

    def write(row: dict[str, Any]) -> None:
        nonlocal writer
        with _explained(path):
            if writer is None:
                file = path.open("w", encoding="utf-8", errors="replace", newline="")
                writer = csv.writer(opened.enter_context(file), quoting=csv.QUOTE_NONNUMERIC)
                writer.writerow(_as_text(row))
            writer.writerow(_as_text(row.values()))

    opened = ExitStack()
    try:
        yield write
    finally:
        with _explained(path):
            opened.close()


def _as_text(cells: Iterable[object]) -> list[object]:
    """An apostrophe keeps a spreadsheet from running a name as a formula."""
    return [
        f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(_FORMULA) else cell
        for cell in cells
    ]


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise SetupError(f"cannot write the rows to {str(path)!r}: {error.strerror}") from error
