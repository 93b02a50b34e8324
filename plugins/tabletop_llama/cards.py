"""The cards and tokens of the L.L.A.M.A. family."""

from typing import Final

import attrs

import tabletop_rules as tr

_LLAMA_VALUE: Final = 7


@attrs.frozen(repr=False)
class LlamaCard(tr.Card):
    """A card that plays as its ``value``: 1 to 6, or 7 for a llama."""

    value: int

    @property
    def is_llama(self) -> bool:
        """Whether it plays as a llama."""
        return self.value == _LLAMA_VALUE


LLAMA: Final = LlamaCard("llama", _LLAMA_VALUE)
"""The llama."""

NUMBERS: Final = tuple(LlamaCard(str(value), value) for value in range(1, _LLAMA_VALUE))
"""The cards 1 to 6."""

CARDS: Final = (*NUMBERS, LLAMA)
"""One of each card, in rising order."""

WHITE: Final = tr.Token("white", 1)
"""The token worth 1."""

BLACK: Final = tr.Token("black", 10)
"""The token worth 10."""
