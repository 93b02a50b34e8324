"""Small games in the short forms. Each is honest, unless its docstring names a fault."""

from typing import Literal

import attrs

import tabletop_rules as tr

PLAY = [tr.Action("play")]


class Brief(tr.Rules):
    """A game of six turns."""

    player_counts = (2,)

    def legal_actions(self, state):
        return PLAY

    def end_turn(self, state, verb):
        return super().end_turn(state, verb).evolve(turns=state.turns + 1, over=state.turns == 5)

    def scores(self, state):
        return (1, 0)


@attrs.frozen
class Counted(tr.State):
    turns: int = tr.public(0)


@attrs.frozen(repr=False)
class Land(tr.Card):
    points: int


COPPER, ESTATE, DUCHY = Land("copper", 0), Land("estate", 1), Land("duchy", 3)


@attrs.frozen
class Decks(Counted):
    decks: tr.PerSeat[tr.Pile[Land]] = tr.count_only()
    hands: tr.PerSeat[tr.Hand[Land]] = tr.owner_only()
    discards: tr.PerSeat[tr.Pile[Land]] = tr.top_only()
    supply: tr.Pile[Land] = tr.public()


class DeckBuilder(Brief, tr.Rules[Decks]):
    name = "deck-builder"

    def deck(self):
        return tr.Deck({COPPER: 9, ESTATE: 7, DUCHY: 3})

    def set_up(self, state):
        for seat in self.seats:
            state = self.shuffle_cards(state, ("decks", seat), tr.Deck({COPPER: 3, ESTATE: 2}))
            state = self.refill(state, seat)
        return state.evolve(supply=tr.Pile([COPPER, ESTATE, DUCHY] * 3))

    def refill(self, state, seat):
        for _ in range(3):
            if not state.decks[seat]:
                state = self.shuffle_cards(state, ("decks", seat), ("discards", seat))
            state = self.move_cards(state, 1, ("decks", seat), ("hands", seat))
        return state

    def legal_actions(self, state):
        return [tr.Action("buy", card) for card in state.supply]

    @tr.action("buy")
    def buy(self, state, card: Land):
        seat = state.turn
        state = self.move_cards(state, card, "supply", ("discards", seat))
        state = self.move_cards(state, state.hands[seat], ("hands", seat), ("discards", seat))
        return self.refill(state.say("Seat {seat} buys {card}.", seat=seat, card=card), seat)

    def scores(self, state):
        owned = zip(state.decks, state.hands, state.discards, strict=True)
        return tuple(sum(card.points for place in each for card in place) for each in owned)


class HandScores(DeckBuilder):
    """The scores leave out the decks, and so tell what is in hand."""

    def scores(self, state):
        return tuple(sum(card.points for card in hand) for hand in state.hands)


class LoudDiscards(DeckBuilder):
    """Everyone is told the cards that go under the top of the discards."""

    def buy(self, state, card):
        told = state.say("It held {cards}.", cards=state.hands[state.turn])
        return super().buy(told, card)


@attrs.frozen
class Tiles(Counted):
    bag: tr.Pile[tr.Card] = tr.count_only()
    lid: tr.Pile[tr.Card] = tr.public()
    racks: tr.PerSeat[tr.Hand[tr.Card]] = tr.owner_only()


class Bag(Brief, tr.Rules[Tiles]):
    name = "bag"

    def deck(self):
        return tr.Deck(dict.fromkeys(map(tr.Card, "abcd"), 2))

    def set_up(self, state):
        return self.deal_cards(self.shuffle_cards(state, "bag", self.deck()), 2, "bag", "racks")

    def refill(self, state):
        return self.shuffle_cards(state, "bag", "lid")

    @tr.action("play")
    def play(self, state):
        state = self.move_cards(state, 2, "bag", "lid")
        return state if state.bag else self.refill(state)


class WatchedBag(Bag):
    def refill(self, state):
        bag, chance = state.chance.shuffle(state.lid, seen_by=[*self.seats, None])
        return state.evolve(bag=bag, lid=tr.Pile(), chance=chance)


class PeekedBag(Bag):
    """Everyone is told what goes into the shuffle, though a rack goes in face down."""

    def refill(self, state):
        cards = [*state.lid, *state.racks[0]]
        bag, chance = state.chance.shuffle(cards, seen_by=[*self.seats, None])
        state = state.evolve(bag=bag, lid=tr.Pile(), chance=chance)
        return state.with_entry("racks", 0, tr.Hand())


