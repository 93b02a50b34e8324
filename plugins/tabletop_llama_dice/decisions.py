"""The two choices that a roll can leave a seat with."""

from collections.abc import Iterable

import attrs

import tabletop_rules as tr
from tabletop_llama import LlamaCard
from tabletop_llama_dice.odds import rolls
from tabletop_llama_dice.table import DiceState
from tabletop_llama_dice.tiles import TileRules


@attrs.frozen
class DiscardTiles(tr.Decision[TileRules, DiceState]):
    """After a roll that matches your tiles, discard at least one, and at most one for each die."""

    sentence = "Seat {seat} must discard one or more tiles that the dice match."

    any_order = True

    @classmethod
    def actions(cls, rules: TileRules) -> Iterable[tr.Action]:
        """``discard`` with each set of tiles that some roll allows, the smaller sets first."""
        deck = rules.deck()
        choices = {
            tiles
            for faces in rolls(rules.dice())
            if not rules.is_three_llamas(faces)
            for tiles in rules.discards(faces, rules.matching(faces, deck.cards))
        }
        ordered = sorted(choices, key=lambda tiles: (len(tiles), *map(deck.kinds.index, tiles)))
        return [tr.Action("discard", *tiles) for tiles in ordered]

    def legal_actions(self, rules: TileRules, state: DiceState) -> Iterable[tr.Action]:
        """``discard`` with each set of the seat's tiles that this roll allows."""
        held = rules.matching(state.dice, state.hands[self.seat].cards)
        return [tr.Action("discard", *tiles) for tiles in rules.discards(state.dice, held)]

    def apply(self, rules: TileRules, state: DiceState, action: tr.Action) -> DiceState:
        """Discard the tiles."""
        return rules.discard(state, self.seat, action.args)

    def explain(self, rules: TileRules, state: DiceState, action: tr.Action) -> tr.Refusal | None:
        """The seat lacks a tile, the dice do not cover one, or the action is no discard."""
        roll, hand = state.dice, state.hands[self.seat].cards
        if not names_tiles(action, "discard"):
            held = tr.Hand(rules.matching(state.dice, hand))
            return tr.Refusal(
                "decision-pending",
                "you rolled {roll}, so you must discard from your {held}",
                roll=roll,
                held=held,
            )
        for tile in action.args:
            wanted, have = action.args.count(tile), hand.count(tile)
            dice = sum([rules.matches(face, tile) for face in state.dice])
            if not have:
                return tr.Refusal("not-in-hand", "you have no {tile}", tile=tile)
            if have < wanted:
                return tr.Refusal(
                    "not-in-hand", "you have only {have} of the {tile} tiles", have=have, tile=tile
                )
            if not dice:
                return _not_rolled(state, tile)
            if dice < wanted:
                return tr.Refusal(
                    "too-few-dice",
                    "you rolled {roll}, and each {tile} needs a die of its own",
                    roll=roll,
                    tile=tile,
                )
        return None


@attrs.frozen
class TakeTile(tr.Decision[TileRules, DiceState]):
    """After a roll that matches none of your tiles, take one that it matches from the row."""

    sentence = "Seat {seat} must take a tile that a die matches from the row."

    @classmethod
    def actions(cls, rules: TileRules) -> Iterable[tr.Action]:
        """``take`` with each tile."""
        return [tr.Action("take", tile) for tile in rules.deck().kinds]

    def legal_actions(self, rules: TileRules, state: DiceState) -> Iterable[tr.Action]:
        """``take`` with each tile of the row that a die matches."""
        return [tr.Action("take", tile) for tile in rules.matching(state.dice, state.row.cards)]

    def apply(self, rules: TileRules, state: DiceState, action: tr.Action) -> DiceState:
        """Take the tile."""
        return rules.take(state, self.seat, *action.args)

    def explain(self, rules: TileRules, state: DiceState, action: tr.Action) -> tr.Refusal:
        """The row lacks the tile, no die shows it, or the action is no take."""
        if not names_tiles(action, "take") or len(action.args) > 1:
            tiles = tr.Hand(rules.matching(state.dice, state.row.cards))
            return tr.Refusal(
                "decision-pending",
                "no die matches a tile of yours, so you must take one from the row's {tiles}",
                tiles=tiles,
            )
        tile = action.args[0]
        if tile not in state.row:
            return tr.Refusal("not-in-row", "the row has no {tile}", tile=tile)
        return _not_rolled(state, tile)


def names_tiles(action: tr.Action, verb: str) -> bool:
    """Whether an action is this verb with tiles, unlike a variant's ``take row``, say."""
    tiles = [each for each in action.args if isinstance(each, LlamaCard)]
    return action.verb == verb and 0 < len(tiles) == len(action.args)


def _not_rolled(state: DiceState, tile: tr.Card) -> tr.Refusal:
    return tr.Refusal(
        "not-rolled", "you rolled {roll}, so no die shows a {tile}", roll=state.dice, tile=tile
    )
