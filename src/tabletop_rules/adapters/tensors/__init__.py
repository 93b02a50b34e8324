"""A view as a vector of numbers, laid out from the declared fields and their type hints."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any, Self

from tabletop_rules.adapters.tensors.blocks import Program
from tabletop_rules.adapters.tensors.parts import lay_out
from tabletop_rules.engine.game import Game, check_game, referee_of
from tabletop_rules.extras import needs_extra
from tabletop_rules.rules.views import View

with needs_extra("pettingzoo"):
    import numpy as np
    from numpy.typing import NDArray

__all__ = ["Encoder"]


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
        check_game(game)
        program = Program(game.players)
        self._parts, entries = list(lay_out(game, program)), program.entries
        self.game = game
        self.shape = (len(entries),)
        self.labels = tuple([entry.label for entry in entries])
        self.slices = MappingProxyType({name: where for name, where, _ in self._parts})
        self.low = np.array([entry.low for entry in entries], np.float32)
        self.high = np.array([entry.high for entry in entries], np.float32)
        self._zeros = np.zeros(self.shape, np.float32)
        self._own_view = referee_of(game).own_view
        self._write = program.compiled(repr(self))

    def encode(self, view: View[Any]) -> NDArray[np.float32]:
        """A new tensor for this view. Raises ``PluginError`` for a value of the wrong type."""
        tensor = self._zeros.copy()
        # Single entries are set several times faster through a memoryview than by NumPy.
        self._write(tensor.data, self._own_view(view))
        return tensor

    def __str__(self) -> str:
        width = max(map(len, self.slices))
        rows = [("start", "size", "field", "entries")]
        for name, where, about in self._parts:
            rows.append((str(where.start), str(where.stop - where.start), name, about))
        return "\n".join([f"{a:>5} {b:>5}  {c:{width}}  {d}" for a, b, c, d in rows])

    def __repr__(self) -> str:
        return f"Encoder({self.game!r})"

    def __reduce__(self) -> tuple[Any, ...]:
        return Encoder, (self.game,)

    def __deepcopy__(self, memo: object) -> Self:
        return self
