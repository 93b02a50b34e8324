"""What can happen in L.L.A.M.A. Dice, beside the events of a round that the family shares."""

import attrs

import tabletop_rules as tr
from tabletop_llama import LlamaCard
from tabletop_llama_dice.table import Faces, Tiles


@attrs.frozen
class DealtTiles(tr.Event):
    """A seat got its tiles, face up."""

    sentence = "Seat {seat} is dealt {tiles}."

    seat: tr.Seat
    tiles: tr.Hand[LlamaCard]


@attrs.frozen
class Rolled(tr.Event):
    """A seat rolled the dice."""

    sentence = "Seat {seat} rolls {faces}."

    seat: tr.Seat
    faces: Faces


@attrs.frozen
class ThreeLlamas(tr.Event):
    """A roll was three llamas. If the seat has a token, its return follows."""

    sentence = "Three llamas! Seat {seat} returns a token, if it has one."

    seat: tr.Seat


@attrs.frozen
class DiscardedTiles(tr.Event):
    """A seat discarded tiles that its roll matched."""

    sentence = "Seat {seat} discards {tiles}."

    seat: tr.Seat
    tiles: Tiles


@attrs.frozen
class TookTile(tr.Event):
    """A seat took one tile from the row."""

    sentence = "Seat {seat} takes the {tile} from the row."

    seat: tr.Seat
    tile: LlamaCard


@attrs.frozen
class Busted(tr.Event):
    """A seat took the whole row."""

    sentence = "Seat {seat} goes bust, and takes the whole row: {tiles}."

    seat: tr.Seat
    tiles: tr.Hand[LlamaCard]
