"""Twins: a position or a move as it would have been after changes that one seat could not notice.

A twin differs only as the seat's samples may. Changes come in batches, and any of those in one
batch can be made together.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from random import Random
from typing import Any, NamedTuple, TypeVar

import attrs

from tabletop_rules.components.chance import Chance
from tabletop_rules.components.grids import Grid
from tabletop_rules.components.piles import Hand, hand_of, pile_of
from tabletop_rules.description.fields import Field, with_values
from tabletop_rules.engine.game import Game, referee_of, sampler_of
from tabletop_rules.engine.moving import ORDER
from tabletop_rules.engine.step import Step
from tabletop_rules.errors import SetupError
from tabletop_rules.records.draws import Draw, NotingChance
from tabletop_rules.rules.actions import Action
from tabletop_rules.rules.groups import Together
from tabletop_rules.rules.open_moves import a_few, listed, open_moves
from tabletop_rules.rules.state import awaited
from tabletop_rules.shapes.places import Path, located, with_entry
from tabletop_rules.testing.conformance.clock import tick
from tabletop_rules.testing.conformance.deals import Gap, gaps_of, resampled
from tabletop_rules.testing.conformance.moves import Move, path_in_words

_SAMPLES = 4
_OTHER_ACTIONS = 3

T = TypeVar("T")


@attrs.frozen
class Change:
    """One secret that is ``old`` in the real game and ``new`` in its twin."""

    text: str
    """It completes "if instead ..."."""
    old: object
    new: object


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


def hidden_changes(game: Game, state: Any, seat: int | None, random: Random) -> list[list[Change]]:
    """Unseen cards change places, other secrets are as in a sample, or an answer was another."""
    view = game.view(state, seat)
    batches = [[_swap(state, *pair) for pair in _pairs(gaps_of(game, view, state), random)]]
    if resampled(game):
        samples = [game.sample(view, random.getrandbits(32)) for _ in range(_SAMPLES)]
        batches += [[*secrets_of(game, state, sample)] for sample in samples]
    return [*batches, *[[answer] for answer in _other_answers(game, state, seat, random)]]


def secrets_of(game: Game, state: Any, sample: Any) -> Iterator[Edit]:
    """The smallest edits that give a state the resampled values of a sample."""
    for field in resampled(game):
        for path, old, new in _other_values(field.read(state), field.read(sample), ()):
            text = f"{path_in_words(state, field, path)} were {new!r}, not {old!r}"
            yield Edit(text, old, new, ((field, path, new),))


def other_draws(draws: Sequence[Draw], random: Random) -> Iterator[Change]:
    """Pairs of cards change places in each shuffle, and each die falls otherwise."""
    for number, draw in enumerate(draws):
        if not draw.is_roll:
            for one, other in _pairs([Gap(c, at) for at, c in enumerate(draw.result)], random):
                text = f"a {one.card} and a {other.card} had changed places in the shuffle"
                results = {one.at: other.card, other.at: one.card}
                yield Redraw(text, one.card, other.card, number, results)
            continue
        for at, (die, old) in enumerate(zip(draw.source, draw.result, strict=True)):
            if faces := [face for face in die.faces if face != old]:
                new = random.choice(faces)
                text = f"die {at + 1} had shown {new}, not {old}"
                yield Redraw(text, old, new, number, {at: new})


def _other_answers(game: Game, state: Any, seat: int | None, random: Random) -> Iterator[Change]:
    """Another seat has given another answer in the ``Together`` that is waiting."""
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
    words, args, found = (made.verb, *made.args), made.args, []
    values = [v for each in a_few(legal, random) for v in each.args] if open_moves(legal) else []
    near = [
        Action(made.verb, *args[:n], v, *args[n + 1 :]) for n in range(len(args)) for v in values
    ]
    for action in dict.fromkeys([*listed(legal), *filter(legal.__contains__, near)]):
        if len(action.args) == len(made.args):
            pairs = zip(words, (action.verb, *action.args), strict=True)
            if len(unlike := [(old, new) for old, new in pairs if old != new]) == 1:
                found.append(OtherChoice(f"the move had been '{action}'", *unlike[0], action))
    yield from random.sample(found, min(len(found), _OTHER_ACTIONS))


def _pairs(gaps: list[Gap], random: Random) -> Iterator[tuple[Gap, Gap]]:
    """Unlike cards, each of which may lie where the other does."""
    random.shuffle(gaps)
    # Those with the fewest partners choose first.
    gaps.sort(key=lambda gap: -gap.takes.bit_count())
    while gaps:
        one = gaps.pop()
        for at, other in enumerate(gaps):
            differs = one.card is not other.card and not (one.hand and one.hand is other.hand)
            if differs and one.bit & other.takes and other.bit & one.takes:
                yield one, gaps.pop(at)
                break


def _swap(state: Any, one: Gap, other: Gap) -> Change:
    here, there = [path_in_words(state, g.location.field, g.location.path) for g in (one, other)]
    text = f"a {one.card} in {here} and a {other.card} in {there} changed places"
    moved = ((one, other.card), (other, one.card))
    values = [(gap.location.field, (*gap.location.path, gap.at), card) for gap, card in moved]
    return Edit(text, one.card, other.card, tuple(values))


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

    @property
    def shuffled(self) -> list[tuple[Any, ...]]:
        """What went into each shuffle, but for those that only choose a card to lie on top."""
        return [draw.source for draw in self.draws if not draw.is_roll and draw.stream != ORDER]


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
    before = edited(game, move.before, changes).evolve(chance=chance)
    _check_answers(game, before)
    return Outcome(game.step(before, (chosen or [last.action])[-1], seat=last.by), draws)


def noticed(
    changes: Sequence[Change], look: Callable[[Sequence[Change]], T], real: T
) -> Iterator[tuple[Change, T]]:
    """Each change that alone makes a twin look unlike the real thing, and how it looks then.

    Most changes do not, so all are made at once, and halved only where they show.
    """
    tick()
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


def edited(game: Game, state: Any, changes: Sequence[Change]) -> Any:
    """A new copy of a state, with the edits and the other answers among these changes."""
    fields: dict[int, tuple[Field, dict[Path, object]]] = {}
    for change in changes:
        if isinstance(change, OtherChoice) and change.answering is not None:
            group: Any = awaited(state)
            answered = group._answered(change.answering, change.action)
            state = state.evolve(agenda=(answered, *state.agenda[1:]))
        for field, path, value in change.values if isinstance(change, Edit) else ():
            fields.setdefault(id(field), (field, {}))[1][path] = value
    values = [(field, _with(field.read(state), edits)) for field, edits in fields.values()]
    twin = state.evolve(**with_values(state, values))
    return sampler_of(game).tracker.carried_over(state, twin) if values else twin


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
