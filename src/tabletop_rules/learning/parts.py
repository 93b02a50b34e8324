"""An action as named parts, so that what is learnt of one action carries over to those like it.

``flip 3 left`` has a part for its verb and one for each argument. It also has a link to each entry
of the tensor that its arguments point at, such as ``table.slots[2].size``: a part that counts for
as much as that entry holds. Policy files store these names, so a change to them needs a new format.
"""

import enum
import math
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

import attrs

from tabletop_rules.adapters.tensors.blocks import seat_label
from tabletop_rules.components.cards import Card
from tabletop_rules.components.grids import COLUMNS, Cell
from tabletop_rules.engine.game import Game, description_of
from tabletop_rules.rules.actions import Action
from tabletop_rules.shapes.tree import Kind

_INDEX = re.compile(r"(?<=\[)[^][]+(?=\])")
_POSITIONS = 4
"""Later arguments share the parts of the last of these."""


class Parts:
    """Takes the actions of a game apart. ``labels`` names the entries that may be linked to."""

    def __init__(self, game: Game, labels: Mapping[int, str]) -> None:
        described = description_of(game)
        self._players, self._moves = game.players, described.moves
        self._from_zero = {
            (each.verb, at)
            for each in self._moves.listed
            for at, argument in enumerate(each.args)
            if type(argument) is int and argument == 0
        }
        cells = {str(cell): cell for cell in described.fields.cells}
        # For each index, the entries that have it, with their labels split around it.
        self._entries = defaultdict[str, list[tuple[int, str, str]]](list)
        for entry, label in labels.items():
            for index in _INDEX.finditer(label):
                before, after = label[: index.start()], label[index.end() :]
                self._entries[index[0]].append((entry, before, after))
                if cell := cells.get(index[0]):
                    column, row = COLUMNS[cell.column], cell.row + 1
                    self._entries[f"line {cell.column}"].append((entry, before, f"{row}{after}"))
                    self._entries[f"line {cell.row}"].append((entry, before + column, after))

    def of(self, action: Action, seat: int) -> Iterator[tuple[str, int | None]]:
        """The name of each part, with the entry that it links to, if any."""
        verb, arguments = action.verb, self._arguments(action, seat)
        yield f"{verb}/{len(arguments)}", None
        if len(arguments) > 1 and self._moves.positions.get(action, math.inf) < 500:
            yield " ".join([verb, *[str(each) for each, _ in arguments]]), None
        cards = {f"[{each}]" for each, _ in arguments if isinstance(each, Card)}
        words = [f" with {each}" for each, indices in arguments if not indices]
        for at, (argument, indices) in enumerate(arguments):
            place = f"{verb} #{min(at, _POSITIONS - 1)}"
            yield f"{place}={_rough(argument)}", None
            if isinstance(argument, Card):
                place = f"{verb} card"
                if len(arguments) > 1:
                    yield f"{place}={argument}", None
                for name, value in attributes(argument):
                    yield f"{place}.{name}={_rough(value)}", None
            for mark, index in indices:
                for entry, before, after in self._entries.get(index, ()):
                    for card in cards:
                        after = after.replace(card, "[card]")
                    for word in words or [""]:
                        yield f"{place}: {before}{mark}{after}{word}", entry

    def _arguments(self, action: Action, seat: int) -> list[tuple[Any, list[tuple[str, str]]]]:
        """Each argument as the seat sees it, with the indices that it may stand for."""
        signature = self._moves.signature(action)
        kinds = (
            [{o.kind for o in p.shape.options} for p in signature.parameters] if signature else []
        )
        found: list[tuple[Any, list[tuple[str, str]]]] = []
        for at, each in enumerate(action.args):
            if type(each) is not int:
                found.append((each, [("*", str(each))] if isinstance(each, Card | Cell) else []))
            elif kinds and Kind.SEAT in kinds[min(at, len(kinds) - 1)]:
                label = seat_label((each - seat) % self._players)
                found.append((label, [("*", label)]))
            else:  # players count from 1, unless 0 is a choice too
                firsts = (1, 0) if (action.verb, at) in self._from_zero else (1,)
                ways = [(f"*-{n}", f"{kind}{each - n}") for n in firsts for kind in ("", "line ")]
                found.append((each, ways))
        return found


def attributes(card: Card) -> Iterator[tuple[str, object]]:
    """The name and the value of each that is a number, a word or an enum's member."""
    for field in attrs.fields(type(card)):
        value = getattr(card, field.name)
        # Any other value may be spelt differently in the next process, as a set is.
        is_plain = isinstance(value, int | str | enum.Enum) and value != ""
        if is_plain and field.name not in ("name", "_order"):
            yield field.name, value


def _rough(value: object) -> str:
    """Large amounts that are within some 40% of each other are one part."""
    if type(value) is int and value > 16:
        return f"about 2**{((value * value).bit_length() - 1) / 2}"
    return str(value)
