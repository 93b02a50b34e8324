"""The table of L.L.A.M.A. Dice."""

import enum
from typing import TypeAlias

import attrs

import tabletop_rules as tr
from tabletop_llama import LlamaCard, RoundState

Faces: TypeAlias = tuple[str, ...]
"""A roll: the face that each die shows, in the order of the dice."""

Tiles: TypeAlias = tuple[LlamaCard, ...]
"""Some tiles, in rising order."""


class Outcome(enum.StrEnum):
    """What a roll comes to. The first that fits applies."""

    THREE_LLAMAS = "three-llamas"
    """The seat returns a token."""
    DISCARD = "discard"
    """The seat discards tiles that the dice match."""
    TAKE = "take"
    """The seat takes a tile that a die matches from the row."""
    BUST = "bust"
    """The seat takes the whole row."""


@attrs.frozen
class DiceState(RoundState):
    """The table of L.L.A.M.A. Dice. A tile is a :class:`~tabletop_llama.LlamaCard`."""

    hands: tr.PerSeat[tr.Hand[LlamaCard]] = tr.public()
    """Each seat's tiles. All have seen them, so they still show after the seat quits."""
    row: tr.Hand[LlamaCard] = tr.public()
    """The tiles in the centre."""
    discard_pile: tr.Pile[LlamaCard] = tr.public()
    """The tiles discarded in this round, the last on top."""
    box: tr.Pile[LlamaCard] = tr.count_only()
    """The tiles that sit this round out."""
    dice: Faces = tr.public(())
    """The latest roll of this round, a face for each die. It is empty before the first."""
