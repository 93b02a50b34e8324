"""Twins: a position or a move as it would have been after changes that one seat could not notice.

The changes that one function gives do not overlap, so any of them can be made together.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from random import Random
from typing import Any, NamedTuple, TypeVar

import attrs

from tabletop_rules.components.cards import Card, Unseen
from tabletop_rules.components.chance import Chance
from tabletop_rules.components.grids import Grid
from tabletop_rules.components.marks import bits
from tabletop_rules.components.piles import Hand, Place, hand_of, pile_of
from tabletop_rules.description.fields import Field, with_values
from tabletop_rules.engine.game import Game, description_of, referee_of, sampler_of
from tabletop_rules.engine.sampling.dealing import first_deal
from tabletop_rules.engine.sampling.gaps import secret_places
from tabletop_rules.engine.step import Step
from tabletop_rules.errors import SetupError
from tabletop_rules.records.draws import Draw, NotingChance
from tabletop_rules.rules.actions import Action
from tabletop_rules.rules.groups import Together
from tabletop_rules.rules.state import awaited
from tabletop_rules.rules.views import Spot, View
from tabletop_rules.shapes.places import Path, entry_at, located, with_entry
from tabletop_rules.testing.conformance.moves import Move

_SAMPLES = 4
_OTHER_ACTIONS = 3
_ALIKE = 3

T = TypeVar("T")
C = TypeVar("C", bound="Change")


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

    values: tuple[tuple[Field, Path, object], ...]
    """The path to a card ends with its position in its pile or hand."""


@attrs.frozen
class Redraw(Change):
    """Other cards or faces, by position, in the result of the move's draw ``number``."""

    number: int
    results: Mapping[int, object]


@attrs.frozen
class OtherChoice(Change):
    """A seat chooses otherwise."""

    action: Action
    answering: int | None = None
    """The seat, if this is its pending answer in a ``Together`` and not the move itself."""


class _Spot(NamedTuple):
    """An unseen card, in a field or in the result of a shuffle."""

    card: Card
    path: Path
    back_shows: bool = True
    field: Any = None
    hand: object = None


def hidden_edits(game: Game, state: Any, seat: int | None, random: Random) -> list[Edit]:
    """Pairs of unseen cards change places, and other secrets get other values."""
    view, fields = game.view(state, seat), description_of(game).fields
    spots = [spot for field in fields.card_fields for spot in _unseen(field, view, state)]
    edits = _swaps(spots, random, _swap)
    secrets = [field for field in fields if field.visibility.resample]
    samples = [game.sample(view, random.getrandbits(32)) for _ in range(_SAMPLES * bool(secrets))]
    for field in secrets:
        others: dict[Path, Edit] = {}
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
        if not draw.is_roll:
            spots = [_Spot(card, (at,)) for at, card in enumerate(draw.result)]
            yield from _swaps(spots, random, partial(_reordering, number))
            continue
        for at, (die, old) in enumerate(zip(draw.source, draw.result, strict=True)):
            if faces := [face for face in die.faces if face != old]:
                new = random.choice(faces)
                text = f"die {at + 1} had shown {new}, not {old}"
                yield Redraw(text, old, new, number, {at: new})


def _reordering(number: int, one: _Spot, other: _Spot, **more: Any) -> Change:
    text = f"a {one.card} and a {other.card} had changed places in the shuffle"
    results = {one.path[0]: other.card, other.path[0]: one.card}
    return Redraw(text, one.card, other.card, number, results, **more)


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


def _unseen(field: Field, view: View[Any], state: Any) -> Iterator[_Spot]:
    bit = bits([view.seat])
    for path, place in located(field.read(state)):
        masked = entry_at(field.read(view.table), path)
        shown = masked.cards if isinstance(masked, Place) else (Unseen(),) * len(place)
        blanks = [card for card in shown if isinstance(card, Unseen)]
        hand = (id(field), path) if isinstance(place, Hand) else None
        marks = place._marks()
        for at, card in enumerate(place.cards if blanks else ()):
            if not marks[at] & bit:
                back_shows = bool((blanks[0] if hand else shown[at]).back)
                yield _Spot(card, (*path, at), back_shows, field, hand)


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


def _swap(one: _Spot, other: _Spot, **more: Any) -> Edit:
    here, there = [_name(spot.field, spot.path[:-1]) for spot in (one, other)]
    text = f"a {one.card} in {here} and a {other.card} in {there} changed places"
    values = ((one.field, one.path, other.card), (other.field, other.path, one.card))
    return Edit(text, one.card, other.card, values, **more)


def _name(field: Field, path: Path) -> str:
    return field.name + "".join([f"[{at}]" for at in path])


def _other_values(old: Any, new: Any, path: Path) -> Iterator[tuple[Path, object, object]]:
    is_row = type(old) is tuple or isinstance(old, Grid)
    if is_row and type(old) is type(new) and len(old) == len(new):
        for at, pair in enumerate(zip(old, new, strict=True)):
            yield from _other_values(*pair, (*path, at))
    elif old != new:
        yield path, old, new


class Outcome(NamedTuple):
    """A move's result, and the shuffles and rolls that it made."""

    step: Step
    draws: list[Draw]


def replayed(move: Move, changes: Sequence[Change] = ()) -> Outcome:
    """The move made again with these changes. The rules may raise for a twin that cannot be."""
    game, draws, instead = move.game, list[Draw](), defaultdict[int, dict[int, object]](dict)
    for change in changes:
        if isinstance(change, Redraw):
            instead[change.number] |= change.results
    chance: Any = NotingChance(
        move.before.chance if move.plays else Chance(move.seed), draws, instead
    )
    if not move.plays:
        return Outcome(referee_of(game).opening(chance), draws)
    last = move.plays[-1]
    chosen = [c.action for c in changes if isinstance(c, OtherChoice) and c.answering is None]
    before = edited(move.before, changes).evolve(chance=chance)
    _check_answers(game, before)
    return Outcome(game.step(before, (chosen or [last.action])[-1], seat=last.by), draws)


def noticed(
    changes: Sequence[Change], look: Callable[[Sequence[Change]], T], real: T
) -> Iterator[tuple[Change, T]]:
    """Each change that alone makes a twin look unlike the real thing, and how it looks then.

    Most changes do not, so all are made at once, and halved only where they show.
    """
    try:
        seen = look(changes) if changes else real
    except Exception:  # play cannot reach this twin, or the move is not legal there
        seen = None
    if seen == real:
        return
    if half := len(changes) // 2:
        yield from noticed(changes[:half], look, real)
        yield from noticed(changes[half:], look, real)
    elif seen is not None:
        yield changes[0], seen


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
    fields: dict[int, tuple[Field, dict[Path, object]]] = {}
    for change in changes:
        for field, path, value in change.values if isinstance(change, Edit) else ():
            fields.setdefault(id(field), (field, {}))[1][path] = value
    values = [(field, _with(field.read(state), edits)) for field, edits in fields.values()]
    return state.evolve(**with_values(state, values))


def _with(value: Any, edits: dict[Path, Any]) -> Any:
    # A hand sorts itself, so all its cards are changed at once.
    for path, place in located(value):
        cards = tuple([edits.pop((*path, at), card) for at, card in enumerate(place.cards)])
        if cards != place.cards:
            of_cards = hand_of if isinstance(place, Hand) else pile_of
            value = with_entry(value, path, of_cards(cards, place._known))
    for path, new in edits.items():
        value = with_entry(value, path, new)
    return value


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
