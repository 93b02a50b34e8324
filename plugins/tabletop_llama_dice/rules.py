"""The dice game: roll to shed tiles, or quit before a miss brings more."""

from collections.abc import Iterable, Sequence
from typing import ClassVar

import attrs

import tabletop_rules as tr
from tabletop_llama import CARDS, LLAMA, NUMBERS, LlamaCard, RoundRules
from tabletop_llama_dice import events
from tabletop_llama_dice.odds import in_sight, odds_lines, rolls, ways_to_roll
from tabletop_llama_dice.table import DiceState, Faces, Outcome, Tiles

_DIE = (
    '<g transform="{}" stroke="#4a3424" stroke-linecap="round">'
    '<rect width="36" height="36" rx="7" fill="#ffd35c" stroke-width="2.4"/>'
    '<path d="{}" stroke-width="7"/></g>'
)
_DICE = _DIE.format("translate(3 104) rotate(-12)", "M9 9h0M18 18h0M27 27h0") + _DIE.format(
    "translate(62 94) rotate(14)", "M9 9h0M27 9h0M18 18h0M9 27h0M27 27h0"
)
ROLL = tr.Action("roll")
QUIT = tr.Action("quit")
_NO_TILES: tr.Pile[LlamaCard] = tr.Pile()


class DiceRules(RoundRules[DiceState]):
    """L.L.A.M.A. Dice, by Reiner Knizia."""

    name = "llama-dice"
    title = "L.L.A.M.A. Dice"
    summary = "Roll to shed your tiles, or quit before you go bust."
    events: ClassVar[Sequence[type[tr.Event]]] = (
        *RoundRules.events,
        events.DealtTiles,
        events.Rolled,
        events.ThreeLlamas,
        events.DiscardedTiles,
        events.TookTile,
        events.Busted,
    )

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

    def streams(self) -> tr.Streams:
        """Each round shuffles the tiles that are not in the row, and each roll is of all dice."""
        return {"shuffles": self._to_shuffle(), "rolls": self.dice()}

    @tr.rule(cached=True)
    def _to_shuffle(self) -> tr.Deck[LlamaCard]:
        return self.deck().remove(*self.full_row())

    def check_setup(self) -> None:
        """The tiles that are not in the row must cover the hands."""
        tiles = len(self._to_shuffle())
        if self.hand_size * self.players > tiles:
            raise tr.SetupError(
                "option hand_size: "
                + tr.Text(
                    "{tiles} tiles cannot deal {size} each to {players} players: "
                    "choose from 1 to {most}",
                    tiles=tiles,
                    size=self.hand_size,
                    players=self.players,
                    most=tiles // self.players,
                )
            )

    def deal(self, state: DiceState) -> DiceState:
        """Lay out the row. Shuffle the other tiles, and deal each hand in turn, face up."""
        # A round is so short that shuffle_cards and move_cards would more than double its time.
        tiles, chance = state.chance.shuffle(self._to_shuffle())
        hands, box = tiles.deal(self.players, self.hand_size)
        state = state.evolve(
            hands=hands,
            row=self.full_row(),
            discard_pile=_NO_TILES,
            box=box,
            dice=(),
            chance=chance,
        )
        for seat, hand in enumerate(hands):
            state = state.emit(events.DealtTiles, seat, hand)
        return state

    def legal_actions(self, state: DiceState) -> Sequence[tr.Action]:
        """Roll, or quit."""
        return (ROLL, QUIT)

    @tr.action("roll")
    def roll(self, state: DiceState) -> DiceState:
        """Throw the dice.

        It schedules ``resolve_roll``. What a variant schedules comes first.
        """
        return self.throw(state).schedule(_RESOLVE_ROLL)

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
                return state.schedule(DiceRules.discard_tiles.ask(seat))
            case Outcome.TAKE:
                return state.schedule(DiceRules.take_tile.ask(seat))
            case Outcome.BUST:
                return self.bust(state, seat)
            case Outcome.THREE_LLAMAS:
                return self.three_llamas(state, seat)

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

    def three_llamas(self, state: DiceState, seat: int) -> DiceState:
        """The seat returns a token, if it has one, and discards nothing."""
        return self.return_token(state.emit(events.ThreeLlamas, seat), seat)

    @tr.decision("Seat {seat} must discard one or more tiles that the dice match.")
    def discard_tiles(self, state: DiceState, seat: int) -> Sequence[tr.Action]:
        """After a roll that matches your tiles, discard at least one, and at most one for each
        die."""
        return self._discard_moves(state.dice, self.matching(state.dice, state.hands[seat].cards))

    @tr.rule(cached=True)
    def _discard_moves(self, faces: Faces, held: Tiles) -> Sequence[tr.Action]:
        return tuple([tr.Action("discard", *tiles) for tiles in self.discards(faces, held)])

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

    def _every_discard(self) -> list[Tiles]:
        """Each set of tiles that some roll allows, the smaller sets first."""
        deck = self.deck()
        sets = {
            tiles
            for faces in rolls(self.dice())
            if not self.is_three_llamas(faces)
            for tiles in self.discards(faces, self.matching(faces, deck.cards))
        }
        return sorted(sets, key=lambda tiles: (len(tiles), *map(deck.kinds.index, tiles)))

    @discard_tiles.action(
        "discard", choices=_every_discard, any_order=True, label="Discard {tiles:and}"
    )
    def _discard(self, state: DiceState, seat: int, *tiles: LlamaCard) -> DiceState:
        return self.discard(state, seat, tiles)

    def discard(self, state: DiceState, seat: int, tiles: Tiles) -> DiceState:
        """The seat puts these tiles on the discard pile."""
        for tile in tiles:
            state = self.move_cards(state, tile, ("hands", seat), "discard_pile")
        return state.emit(events.DiscardedTiles, seat, tiles)

    @discard_tiles.explain
    def why_not_discard(self, state: DiceState, seat: int, action: tr.Action) -> tr.Refusal | None:
        """The seat lacks a tile, the dice do not cover one, or the action is no discard."""
        roll, hand = state.dice, state.hands[seat].cards
        if not _names_tiles(action, "discard"):
            held = tr.Hand(self.matching(state.dice, hand))
            return tr.Refusal(
                "decision-pending",
                "you rolled {roll}, so you must discard from your {held}",
                roll=roll,
                held=held,
            )
        for tile in action.args:
            wanted, have = action.args.count(tile), hand.count(tile)
            dice = sum([self.matches(face, tile) for face in state.dice])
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

    @tr.decision("Seat {seat} must take a tile that a die matches from the row.")
    def take_tile(self, state: DiceState, seat: int) -> Sequence[tr.Action]:
        """After a roll that matches none of your tiles, take one that it matches from the row."""
        return [tr.Action("take", tile) for tile in self.matching(state.dice, state.row.cards)]

    @take_tile.action("take")
    def take(self, state: DiceState, seat: int, tile: LlamaCard) -> DiceState:
        """The seat takes one tile from the row."""
        state = self.move_cards(state, tile, "row", ("hands", seat))
        return state.emit(events.TookTile, seat, tile)

    @take_tile.explain
    def why_not_take(self, state: DiceState, seat: int, action: tr.Action) -> tr.Refusal:
        """The row lacks the tile, no die shows it, or the action is no take."""
        if not _names_tiles(action, "take") or len(action.args) > 1:
            tiles = tr.Hand(self.matching(state.dice, state.row.cards))
            return tr.Refusal(
                "decision-pending",
                "no die matches a tile of yours, so you must take one from the row's {tiles}",
                tiles=tiles,
            )
        tile = action.args[0]
        if tile not in state.row:
            return tr.Refusal("not-in-row", "the row has no {tile}", tile=tile)
        return _not_rolled(state, tile)

    def bust(self, state: DiceState, seat: int) -> DiceState:
        """The seat takes the whole row."""
        row = state.row
        return self.move_cards(state, row, "row", ("hands", seat)).emit(events.Busted, seat, row)

    def round_is_over(self, state: DiceState) -> bool:
        """Whether the row is empty, a seat has no tiles, or every seat has quit."""
        return not state.row or super().round_is_over(state)

    def explain(self, state: DiceState, action: tr.Action) -> tr.Refusal | None:
        """A seat discards and takes only after a roll."""
        if _names_tiles(action, "discard"):
            return tr.Refusal("roll-first", "you may discard only after a roll: roll or quit")
        if _names_tiles(action, "take"):
            return tr.Refusal("roll-first", "you may take only after a roll: roll or quit")
        return None

    def layout(self, view: tr.View[DiceState], events: Sequence[tr.Event]) -> Iterable[tr.Zone]:
        """Text leaves out the tiles that are out of play."""
        for zone in super().layout(view, events):
            if zone.name in ("discard_pile", "box"):
                yield attrs.evolve(zone, text=())
            elif zone.name == "dice" and not view.decision:
                yield attrs.evolve(zone, label=tr.Text("Last roll"))
            else:
                yield zone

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

    def illustrate(self, thing: object) -> str | None:
        """The game's own picture has two dice beside the llama."""
        svg = super().illustrate(thing)
        return svg.replace("</svg>", f"{_DICE}</svg>") if svg and thing is None else svg

    def hints(self, view: tr.View[DiceState]) -> Iterable[str]:
        """For a seat that may roll: the exact odds of each outcome."""
        if ROLL in view.legal_actions and in_sight(view.table, view.table.turn):
            yield from odds_lines(ways_to_roll(self.dice(), self.outcome, view.table))


def _names_tiles(action: tr.Action, verb: str) -> bool:
    """Whether an action is this verb with tiles, unlike a variant's ``take row``, say."""
    tiles = [each for each in action.args if isinstance(each, LlamaCard)]
    return action.verb == verb and 0 < len(tiles) == len(action.args)


def _not_rolled(state: DiceState, tile: tr.Card) -> tr.Refusal:
    return tr.Refusal(
        "not-rolled", "you rolled {roll}, so no die shows a {tile}", roll=state.dice, tile=tile
    )


_RESOLVE_ROLL = DiceRules.resolve_roll.later()
