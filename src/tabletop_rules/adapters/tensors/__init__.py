"""A view as a vector of numbers, laid out from the declared fields and their type hints."""

import math
from array import array
from collections.abc import Callable, Iterator, Mapping
from itertools import accumulate
from operator import attrgetter
from types import MappingProxyType
from typing import Any, Self

import attrs

from tabletop_rules.adapters.extras import needs_extra
from tabletop_rules.adapters.tensors import blocks, values
from tabletop_rules.adapters.tensors.blocks import Block, Entry, Tensor
from tabletop_rules.adapters.tensors.hints import HintReader
from tabletop_rules.engine.agenda import Decision
from tabletop_rules.engine.game import Game
from tabletop_rules.engine.layout import Field
from tabletop_rules.engine.state import State
from tabletop_rules.engine.views import View
from tabletop_rules.engine.visibility import Shows
from tabletop_rules.errors import PluginError, SetupError, quote

with needs_extra("pettingzoo"):
    import numpy as np
    from numpy.typing import NDArray

__all__ = ["Encoder"]

_FLOAT32 = np.dtype(np.float32)


@attrs.frozen
class _Part:
    name: str
    where: str
    read: Callable[[View[Any]], Any]
    block: Block


class Encoder:
    """Turns the views of one loaded game into ``float32`` vectors of one shape.

    Seats are counted from the observer, and from seat 0 for a spectator. Numbers are not scaled.
    ``print(encoder)`` shows the layout. A field that cannot be encoded in full gives a
    ``UserWarning`` that names it.
    """

    game: Game
    """The game whose views it encodes."""
    shape: tuple[int]
    """The shape of every tensor."""
    labels: tuple[str, ...]
    """The name of each entry, such as ``table.hands[me+1].size``."""
    slices: Mapping[str, slice]
    """Where each field lies, by the name that the layout shows."""
    low: NDArray[np.float32]
    """The least value of each entry: ``-inf`` where none is known."""
    high: NDArray[np.float32]
    """The greatest value of each entry: ``inf`` where none is known."""

    def __init__(self, game: Game) -> None:
        if not isinstance(game, Game):
            raise SetupError(f"expected a game from tabletop_rules.load, not {quote(game)}")
        self._parts = parts = [*_common_parts(game), *_declared_parts(game)]
        entries = [entry for part in parts for entry in part.block.labelled(part.name)]
        edges = list(accumulate([len(part.block.entries) for part in parts], initial=0))
        self.game = game
        self.shape = (len(entries),)
        self.labels = tuple([entry.label for entry in entries])
        self.slices = MappingProxyType(
            {part.name: slice(*edges[at : at + 2]) for at, part in enumerate(parts)}
        )
        self.low = np.array([entry.low for entry in entries], _FLOAT32)
        self.high = np.array([entry.high for entry in entries], _FLOAT32)
        self._zeros = array("f", bytes(_FLOAT32.itemsize * len(entries)))
        self._steps = [(p, p.block.write, self.slices[p.name].start, p.read) for p in parts]

    def encode(self, view: View[Any]) -> NDArray[np.float32]:
        """A new tensor for this view. Raises ``PluginError`` if a value belies its type hint."""
        observer = self.game._own_view(view).seat or 0
        # Setting single entries is several times faster in an array than in NumPy.
        tensor = self._zeros[:]
        for part, write, start, read in self._steps:
            try:
                write(tensor, start, read(view), observer)
            except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as error:
                raise PluginError(
                    f"{part.where} holds {quote(read(view))}, which does not fit its type hint "
                    f"({type(error).__name__}: {error}): mend the value or the hint"
                ) from error
        return np.frombuffer(tensor, _FLOAT32)

    def __str__(self) -> str:
        width = max(map(len, self.slices))
        rows = [("start", "size", "field", "entries")]
        for part in self._parts:
            start, size = self.slices[part.name].start, len(part.block.entries)
            rows.append((str(start), str(size), part.name, part.block.about))
        return "\n".join([f"{a:>5} {b:>5}  {c:{width}}  {d}" for a, b, c, d in rows])

    def __repr__(self) -> str:
        return f"Encoder({self.game!r})"

    def __reduce__(self) -> tuple[Any, ...]:
        return Encoder, (self.game,)

    def __deepcopy__(self, memo: object) -> Self:
        return self


def _common_parts(game: Game) -> Iterator[_Part]:
    seat = values.seat(game.players)
    seats = blocks.summed(seat)

    def mover(view: View[Any]) -> tuple[int, ...]:
        return () if view.to_move is None else (view.to_move,)

    parts: list[tuple[str, Callable[[View[Any]], Any], Block]] = [
        ("to_move", mover, attrs.evolve(seats, about="seat, none once over")),
        ("turn", attrgetter("table.turn"), seat),
        ("scores", attrgetter("scores"), blocks.per_seat(values.NUMBER, game.players)),
        ("winners", attrgetter("winners"), attrs.evolve(seats, about="seats")),
    ]
    owners = {cls: owner for owner, part in game._stack.owners() for cls in part.decisions}
    if owners:
        parts.append(("decision", attrgetter("table.agenda"), _agenda(game, owners)))
    return (_Part(name, f"{game!r}: {name}", read, block) for name, read, block in parts)


def _agenda(game: Game, owners: Mapping[type[Decision[Any, Any]], str]) -> Block:
    """The pending decision with its fields, and how many more wait behind it."""
    cases = []
    for cls, owner in owners.items():
        # Its seat is the seat to move.
        names = [field.name for field in attrs.fields(cls) if field.name != "seat"]
        block = HintReader(game, f"{owner}: the decision {cls.__name__}").fields(cls, names)
        cases.append((cls.kind, lambda decision, cls=cls: type(decision) is cls, block))
    pending = blocks.either(cases, or_none=False)

    def write(tensor: Tensor, at: int, agenda: Any, observer: int) -> None:
        if agenda:
            pending.write(tensor, at, agenda[0], observer)
            tensor[at + len(pending.entries)] += sum([isinstance(e, Decision) for e in agenda[1:]])

    entries = [*pending.entries, Entry(".waiting", math.inf)]
    return Block(f"{pending.about}; number waiting", entries, write)


def _declared_parts(game: Game) -> Iterator[_Part]:
    first, layout = game.start(0), game._layout
    for field in layout.fields:
        holder = "table" if field.piece is None else f"variants.{layout.piece_owners[field.piece]}"
        where = f"{field.owner}: the field {field.name}"
        block = _field_block(game, field, where, first)
        yield _Part(f"{holder}.{field.name}", where, _reader(field), block)


def _reader(field: Field) -> Callable[[View[Any]], Any]:
    if field.piece is None:
        return attrgetter(f"table.{field.name}")
    return lambda view: field.read(view.table)


def _field_block(game: Game, field: Field, where: str, first: State) -> Block:
    declared, samples = field.visibility, [field.read(first)]
    if declared.shows is Shows.NOTHING:
        return attrs.evolve(values.NOTHING, about="never seen")
    reader = HintReader(game, where, declared.shows in (Shows.BACKS, Shows.TOP_BACK))
    hides = declared.shows is not None and not field.holds_cards
    if declared.per_seat:
        return reader.entries(field.hint, samples, by_seat=True, secret=hides)
    block = reader.block(field.hint, samples)
    return blocks.secret(block) if hides else block
