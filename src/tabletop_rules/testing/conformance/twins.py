"""The small changes to a game that one seat could not notice.

Each function gives changes that do not overlap, so any of them can be made together.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from random import Random
from typing import Any, TypeVar

import attrs

from tabletop_rules.components.cards import Card, Unseen
from tabletop_rules.components.chance import Chance
from tabletop_rules.components.dice import Die
from tabletop_rules.components.knowledge import bits, spelt_out
from tabletop_rules.components.piles import Hand, Pile, Place, hand_of, pile_of
from tabletop_rules.components.script import ROLLS, SHUFFLES
from tabletop_rules.components.tokens import Purse, Token
from tabletop_rules.description.fields import Field, with_values
from tabletop_rules.engine.game import Game, description_of, referee_of, sampler_of
from tabletop_rules.engine.sampling.dealing import first_deal
from tabletop_rules.engine.sampling.gaps import secret_places
from tabletop_rules.engine.step import Step
from tabletop_rules.errors import SetupError
from tabletop_rules.rules.actions import Action
from tabletop_rules.rules.groups import Together
from tabletop_rules.rules.state import awaited
from tabletop_rules.rules.views import Spot, View
from tabletop_rules.rules.visibility import HIDDEN
from tabletop_rules.shapes.places import unmarked
from tabletop_rules.testing.conformance.moves import Move

_SAMPLES = 4
_OTHER_ACTIONS = 3
_ALIKE = 3

C = TypeVar("C", bound="Change")

Indices = tuple[int, ...]
"""The way to a value through tuples, and at the last step maybe through a pile or a hand."""
_WHOLE = Card | Token | Purse | Action | Chance


@attrs.frozen
class Change:
    """One secret that is ``old`` in the real game and ``new`` in its twin."""

    text: str
    """It completes "if instead ..."."""
    old: object
    new: object
    alike: Callable[[object], "Iterable[Change]"] = attrs.field(
        default=lambda card: (), kw_only=True, eq=False
    )
    """Given one of two swapped cards, a few changes that put other cards in its place."""


@attrs.frozen
class Edit(Change):
    """Other values in the state."""

    values: tuple[tuple[Field, Indices, object], ...]


@attrs.frozen
class Reordering(Change):
    """Two cards change places in the result of a shuffle, which is the move's draw ``number``."""

    number: int
    positions: tuple[int, int]


@attrs.frozen
class Reroll(Change):
    """One die shows another face."""

    number: int
    position: int


@attrs.frozen
class OtherChoice(Change):
    """A seat chooses otherwise."""

    action: Action
    answering: int | None = None
    """The seat, if this is its pending answer in a ``Together`` and not the move itself."""


@attrs.frozen
class Draw:
    """A shuffle or a roll that a move made."""

    source: tuple[Any, ...]
    """The cards as they were before the shuffle, or the dice."""
    result: tuple[Any, ...]
    stream: str


@attrs.frozen
class _Spot:
    card: Card
    back_shows: bool
    path: Indices
    hand: object = None


def hidden_edits(game: Game, state: Any, seat: int | None, random: Random) -> list[Edit]:
    """Pairs of unseen cards change places, and other secrets get other values."""
    view = game.view(state, seat)
    fields = [*description_of(game).fields]
    spots = [
        spot
        for index, field in enumerate(fields)
        if field.holds_cards
        for spot in _unseen(field.read(state), field.read(view.table), (index,), bits([seat]))
    ]
    edits = _swaps(spots, random, partial(_swap, fields))
    secrets = [field for field in fields if field.visibility.resample]
    samples = [game.sample(view, random.getrandbits(32)) for _ in range(_SAMPLES * bool(secrets))]
    for field in secrets:
        others: dict[Indices, Edit] = {}
        for sample in samples:
            for path, old, new in _other_values(field.read(state), field.read(sample), ()):
                text = f"{_name(field, path)} were {new!r}, not {old!r}"
                if not any(path[: len(at)] == at[: len(path)] for at in others):
                    others[path] = Edit(text, old, new, ((field, path, new),))
        edits += others.values()
    return edits


