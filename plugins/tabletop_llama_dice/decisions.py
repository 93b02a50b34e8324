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
    """The roll matched the seat's tiles: it discards at least one, and at most one for each die."""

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
        roll, hand = " ".join(state.dice), state.hands[self.seat].cards
        if not names_tiles(action, "discard"):
            held = tr.Hand(rules.matching(state.dice, hand))
            return tr.Refusal(
                "decision-pending", f"you rolled {roll}, so you must discard from your {held}"
            )
        for tile in action.args:
            wanted, have = action.args.count(tile), hand.count(tile)
            dice = sum([rules.matches(face, tile) for face in state.dice])
            if have < wanted:
                count = f"only {have} of the {tile} tiles" if have else f"no {tile}"
                return tr.Refusal("not-in-hand", f"you have {count}")
            if not dice:
                return _not_rolled(state, tile)
            if dice < wanted:
                return tr.Refusal(
                    "too-few-dice", f"you rolled {roll}, and each {tile} needs a die of its own"
                )
        return None


@attrs.frozen
class TakeTile(tr.Decision[TileRules, DiceState]):
    """The roll matched none of the seat's tiles: it takes one that a die matches from the row."""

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
                f"no die matches a tile of yours, so you must take one from the row's {tiles}",
            )
        tile = action.args[0]
        if tile not in state.row:
            return tr.Refusal("not-in-row", f"the row has no {tile}")
        return _not_rolled(state, tile)


def names_tiles(action: tr.Action, verb: str) -> bool:
    """Whether an action is this verb with tiles, unlike a variant's ``take row``, say."""
    tiles = [each for each in action.args if isinstance(each, LlamaCard)]
    return action.verb == verb and 0 < len(tiles) == len(action.args)


def _not_rolled(state: DiceState, tile: tr.Card) -> tr.Refusal:
    return tr.Refusal("not-rolled", f"you rolled {' '.join(state.dice)}, so no die shows a {tile}")
