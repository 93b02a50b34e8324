"""The dice game: roll to shed tiles, or quit before a miss brings more."""

from collections.abc import Iterable, Sequence
from typing import ClassVar

import tabletop_rules as tr
from tabletop_llama import CARDS, LLAMA, NUMBERS, LlamaCard, RoundRules
from tabletop_llama_dice import events
from tabletop_llama_dice.decisions import DiscardTiles, TakeTile, names_tiles
from tabletop_llama_dice.odds import odds_lines
from tabletop_llama_dice.table import DiceState, Faces, Outcome, Tiles

ROLL = tr.Action("roll")
QUIT = tr.Action("quit")


class DiceRules(RoundRules[DiceState]):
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
    def deck(self) -> tr.Deck[LlamaCard]:
        """All the tiles, the row's included: six of each number from 1 to 6, and seven llamas."""
        return tr.Deck({**dict.fromkeys(NUMBERS, 6), LLAMA: 7})

    @tr.rule(cached=True)
    def full_row(self) -> tr.Hand[LlamaCard]:
        """The tiles of the deck that form the row as a round begins: one of each value."""
        return tr.Hand([tile for tile in CARDS if tile in self.deck().kinds])

    @tr.rule(cached=True)
    def dice(self) -> tuple[tr.Die, ...]:
        """Three dice. Each has two llamas, and each number is on two of them."""
        return (
            tr.Die("2 3 4 5 llama llama"),
            tr.Die("1 3 4 6 llama llama"),
            tr.Die("1 2 5 6 llama llama"),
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
        """Throw the dice, and schedule ``resolve_roll``. What a variant schedules comes first."""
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
    def outcome(self, state: DiceState, faces: Faces) -> Outcome:
        """What a roll comes to for the seat whose turn it is. The odds ask with a view's table."""
        if self.is_three_llamas(faces):
            return Outcome.THREE_LLAMAS
        if self.matching(faces, state.hands[state.turn].cards):
            return Outcome.DISCARD
        if state.seats_in > 1 and self.matching(faces, state.row.cards):
            return Outcome.TAKE
        return Outcome.BUST

    @tr.rule(cached=True)
    def is_three_llamas(self, faces: Faces) -> bool:
        """Whether a roll shows three llamas."""
        return faces.count(LLAMA.name) >= 3

    @tr.rule(cached=True)
    def matches(self, face: str, tile: LlamaCard) -> bool:
        """Whether the face of a die matches a tile: it shows the tile's value."""
        return face == (LLAMA.name if tile.is_llama else str(tile.value))

    def matching(self, faces: Faces, tiles: Tiles) -> Tiles:
        """Those of these tiles that some die of a roll matches."""
        return tuple(filter(self._matched_by(faces).__contains__, tiles))

    @tr.rule(cached=True)
    def _matched_by(self, faces: Faces) -> frozenset[LlamaCard]:
        kinds = self.deck().kinds
        return frozenset([tile for tile in kinds for face in faces if self.matches(face, tile)])

    @tr.rule(cached=True)
    def discards(self, faces: Faces, tiles: Tiles) -> tuple[Tiles, ...]:
        """The sets that may be discarded from a seat's matching tiles: one or none for each die."""
        sets: list[Tiles] = [()]
        for face in faces:
            sets += [
                tr.Hand((*chosen, tile)).cards
                for tile in dict.fromkeys(tiles)
                if self.matches(face, tile)
                for chosen in sets
                if chosen.count(tile) < tiles.count(tile)
            ]
        return tuple(dict.fromkeys(sets[1:]))

    @tr.rule
    def three_llamas(self, state: DiceState, seat: int) -> DiceState:
        """The seat returns a token, if it has one, and discards nothing."""
        return self.return_token(state.emit(events.ThreeLlamas, seat), seat)

    @tr.rule
    def discard(self, state: DiceState, seat: int, tiles: Tiles) -> DiceState:
        """The seat puts these tiles on the discard pile."""
        hand, pile = state.hands[seat], state.discard_pile
        for tile in tiles:
            hand, pile = hand.remove(tile), pile.add(tile)
        state = state.evolve(hands=tr.put(state.hands, seat, hand), discard_pile=pile)
        return state.emit(events.DiscardedTiles, seat, tiles)

    @tr.rule
    def take(self, state: DiceState, seat: int, tile: LlamaCard) -> DiceState:
        """The seat takes one tile from the row."""
        hands = tr.put(state.hands, seat, state.hands[seat].add(tile))
        state = state.evolve(hands=hands, row=state.row.remove(tile))
        return state.emit(events.TookTile, seat, tile)

    @tr.rule
    def bust(self, state: DiceState, seat: int) -> DiceState:
        """The seat takes the whole row."""
        hands = tr.put(state.hands, seat, state.hands[seat].add(state.row))
        return state.evolve(hands=hands, row=tr.Hand()).emit(events.Busted, seat, state.row)

    @tr.rule
    def round_is_over(self, state: DiceState) -> bool:
        """Whether the row is empty, a seat has no tiles, or every seat has quit."""
        return not state.row.cards or super().round_is_over(state)

    @tr.rule
    def explain(self, state: DiceState, action: tr.Action) -> tr.Refusal | None:
        """A seat discards and takes only after a roll."""
        if names_tiles(action, "discard") or names_tiles(action, "take"):
            return tr.Refusal(
                "roll-first", f"you may {action.verb} only after a roll: roll or quit"
            )
        return None

    @tr.rule
    def render(self, view: tr.View[DiceState]) -> Iterable[tr.Line]:
        """The seats, then the row and the dice."""
        table = view.table
        yield from super().render(view)
        yield ["  Row:", *(table.row if isinstance(table.row, tr.Hand) and table.row else ["-"])]
        if table.dice:
            yield ["  Dice:" if view.decision else "  Last roll:", *map(self._die, table.dice)]

    def _die(self, face: str) -> tr.Styled:
        tiles = self.matching((face,), self.deck().kinds)
        return tr.Styled(f"<{face}>", self.paint(tiles[0]).style if tiles else "bold")

    @tr.rule
    def hints(self, view: tr.View[DiceState]) -> Iterable[str]:
        """For a seat that may roll: the exact odds of each outcome."""
        if ROLL in view.legal_actions:
            yield from odds_lines(self, view.table)


_RESOLVE_ROLL = DiceRules.resolve_roll.later()