def other_draws(draws: Sequence[Draw], random: Random) -> Iterator[Change]:
    """Pairs of cards change places in each shuffle, and each die falls otherwise."""
    for number, draw in enumerate(draws):
        if draw.source and isinstance(draw.source[0], Die):
            for at, (die, old) in enumerate(zip(draw.source, draw.result, strict=True)):
                if faces := [face for face in die.faces if face != old]:
                    new = random.choice(faces)
                    yield Reroll(f"die {at + 1} had shown {new}, not {old}", old, new, number, at)
            continue
        spots = [_Spot(card, True, (at,)) for at, card in enumerate(draw.result)]
        yield from _swaps(spots, random, partial(_reordering, number))


def _reordering(number: int, one: _Spot, other: _Spot, **more: Any) -> Reordering:
    text = f"a {one.card} and a {other.card} had changed places in the shuffle"
    return Reordering(text, one.card, other.card, number, (one.path[0], other.path[0]), **more)


def other_answers(game: Game, state: Any, seat: int | None, random: Random) -> Iterator[Change]:
    """Another seat has given another answer in the ``Together`` that is waiting. These overlap."""
    head = awaited(state)
    pairs = head._pairs if isinstance(head, Together) else []
    given = [(each, a) for each, a in pairs if isinstance(a, Action) and each.seat != seat]
    for decision, answer in random.sample(given, min(len(given), 2)):
        legal = referee_of(game).offers.of_member(state, decision)
        others = [*other_moves(answer, legal, random)] or [
            OtherChoice("", answer, each, each) for each in legal[:2] if each is not answer
        ]
        for other in others[:2]:
            text = f"seat {decision.seat} had answered '{other.action}'"
            yield attrs.evolve(other, text=text, answering=decision.seat)


def other_moves(made: Action, legal: Sequence[Action], random: Random) -> Iterator[OtherChoice]:
    """A few legal actions that differ from the one made in a single word."""
    words = (made.verb, *made.args)
    found = []
    for action in legal:
        if len(action.args) == len(made.args):
            pairs = zip(words, (action.verb, *action.args), strict=True)
            if len(unlike := [(old, new) for old, new in pairs if old != new]) == 1:
                found.append(OtherChoice(f"the move had been '{action}'", *unlike[0], action))
    yield from random.sample(found, min(len(found), _OTHER_ACTIONS))


def _unseen(value: Any, masked: Any, path: Indices, bit: int) -> Iterator[_Spot]:
    if not isinstance(value, Place):
        for at, entry in enumerate(value):
            yield from _unseen(entry, masked if masked is HIDDEN else masked[at], (*path, at), bit)
        return
    shown = (Unseen(),) * len(value) if masked is HIDDEN else masked.cards
    blanks = [card for card in shown if isinstance(card, Unseen)]
    hand = path if isinstance(value, Hand) else None
    marks = spelt_out(value._known, len(value))
    for at, card in enumerate(value.cards if blanks else ()):
        if not marks[at] & bit:
            yield _Spot(card, bool((blanks[0] if hand else shown[at]).back), (*path, at), hand)


def _swaps(spots: list[_Spot], random: Random, swap: Callable[..., C]) -> list[C]:
    def alike(pair: tuple[_Spot, _Spot], card: object) -> list[C]:
        one, other = pair if pair[0].card is card else pair[::-1]
        partners = {each.card: each for each in spots if _may_swap(one, each)}
        return [swap(one, each) for each in partners.values() if each.card != other.card][:_ALIKE]

    return [swap(*p, alike=partial(alike, p)) for p in _pairs([*spots], random)]


def _may_swap(one: _Spot, other: _Spot) -> bool:
    alike = one.card.back == other.card.back or not (one.back_shows or other.back_shows)
    return alike and one.card is not other.card and (not one.hand or one.hand != other.hand)


