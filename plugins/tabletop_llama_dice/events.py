"""What can happen in L.L.A.M.A. Dice, beside the events of a round that the family shares."""

import attrs

import tabletop_rules as tr
from tabletop_llama import LlamaCard
from tabletop_llama_dice.table import Faces, Tiles


@attrs.frozen
class DealtTiles(tr.Event):
    """A seat got its tiles, face up."""

    seat: tr.Seat
    tiles: tr.Hand[LlamaCard]

    def __str__(self) -> str:
        return f"Seat {self.seat} is dealt {self.tiles}."


@attrs.frozen
class Rolled(tr.Event):
    """A seat rolled the dice."""

    seat: tr.Seat
    faces: Faces

    def __str__(self) -> str:
        return f"Seat {self.seat} rolls {' '.join(self.faces)}."


@attrs.frozen
class ThreeLlamas(tr.Event):
    """A roll was three llamas. If the seat has a token, its return follows."""

    seat: tr.Seat

    def __str__(self) -> str:
        return f"Three llamas! Seat {self.seat} returns a token, if it has one."


@attrs.frozen
class DiscardedTiles(tr.Event):
    """A seat discarded tiles that its roll matched."""

    seat: tr.Seat
    tiles: Tiles

    def __str__(self) -> str:
        return f"Seat {self.seat} discards {' '.join(map(str, self.tiles))}."


@attrs.frozen
class TookTile(tr.Event):
    """A seat took one tile from the row."""

    seat: tr.Seat
    tile: LlamaCard

    def __str__(self) -> str:
        return f"Seat {self.seat} takes the {self.tile} from the row."


@attrs.frozen
class Busted(tr.Event):
    """A seat took the whole row."""

    seat: tr.Seat
    tiles: tr.Hand[LlamaCard]

    def __str__(self) -> str:
        return f"Seat {self.seat} goes bust, and takes the whole row: {self.tiles}."
