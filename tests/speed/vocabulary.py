"""The names that the expressions of `grammar.py` use: usual values, odd ones and subclasses."""

import warnings
from array import array
from functools import cache, cached_property
from random import Random

import attrs

import tabletop_rules as tr
from tabletop_rules import HIDDEN, MOVER, Action, Chance, Deck, Die, Hand, Pile, Purse, put
from tabletop_rules.adapters.tensors import Encoder
from tabletop_rules.adapters.tensors.values import write_cards
from tabletop_rules.components.chance import shuffled
from tests.engine import card_table, oracle

__all__ = ["HIDDEN", "MOVER", "Action", "Chance", "Deck", "Die", "Purse", "put", "shuffled"]


@attrs.frozen(repr=False)
class Loose(tr.Card):
    """Equal cards that are not one object."""

    note: int = attrs.field(default=0, eq=False)


@attrs.frozen(repr=False, slots=False)
class Roomy(tr.Card):
    pass


class OwnPile(Pile):
    def __len__(self):
        return 99

    def add(self, cards):
        return super().add(cards).add(cards)


class OwnHand(Hand):
    __slots__ = ()

    def __contains__(self, card):
        return True


class Number(int):
    pass


class Text(str):
    pass


class Row(tuple):
    pass


class Once(map):
    """An iterator whose `repr` is the same in each process."""

    def __new__(cls, items):
        return super().__new__(cls, lambda item: item, items)

    def __repr__(self):
        return "Once()"


a, b, c, ten = tr.Card("a"), tr.Card("b", back="red"), tr.Card("é", back="red"), tr.Card("10")
CARDS = (a, a, a, b, b, b, c, c, ten, ten, Roomy("2"), Roomy("2"))
COINS = (tr.Token("one", 1), tr.Token("five", 5))
ACT, STAY, YES = Action("act"), Action("stay"), Action("yes")


@attrs.frozen
class Table(tr.State):
    hands: tr.PerSeat[Hand] = tr.owner_only(())
    stock: Pile = tr.top_back_only(Pile())
    spread: tuple[Pile, ...] = tr.backs_only((Pile(), Pile()))
    kitty: Hand = tr.count_only(Hand())
    discards: Pile = tr.public(Pile())
    won: tr.PerSeat[Hand] = tr.public((Hand(), Hand()))
    peeked: Hand = tr.seen_by(lambda state, seat: seat == state.turn, Hand())
    box: Pile = tr.nobody(Pile())
    secret: int = tr.nobody(0, resample=lambda rules, state, random: 1)
    points: int = tr.public(0)


@attrs.frozen
class Checked(Table):
    def __attrs_post_init__(self):
        if self.points == 2:
            raise ValueError("two")


@attrs.frozen(slots=False)
class Unslotted(Table):
    extra: int = tr.public(0)


@attrs.frozen(cache_hash=True)
class Caching(Table):
    _aliased: int = tr.public(0)

    @cached_property
    def double(self):
        return self.points * 2


@attrs.frozen
class Counting(Table):
    def evolve(self, **changes):
        return super().evolve(**{**changes, "points": self.points + 1})


@attrs.frozen
class Pot(tr.Piece):
    chips: int = tr.public(0)


@attrs.frozen
class Bag(tr.Piece):
    cards: Hand = tr.count_only(Hand())


@attrs.frozen
class Again(tr.Task):
    times: int

    def run(self, rules, state):
        state = state.evolve(points=state.points + 1)
        return state.schedule(Again(self.times - 1)) if self.times else state


@attrs.frozen
class Ask(tr.Decision):
    offered: object = (YES,)

    @classmethod
    def actions(cls, rules):
        return [YES, Action("no")]

    def legal_actions(self, rules, state):
        return self.offered

    def apply(self, rules, state, action):
        return state.evolve(points=state.points + 10)


@attrs.frozen
class Stranger(Ask):
    pass


RIGGING = {}


