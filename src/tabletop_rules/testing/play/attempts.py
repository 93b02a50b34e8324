"""The moves that the checks try: all of a small game's, and a draw from a large game's."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import TypeVar

from tabletop_rules.description.forms import Form
from tabletop_rules.engine.game import Game, description_of
from tabletop_rules.rules.actions import Action

T = TypeVar("T")

_MOST = 150
_OF_A_FORM = 30
_MOST_REPEATS = 6
_SMALL_NUMBERS = range(-1, 12)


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