@attrs.frozen
class Trumps(Tiles):
    trump: tr.Card | None = tr.public(None)


class UnsampledTrump(Bag):
    """A field names the bottom card of the bag, which samples deal elsewhere."""

    def empty_table(self):
        return Trumps(bag=tr.Pile(), lid=tr.Pile(), racks=(tr.Hand(), tr.Hand()))

    def set_up(self, state):
        state = super().set_up(state)
        return state.evolve(trump=state.bag[-1])

    def play(self, state):
        return state


class Trump(UnsampledTrump):
    def may_lie(self, view, spot, card):
        is_bottom = spot.field == "bag" and spot.index == len(view.table.bag) - 1
        return card == view.table.trump or not is_bottom


CELLS = range(6)


def _fleets(rules, state, random):
    return [
        random.choice([ship for ship in rules.ships() if rules.fits(ship, shots)])
        for shots in state.shots
    ]


@attrs.frozen
class Sea(Counted):
    ships: tr.PerSeat[tuple[int, ...]] = tr.owner_only(each=(), resample=_fleets)
    shots: tr.PerSeat[tuple[tuple[int, bool], ...]] = tr.public(each=())


class Battleship(Brief, tr.Rules[Sea]):
    """A hit gives another turn."""

    name = "battleship"

    def deck(self):
        return tr.Deck([])

    def ships(self):
        return [(cell, cell + 1) for cell in CELLS[:-1]]

    def fits(self, ship, shots):
        return all((cell in ship) == is_hit for cell, is_hit in shots)

    def set_up(self, state):
        faces, chance = state.chance.roll([tr.Die(CELLS[:-1])] * 2)
        return state.evolve(ships=tuple(self.ships()[int(face)] for face in faces), chance=chance)

    def legal_actions(self, state):
        return [tr.Action("fire", cell) for cell in CELLS]

    @tr.action("fire", choices=lambda rules: CELLS)
    def fire(self, state, cell):
        other = 1 - state.turn
        is_hit = cell in state.ships[other]
        state = state.with_entry("shots", other, (*state.shots[other], (cell, is_hit)))
        return state.say("A hit.").keep_turn() if is_hit else state.say("A miss.")

    def scores(self, state):
        both = zip(state.ships, state.shots, strict=True)
        return tuple(-sum(cell in dict(shots) for cell in ship) for ship, shots in both)


class ForgetfulBattleship(Battleship):
    """Its resampler obeys the hits, but not the misses."""

    def fits(self, ship, shots):
        return all(cell in ship for cell, is_hit in shots if is_hit)

    def scores(self, state):
        return (1, 0)


@attrs.frozen(repr=False)
class Word(tr.Card):
    pass


@attrs.frozen(repr=False)
class Key(tr.Card):
    pass


WORDS = tr.Deck([Word(f"w{number}") for number in range(8)])
KEYS = tr.Deck({Key("red"): 2, Key("blue"): 2})


@attrs.frozen
class Board(Counted):
    words: tr.Pile[tr.Card] = tr.count_only()
    key: tr.Pile[tr.Card] = tr.count_only()


@attrs.frozen
class TypedBoard(Counted):
    words: tr.Pile[Word] = tr.count_only()
    key: tr.Pile[Key] = tr.count_only()


class Spies(Brief):
    def deck(self):
        return tr.Deck([*WORDS, *KEYS])

    def set_up(self, state):
        words, chance = state.chance.shuffle(WORDS)
        key, chance = chance.shuffle(KEYS)
        return state.evolve(words=words, key=key, chance=chance)

    @tr.action("play")
    def play(self, state):
        return state


class MixedSpies(Spies, tr.Rules[Board]):
    """Nothing tells its samples that words and keys lie apart."""

    name = "spies"


class TypedSpies(Spies, tr.Rules[TypedBoard]):
    name = "spies"


class ShuffledSpies(MixedSpies):
    def set_up(self, state):
        return self.shuffle_cards(self.shuffle_cards(state, "words", WORDS), "key", KEYS)


class MistypedSpies(TypedSpies):
    """A word goes where only keys may lie."""

    def play(self, state):
        return self.move_cards(state, 1, "words", "key")


