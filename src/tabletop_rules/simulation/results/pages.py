"""What all results share: one page of lines and tables for a terminal and a notebook, and JSON."""

import base64
import html
import math
import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any, Final, NamedTuple, Self, TypeAlias

import attrs

from tabletop_rules.engine.game import Game
from tabletop_rules.errors import SetupError
from tabletop_rules.shapes.values import plain
from tabletop_rules.simulation.intervals import Interval
from tabletop_rules.simulation.results.figures import png, save

if TYPE_CHECKING:
    from matplotlib.figure import Figure


Cells: TypeAlias = Sequence[str]

_MOST_DECIMALS: Final = 6


class Columns(NamedTuple):
    """Printed tables that share their columns. The first row of each is its heading."""

    tables: Sequence[Sequence[Cells]]


Page: TypeAlias = Sequence[Sequence[str] | Columns]
"""Paragraphs, as their lines, and tables."""


@attrs.frozen
class Result:
    """A result that prints as a table, and that a notebook shows with its figure."""

    _has_details: bool = attrs.field(default=False, kw_only=True, eq=False, repr=False)

    def with_details(self) -> Self:
        """The same result, which also prints any counts of moves and events that it has."""
        return attrs.evolve(self, has_details=True)

    def _page(self) -> Page:
        raise NotImplementedError

    def _figure(self) -> "Figure":
        raise NotImplementedError

    def to_json(self) -> dict[str, Any]:
        """The result as a dict for ``json.dumps``. It holds no timing, and no rows."""
        data: dict[str, Any] = {}
        for field in attrs.fields(type(self)):
            value = getattr(self, field.name)
            if isinstance(value, Game):
                data |= {"game": value.name, "players": value.players}
                data |= {"variants": list(value.variants), "options": plain(value.options)}
            elif field.name != "rows" and not field.name.startswith("_"):
                data[field.name] = _json(value)
        return data

    def plot(self, path: str | os.PathLike[str] | None = None) -> "Figure":
        """The result as a figure, saved if given a path. It needs the extra ``plot``."""
        figure = self._figure()
        if path is not None:
            save(figure, path)
        return figure

    def __str__(self) -> str:
        blocks = [_aligned(each) if isinstance(each, Columns) else each for each in self._page()]
        return "\n\n".join([text for lines in blocks if (text := "\n".join(lines))])

    def _repr_mimebundle_(self, **wishes: object) -> dict[str, str]:
        # IPython would prefer the subclass's __repr__ to a _repr_pretty_ here.
        return {"text/plain": str(self)}

    def _repr_html_(self) -> str:
        parts = [_html(block) for block in self._page() if block]
        with suppress(SetupError):  # without the extra, there is only the table
            picture = base64.b64encode(png(self._figure())).decode()
            parts.append(f'<img src="data:image/png;base64,{picture}" alt="The same as a figure">')
        # The classes keep Jupyter from reading dollar signs as mathematics.
        return "\n".join(['<div class="tex2jax_ignore mathjax_ignore">', *parts, "</div>"])


def _json(value: object) -> Any:
    if isinstance(value, tuple):
        return [*map(_json, value)]
    return value.to_json() if isinstance(value, Result) else plain(value)


def _aligned(block: Columns) -> Iterator[str]:
    rows = [row for table in block.tables for row in table]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for at, table in enumerate(block.tables):
        yield from [""] * bool(at)
        for name, *cells in table:
            yield "   ".join([name.ljust(widths[0]), *map(str.rjust, cells, widths[1:])]).rstrip()


def _html(block: Sequence[str] | Columns) -> str:
    if not isinstance(block, Columns):
        return f"<p>{'<br>'.join(map(html.escape, block))}</p>"
    rows = []
    for at, (name, *cells) in [row for table in block.tables for row in enumerate(table)]:
        tag = "td" if at else "th"
        rest = "".join([f"<{tag}>{html.escape(cell)}</{tag}>" for cell in cells])
        rows.append(f'<tr><{tag} style="text-align:left">{html.escape(name)}</{tag}>{rest}</tr>')
    return "\n".join(["<table>", *rows, "</table>"]) if rows else ""


def form_for(interval: Interval | None, is_rate: bool = False) -> str:
    """The format of a figure: one decimal, or enough to tell the ends apart, and from 0."""
    low, high = [end * (100 if is_rate else 1) for end in interval or (0, 0)]
    width = min(high - low, 8 * max(low, -high)) if low * high > 0 else high - low
    needed = math.ceil(-math.log10(width / 4)) if width else 2
    return f"z.{min(_MOST_DECIMALS, max(1, needed))}{'%' if is_rate else 'f'}"


def span(interval: Interval | None, form: str, reason: str | None = None) -> str:
    """An interval as ``1.0 to 2.0``, with each end in this format, or why there is none."""
    return f"{interval[0]:{form}} to {interval[1]:{form}}" if interval else reason or ""
