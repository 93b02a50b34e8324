"""The dice game: roll to shed tiles, or quit before a miss brings more."""

from collections.abc import Iterable, Sequence
from typing import ClassVar

import attrs

import tabletop_rules as tr
from tabletop_llama import LlamaCard, RoundRules
from tabletop_llama_dice import events
from tabletop_llama_dice.decisions import DiscardTiles, TakeTile, names_tiles
from tabletop_llama_dice.odds import odds_lines
from tabletop_llama_dice.table import DiceState, Outcome
from tabletop_llama_dice.tiles import TileRules

ROLL = tr.Action("roll")
QUIT = tr.Action("quit")


class DiceRules(TileRules):
    """L.L.A.M.A. Dice, by Reiner Knizia."""

    name = "llama-dice"
    summary = "L.L.A.M.A. Dice: roll to shed your tiles, or quit before you go bust."
    decisions = (DiscardTiles, TakeTile)
    events: ClassVar[Sequence[type[tr.Event]]] = (
        *RoundRules.events,
        events.DealtTiles,
        events.Rolled,
        events.ThreeLlamas,
        events.DiscardedTiles,
        events.TookTile,
        events.Busted,
    )

    @tr.rule(cached=True)
    def streams(self) -> tr.Streams:
        """Each round shuffles the tiles that are not in the row, and each roll is of all dice."""
        return {"shuffles": self._to_shuffle(), "rolls": self.dice()}

    @tr.rule(cached=True)
    def _to_shuffle(self) -> tr.Deck[LlamaCard]:
        return self.deck().remove(*self.full_row())

    @tr.rule
    def check_setup(self) -> None:
        """The tiles that are not in the row must cover the hands."""
        tiles = len(self._to_shuffle())
        if self.hand_size * self.players > tiles:
            raise tr.SetupError(
                f"option hand_size: {tiles} tiles cannot deal {self.hand_size} each to "
                f"{self.players} seats: choose from 1 to {tiles // self.players}"
            )

    def empty_table(self) -> DiceState:
        """No tiles and no purses yet."""
        return DiceState(
            hands=(), has_quit=(), purses=(), row=tr.Hand(), discard_pile=tr.Pile(), box=tr.Pile()
        )

    @tr.rule
    def deal(self, state: DiceState) -> DiceState:
        """Lay out the row. Shuffle the other tiles, and deal each hand in turn, face up."""
        tiles, chance = state.chance.shuffle(self._to_shuffle())
        hands, box = tiles.deal(self.players, self.hand_size)
        state = state.evolve(
            hands=hands,
            row=self.full_row(),
            discard_pile=tr.Pile(),
            box=box,
            dice=(),
            chance=chance,
        )
        for seat, hand in enumerate(hands):
            state = state.emit(events.DealtTiles, seat, hand)
        return state

    @tr.rule
    def legal_actions(self, state: DiceState) -> Sequence[tr.Action]:
        """Roll, or quit."""
        return (ROLL, QUIT)

    @tr.action("roll")
    def roll(self, state: DiceState) -> DiceState:
        """Throw the dice.

        It schedules ``resolve_roll``. What a variant schedules comes first.
        """
        return self.throw(state).schedule(_RESOLVE_ROLL)

    @tr.rule
    def throw(self, state: DiceState) -> DiceState:
        """Throw all the dice, and leave them on the table."""
        faces, chance = state.chance.roll(self.dice())
        return state.evolve(dice=faces, chance=chance).emit(events.Rolled, state.turn, faces)

    @tr.rule
    def resolve_roll(self, state: DiceState) -> DiceState:
        """Carry out the outcome of the dice on the table."""
        seat = state.turn
        match self.outcome(state, state.dice):
            case Outcome.DISCARD:
                return state.schedule(DiscardTiles(seat))
            case Outcome.TAKE:
                return state.schedule(TakeTile(seat))
            case Outcome.BUST:
                return self.bust(state, seat)
            case Outcome.THREE_LLAMAS:
                return self.three_llamas(state, seat)

    @tr.rule
    def round_is_over(self, state: DiceState) -> bool:
        """Whether the row is empty, a seat has no tiles, or every seat has quit."""
        return not state.row or super().round_is_over(state)

    @tr.rule
    def explain(self, state: DiceState, action: tr.Action) -> tr.Refusal | None:
        """A seat discards and takes only after a roll."""
        if names_tiles(action, "discard"):
            return tr.Refusal("roll-first", "you may discard only after a roll: roll or quit")
        if names_tiles(action, "take"):
            return tr.Refusal("roll-first", "you may take only after a roll: roll or quit")
        return None

    @tr.rule
    def layout(self, view: tr.View[DiceState], events: Sequence[tr.Event]) -> Iterable[tr.Zone]:
        """Text leaves out the tiles that are out of play."""
        for zone in super().layout(view, events):
            if zone.name in ("discard_pile", "box"):
                yield attrs.evolve(zone, text=())
            elif zone.name == "dice" and not view.decision:
                yield attrs.evolve(zone, label=tr.Text("Last roll"))
            else:
                yield zone

    @tr.rule
    def how_to_play(self) -> Iterable[str]:
        """The goal, a round, what a roll comes to, and the scoring."""
        goal, *scoring = super().how_to_play()
        yield goal
        yield tr.Text(
            "Each round everyone gets {hand_size:tile|tiles}, face up, and the row in the centre "
            "is {row}. On your turn, quit the round or roll the dice, whose faces are {dice:and}. "
            "The first of these that fits happens:",
            hand_size=self.hand_size,
            row=self.full_row(),
            dice=[tr.Text("({faces})", faces=die.faces) for die in self.dice()],
        )
        yield tr.Text(
            "1. Three llamas: you give back your largest token, if you have one.\n"
            "2. A die matches a tile of yours: you discard at least one such tile, and at most one "
            "for each die.\n"
            "3. A die matches a tile in the row, and someone else is still in: you take one such "
            "tile.\n"
            "4. Otherwise you take the whole row."
        )
        yield tr.Text(
            "The round ends when someone has no tiles, when the row is empty, or when everyone "
            "has quit."
        )
        yield from scoring

    @tr.rule
    def hints(self, view: tr.View[DiceState]) -> Iterable[str]:
        """For a seat that may roll: the exact odds of each outcome."""
        if ROLL in view.legal_actions:
            yield from odds_lines(self, view.table)


_RESOLVE_ROLL = DiceRules.resolve_roll.later()