class Rigged(tr.Rules[Table]):
    """Its moves and offers are whatever `rigged` has been given."""

    name, player_counts = "rigged", (2,)
    decisions, events, table = (Ask, tr.Window), (tr.Played,), Table

    def deck(self):
        return Deck(CARDS)

    def empty_table(self):
        return self.table()

    def set_up(self, state):
        cards, chance = state.chance.shuffle(self.deck())
        hands, cards = cards.deal(2, 3)
        first, cards = cards.take(1)
        kitty, cards = cards.deal(1, 2)
        state = state.evolve(hands=hands, stock=cards, chance=chance)
        return state.evolve(spread=(first, Pile()), kitty=kitty[0])

    def legal_actions(self, state):
        RIGGING.setdefault("calls", []).append("legal_actions")
        return RIGGING.get("offer", lambda: [STAY, ACT])()

    @tr.action("act")
    def act(self, state):
        RIGGING.setdefault("calls", []).append("act")
        return RIGGING.get("act", lambda rules, state: state)(self, state)

    @tr.action("stay", ends_turn=False)
    def stay(self, state):
        return self.act(state)

    @tr.rule
    def score(self, state, *points, more=0):
        return state.evolve(points=sum(points) + more)

    @tr.rule(cached=True)
    def spelt(self, *values, **named):
        return len(values), named

    def scores(self, state):
        return [len(hand) for hand in state.won]


@cache
def toy(table=Table, piece=Pot):
    rules = type("Rigged", (Rigged,), {"table": table})
    return tr.load(rules, players=2, variants=[tr.Variant("extra", game="rigged", piece=piece)])


def rigged(game, seed, move, act, offer=None):
    """A move and all that can be seen after it, with how often the rules were asked."""
    state = game.start(seed)
    RIGGING.update(act=act, calls=[], **({"offer": offer} if offer else {}))
    try:
        state = game.apply(state, move)
        views = [game.view(state, seat) for seat in (0, 1, None)]
        calls = RIGGING["calls"]
    finally:
        RIGGING.clear()
    later = [game.apply(state, action) for action in game.legal_actions(state)]
    return state, calls, views, later, [outcome(game.sample, view, seed) for view in views]


def outcome(function, *args):
    try:
        return function(*args)
    except tr.TabletopError as error:
        return type(error), str(error)


def wandered(seed, steps):
    """Each state while cards go at random between every kind of place, and the views at the end."""
    game, random = card_table.load("aaabbbccDDEf"), Random(seed)
    rules, places = game.rules, random.sample(oracle.PLACES, 4)
    start = rules.shuffle_cards(game.start(seed), card_table.where(places[0]), rules.deck())
    states = [start]
    for _ in range(steps):
        state, target = states[-1], random.choice(places)
        source = random.choice([each for each in places if card_table.read(state, each)])
        held = card_table.read(state, source).cards
        count = random.randint(1, min(3, len(held)))
        moved, at = random.sample(held, count), 0
        if not oracle.is_hand(source) and random.random() < 0.5:
            moved, at = count, random.randint(0, len(held) - count)
        ends, under = map(card_table.where, (source, target)), random.random() < 0.3
        state = rules.move_cards(state, moved, *ends, at=at, under=under)
        states.append(state.with_turn(random.randrange(3)))
    return states, [game.view(game._referee.settle(states[-1], ""), seat) for seat in (0, 1, None)]


@cache
def shipped(name, *variants):
    return tr.load(name, players=3, variants=variants)


def at(game, seed, moves, then):
    """What a function makes of a game, a state some way into it, and a move that is legal there."""
    state, random = game.start(seed), Random(0)
    for _ in range(moves):
        if legal := game.legal_actions(state):
            state = game.apply(state, random.choice(legal))
    return then(game, state, random.choice(game.legal_actions(state) or game.actions))


@cache
def _encoder(game):
    with warnings.catch_warnings(action="ignore"):
        return Encoder(game)


def tensor(game, view):
    return _encoder(game).encode(view).tolist()


def written(at, cards, is_pile):
    numbers = array("f", [0] * 17)
    kinds = {card: number for number, card in enumerate(dict.fromkeys(CARDS))}
    write_cards(memoryview(numbers), at, cards, kinds, is_pile)
    return [*numbers]