def _pairs(spots: list[_Spot], random: Random) -> Iterator[tuple[_Spot, _Spot]]:
    random.shuffle(spots)
    # Cards whose backs show have the fewest partners, so they choose first.
    spots.sort(key=lambda spot: spot.back_shows)
    while spots:
        one = spots.pop()
        for at, other in enumerate(spots):
            if _may_swap(one, other):
                yield one, spots.pop(at)
                break


def _swap(fields: Sequence[Field], one: _Spot, other: _Spot, **more: Any) -> Edit:
    here, there = [(fields[spot.path[0]], spot.path[1:]) for spot in (one, other)]
    names = [_name(field, path[:-1]) for field, path in (here, there)]
    text = f"a {one.card} in {names[0]} and a {other.card} in {names[1]} changed places"
    return Edit(text, one.card, other.card, ((*here, other.card), (*there, one.card)), **more)


def _name(field: Field, path: Indices) -> str:
    return field.name + "".join([f"[{at}]" for at in path])


def _other_values(old: Any, new: Any, path: Indices) -> Iterator[tuple[Indices, object, object]]:
    if type(old) is type(new) is tuple and len(old) == len(new):
        for at, pair in enumerate(zip(old, new, strict=True)):
            yield from _other_values(*pair, (*path, at))
    elif old != new:
        yield path, old, new


@attrs.frozen(eq=False)
class Rigged:
    """Stands in for a :class:`Chance`. It notes each draw, and makes changes to the results."""

    _chance: Chance
    _changes: Sequence[Change]
    draws: list[Draw]

    def shuffle(
        self, cards: Iterable[Any], *, stream: str = SHUFFLES, seen_by: Iterable[int | None] = ()
    ) -> "tuple[Pile[Any], Rigged]":
        """As :meth:`Chance.shuffle`."""
        source = tuple(cards)
        pile, chance = self._chance.shuffle(source, stream=stream, seen_by=seen_by)
        order = list(pile)
        for change in self._changes:
            if isinstance(change, Reordering) and change.number == len(self.draws):
                one, other = change.positions
                order[one], order[other] = order[other], order[one]
        pile = pile_of(tuple(order), pile._known)
        return pile, self._after(Draw(source, pile.cards, stream), chance)

    def roll(self, dice: Sequence[Die], *, stream: str = ROLLS) -> "tuple[tuple[str, ...], Rigged]":
        """As :meth:`Chance.roll`."""
        rolled, chance = self._chance.roll(dice, stream=stream)
        faces = list(rolled)
        for change in self._changes:
            if isinstance(change, Reroll) and change.number == len(self.draws):
                faces[change.position] = str(change.new)
        return tuple(faces), self._after(Draw(tuple(dice), tuple(faces), stream), chance)

    def _after(self, draw: Draw, chance: Chance) -> "Rigged":
        self.draws.append(draw)
        return Rigged(chance, self._changes, self.draws)


@attrs.frozen
class Outcome:
    """A move's result, and the shuffles and rolls that it made."""

    step: Step
    draws: list[Draw]


def replayed(move: Move, changes: Sequence[Change]) -> Outcome:
    """The move made again with these changes. The rules may raise for a twin that cannot be."""
    game, draws = move.game, list[Draw]()
    if not move.plays:
        chance: Any = Rigged(Chance(move.seed), changes, draws)
        return Outcome(referee_of(game).opening(chance), draws)
    last = move.plays[-1]
    chosen = [c.action for c in changes if isinstance(c, OtherChoice) and c.answering is None]
    before = edited(move.before, changes).evolve(chance=Rigged(move.before.chance, changes, draws))
    _check_answers(game, before)
    return Outcome(game.step(before, (chosen or [last.action])[-1], seat=last.by), draws)


def _check_answers(game: Game, state: Any) -> None:
    """Raise for a twin in which a seat could not have given the answer that is pending."""
    head = awaited(state)
    for decision, answer in head._pairs if isinstance(head, Together) else ():
        if answer is not None and answer not in referee_of(game).offers.of_member(state, decision):
            raise SetupError(f"seat {decision.seat} cannot have answered '{answer}'")


