"""A move that has been made, with all that a check needs to judge it."""

import sys
from collections.abc import Iterator, Sequence
from random import Random
from typing import Any, NamedTuple, TypeVar

import attrs

from tabletop_rules._speed.interning import Interned
from tabletop_rules.components.piles import Place
from tabletop_rules.description.notation import Form
from tabletop_rules.engine.game import Game, description_of
from tabletop_rules.engine.step import Step
from tabletop_rules.records.plays import Play
from tabletop_rules.rules.actions import Action

Seed = int | str
T = TypeVar("T")

_MOST = 150
_OF_A_FORM = 30
_MOST_REPEATS = 6
_SMALL_NUMBERS = range(-1, 12)


@attrs.frozen(eq=False)
class Move:
    """The last move of a line of play. With no plays, it is the setting up."""

    game: Game
    seed: Seed
    plays: tuple[Play, ...]
    before: Any
    """The state before it, or ``None`` for the setting up."""
    before_hash: int
    """The :func:`fresh_hash` that ``before`` had until the move was made."""
    step: Step

    @classmethod
    def opening(cls, game: Game, seed: Seed) -> "Move":
        """Set a game up."""
        return cls(game, seed, (), None, 0, game.opening(seed))

    def then(self, play: Play) -> "Move":
        """Make the next move."""
        state = self.state
        untouched, step = fresh_hash(state), self.game.step(state, play.action, seat=play.by)
        return Move(self.game, self.seed, (*self.plays, play), state, untouched, step)

    @property
    def state(self) -> Any:
        """The state after it."""
        return self.step.state

    def applied(self) -> Any:
        """The state after it, worked out again with no events."""
        game = self.game
        return self.plays[-1].applied(game, self.before) if self.plays else game.start(self.seed)

    def stepped(self) -> Step:
        """The move, made again."""
        if not self.plays:
            return self.game.opening(self.seed)
        return self.game.step(self.before, self.plays[-1].action, seat=self.plays[-1].by)

    @property
    def mover(self) -> int | None:
        """The seat that made it, or ``None`` for the setting up."""
        return self.plays[-1].sender(self.game, self.before) if self.plays else None

    def random(self) -> Random:
        """A generator that depends only on the line of play, so that a failure comes again."""
        return Random(f"{self.seed}:{len(self.plays)}")

    def observers(self) -> list[int | None]:
        """The seats that moved and are to move, one more, and a spectator."""
        game = self.game
        movers = [*[self.mover] * bool(self.plays), game.to_move(self.state)]
        others = [seat for seat in range(game.players) if seat not in movers]
        bystander = [self.random().choice(others)] if others else []
        return list(dict.fromkeys([*movers, *bystander, None]))


def fresh_hash(value: Any) -> int:
    """A hash that shows a change in place. From Python 3.14, a tuple remembers its own."""
    if sys.version_info < (3, 14):
        return hash(value)
    if isinstance(value, tuple):
        return hash(tuple([fresh_hash(each) for each in value]))
    if isinstance(value, Place | Interned) or not attrs.has(type(value)):
        return hash(value)
    fields = [f for f in attrs.fields(type(value)) if f.eq and not f.eq_key and f.hash is not False]
    return fresh_hash(tuple([getattr(value, field.name) for field in fields]))


def who(seat: int | None) -> str:
    """A seat, in a sentence."""
    return "a spectator" if seat is None else f"seat {seat}"


class Broken(Exception):
    """Raised by a check, with a sentence that says what is wrong."""

    def __init__(self, problem: str, *, check: str | None = None) -> None:
        """``check`` names the promise that is broken, if the check has come upon another's."""
        super().__init__(problem)
        self.check = check


class Note(NamedTuple):
    """Yielded by a check, for what may be a fault or may be meant."""

    name: str
    """Its kind, and after a colon the field or the event that it is about."""
    text: str


def raised(error: BaseException) -> str:
    """An exception, in a sentence."""
    return f"it raised {type(error).__name__}: {error}"


def some(items: Sequence[T], random: Random, most: int = _MOST) -> Sequence[T]:
    """Them all, or as many as there is time for."""
    return items if len(items) <= most else random.sample(items, most)


def attempts(game: Game, legal: Sequence[Action], random: Random) -> list[Action]:
    """Well-formed moves, legal or not. Where they are drawn, some are close to a legal one."""
    table = description_of(game).moves
    if len(table.listed) <= _MOST:
        found = [*table.listed]
    else:
        share = _MOST // len(table.parser.texts) + 1
        texts = [
            each for of_verb in table.parser.texts.values() for each in some(of_verb, random, share)
        ]
        found = [*map(table.parser.parse, texts)]
    for form in table.forms:
        found += filter(None, [form.read(words) for words in _words(form, legal, random)])
    return list(dict.fromkeys(found))


def _words(form: Form, legal: Sequence[Action], random: Random) -> Iterator[list[str]]:
    """Random arguments, and those of a legal move with one changed, repeated or left out."""
    models = [each for each in some(legal, random) if each.verb == form.verb and each.args]
    for _ in range(_OF_A_FORM):
        kinds = form.kinds_of(len(form.kinds) + form.repeats * random.randrange(_MOST_REPEATS))
        words = []
        for kind in kinds or ():
            small = [number for number in _SMALL_NUMBERS if number in kind.numbers]
            numbers = random.choice([kind.numbers, small or kind.numbers])
            words += [str(kind.value(random.choice(numbers))).casefold()] if numbers else []
        yield words
        if models:
            model = [str(each).casefold() for each in random.choice(models).args]
            at = random.randrange(len(model))
            yield (
                model[:at]
                + random.choice([words[at : at + 1], [model[at]] * 2, []])
                + model[at + 1 :]
            )