class RarelyMixedSpies(MixedSpies):
    """In one game of thirty, all the cards are shuffled together."""

    def set_up(self, state):
        (face,), chance = state.chance.roll([tr.Die(range(30))])
        if face != "0":
            return super().set_up(state.evolve(chance=chance))
        cards, chance = chance.shuffle(self.deck())
        key, words = cards.take(len(KEYS))
        return state.evolve(words=words, key=key, chance=chance)


class OneOfMany(MixedSpies):
    """Each of its many cards is seldom the key."""

    def deck(self):
        return tr.Deck([Word(f"w{number}") for number in range(200)])

    def set_up(self, state):
        return self.move_cards(self.shuffle_cards(state, "words", self.deck()), 1, "words", "key")


@attrs.frozen
class Peeks(Counted):
    hands: tr.PerSeat[tr.Hand[tr.Card]] = tr.owner_only()
    stock: tr.Pile[tr.Card] = tr.count_only()
    box: tr.Hand[tr.Card] = tr.nobody()


class Peeking(Brief, tr.Rules[Peeks]):
    name = "peeking"

    def deck(self):
        return tr.Deck(dict.fromkeys(map(tr.Card, "abcdef"), 3))

    def set_up(self, state):
        state = self.deal_cards(
            self.shuffle_cards(state, "stock", self.deck()), 2, "stock", "hands"
        )
        return self.move_cards(state, 2, "stock", "box")

    @tr.action("play")
    def play(self, state):
        return state.schedule(Peeking.look.ask(state.turn, most=1))

    @tr.decision("Seat {seat}: look at up to {most:place|places}.")
    def look(self, state, seat, *, most: int):
        places = [tr.Action("see", where) for where in ("hand", "stock", "box")]
        return [*places, tr.Action("bury"), tr.Action("show")]

    @look.action("see")
    def see(self, state, seat, where: Literal["hand", "stock", "box"]):
        place = ("hands", 1 - seat) if where == "hand" else where
        return self.show_cards(state, place, to=[seat], only=1 if where == "stock" else None)

    @look.action("show")
    def show(self, state, seat):
        return self.show_cards(state, ("hands", seat))

    @look.action("bury")
    def bury(self, state, seat):
        return self.move_cards(self.show_cards(state, "stock", only=1), 1, "stock", "box")


class FactInAQuestion(Peeking):
    """A decision's fact, which is public, depends on the top of the stock."""

    def play(self, state):
        return state.schedule(Peeking.look.ask(state.turn, most=1 + (state.stock.top.name < "d")))


class TemplateTells(Peeking):
    """Which sentence is said depends on the top of the stock."""

    def play(self, state):
        return state.say("Oh." if state.stock.top.name < "d" else "Ah.")


class RareSlip(Peeking):
    """Of two things that are said in like positions, the rare one is no sentence."""

    def play(self, state):
        (face,), chance = state.chance.roll([tr.Die(range(40))])
        return state.evolve(chance=chance).say("oops" if face == "0" else "Fine.")


class NeverAsked(Peeking):
    """One decision is never asked, and another never offers its ``play``."""

    @Peeking.look.action("play")
    def play_again(self, state, seat):
        return state

    @tr.decision("Seat {seat}: give up?")
    def give_up(self, state, seat):
        return [tr.Action("resign")]

    @give_up.action("resign")
    def resign(self, state, seat):
        return state


FIELD, CORNER = tr.Grid(2, 2, False), tr.Cell.parse("a1")


@attrs.frozen
class Minefield(Counted):
    tiles: tr.Grid[tr.Pile[tr.Card]] = tr.count_only(tr.Grid(2, 2, tr.Pile()))
    mines: tr.Grid[bool] = tr.nobody(
        FIELD, resample=lambda rules, state, random: FIELD.put(random.choice(FIELD.cells), True)
    )


class MineScores(Brief, tr.Rules[Minefield]):
    """The scores tell whether the mine is in the corner."""

    name = "mines"

    def deck(self):
        return tr.Deck(map(tr.Card, "abcd"))

    def set_up(self, state):
        cards, chance = state.chance.shuffle(self.deck())
        tiles = tr.Grid.of([tr.Pile([card]) for card in cards], width=2)
        return state.evolve(tiles=tiles, mines=FIELD.put(CORNER, True), chance=chance)

    @tr.action("play")
    def play(self, state):
        return state

    def scores(self, state):
        return (int(state.mines[CORNER]), 0)


class TileScores(MineScores):
    """The scores tell which card is in the corner."""

    def scores(self, state):
        return (ord(state.tiles[CORNER].top.name), 0)