def edited(state: Any, changes: Sequence[Change]) -> Any:
    """A new copy of a state, with the edits and the other answers among these changes."""
    for change in changes:
        if isinstance(change, OtherChoice) and change.answering is not None:
            group: Any = awaited(state)
            answered = group._answered(change.answering, change.action)
            state = state.evolve(agenda=(answered, *state.agenda[1:]))
    fields: dict[int, tuple[Field, dict[Indices, object]]] = {}
    for change in changes:
        for field, path, value in change.values if isinstance(change, Edit) else ():
            fields.setdefault(id(field), (field, {}))[1][path] = value
    values = [(field, _with(field.read(state), edits)) for field, edits in fields.values()]
    return state.evolve(**with_values(state, values))


def forgotten(game: Game, state: Any) -> Any:
    """A copy of a state in which no seat has been shown any card."""
    fields = description_of(game).fields.card_fields
    return state.evolve(**with_values(state, [(f, unmarked(f.read(state))) for f in fields]))


def _with(value: Any, edits: Mapping[Indices, object]) -> Any:
    if () in edits:
        return edits[()]
    inner: dict[int, dict[Indices, object]] = {}
    for path, new in edits.items():
        inner.setdefault(path[0], {})[path[1:]] = new
    items = tuple(
        [_with(item, inner[at]) if at in inner else item for at, item in enumerate(value)]
    )
    if isinstance(value, Hand):
        return hand_of(items, value._known)
    return pile_of(items, value._known) if isinstance(value, Place) else items


def ruled_out(game: Game, view: View[Any], state: Any) -> tuple[Spot, Card] | None:
    """A card that the view's seat thinks cannot be where it is in this state, with its spot."""
    may_lie = sampler_of(game).may_lie
    if may_lie is None:
        return None
    for seen, true, spots in secret_places(description_of(game).fields, view, state):
        if not isinstance(true, Hand):
            cards = [true.cards[spot.index] for spot in spots]
        else:
            cards = [*(Counter(true.cards) - Counter(seen.cards)).elements()]
        pairs = [pair for pair in zip(spots, cards, strict=True) if not may_lie(view, *pair)]
        if pairs and isinstance(true, Hand):  # whose cards may fit in another order
            takes = [[at for at, s in enumerate(spots) if may_lie(view, s, c)] for c in cards]
            lost = first_deal(takes)
            pairs = [(pairs[0][0], cards[lost])] if isinstance(lost, int) else []
        if pairs:
            return pairs[0]
    return None


def parts(value: Any, path: str) -> Iterator[tuple[str, Any]]:
    """A value and all that is inside it, each with the way to reach it."""
    yield path, value
    if isinstance(value, tuple | frozenset):
        for index, item in enumerate(value):
            yield from parts(item, f"{path}[{index}]")
    elif attrs.has(type(value)) and not isinstance(value, _WHOLE | Place):
        for field in attrs.fields(type(value)):
            yield from parts(getattr(value, field.name), f"{path}.{field.name}")


def differences(one: Any, other: Any) -> Iterator[tuple[Any, Any]]:
    """The smallest pairs of parts in which two values differ."""
    if one == other:
        return
    if type(one) is not type(other) or isinstance(one, _WHOLE):
        yield one, other
    elif isinstance(one, Hand | frozenset):
        ours, theirs = Counter(one), Counter(other)
        yield from [(gone, come) for gone in ours - theirs for come in theirs - ours]
    elif isinstance(one, Place | tuple):
        for pair in zip(one, other, strict=False):
            yield from differences(*pair)
    elif attrs.has(type(one)):
        for field in attrs.fields(type(one)):
            yield from differences(getattr(one, field.name), getattr(other, field.name))
    else:
        yield one, other


def first_difference(real: Any, twin: Any) -> tuple[str, str]:
    """Two values as text, or for lists the first entries that differ."""
    if isinstance(real, list):
        pairs = zip([*real, "nothing"], [*twin, "nothing"], strict=False)
        real, twin = next(pair for pair in pairs if pair[0] != pair[1])
    return repr(real), repr(twin)
