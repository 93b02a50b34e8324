"""Reading what a human types for an open move: an amount, some cards, or text."""

import re
from collections.abc import Sequence
from itertools import takewhile

from tabletop_rules.components.cards import Card
from tabletop_rules.display.speaker import Speaker
from tabletop_rules.rules.actions import Action, OpenMove
from tabletop_rules.rules.open_arguments import AnyText, Between, Open, SomeOf, one_line
from tabletop_rules.text import folded

NO_CARDS = "-"


def bare(text: str) -> str:
    """Text in one spelling, without the brackets that the menu puts round a card."""
    return " ".join(folded(text).replace("[", " ").replace("]", " ").split())


def beginning(move: Action) -> str:
    """A move's notation, up to its first open argument."""
    fixed = takewhile(lambda each: not isinstance(each, Open), move.args)
    return " ".join([move.verb, *map(str, fixed)])


def read(wanted: Open, text: str, say: Speaker) -> tuple[object, ...] | None:
    """The arguments that a text gives, if they are of the right kind. They may not be legal."""
    if isinstance(wanted, Between):
        return (int(text),) if re.fullmatch("-?[0-9]{1,18}", text) else None
    if isinstance(wanted, SomeOf):
        return () if text == NO_CARDS else _cards(text, wanted.cards, say)
    line = one_line(text)
    return None if line is None else (line,)


def spelt_out(move: OpenMove, text: str, say: Speaker) -> str | None:
    """The notation for a text that shortens the move's verb, or its cards."""
    first, *words = text.split()
    if not folded(move.verb).startswith(folded(first)):
        if AnyText in map(type, move.args):  # any slip would pass for its text
            return None
        words.insert(0, first)
    *others, last = move.args
    if isinstance(last, SomeOf):
        cards = read(last, " ".join(words[len(others) :]), say)
        if cards is None:
            return None
        words[len(others) :] = map(str, cards)
    return " ".join([move.verb, *words])


def _cards(text: str, held: Sequence[Card], say: Speaker) -> tuple[Card, ...] | None:
    """Each is given by its name, by its label, or by a beginning that only it has."""
    labels = {card: bare(say.label(card)) for card in held}
    spaced = sorted([each for each in labels.values() if " " in each], key=len, reverse=True)
    left, found = [*held], []
    for word in re.findall("|".join([*map(re.escape, spaced), r"\S+"]), bare(text)):
        named = [card for card in labels if folded(str(card)) == word]
        named = named or [card for card in labels if labels[card] == word]
        if not named:
            named = [card for card in labels if _begins(word, folded(str(card)), labels[card])]
            if len(named) != 1:
                return None
        # Cards with one label look alike, so either will do.
        found.append(card := next((each for each in named if each in left), named[0]))
        if card in left:
            left.remove(card)
    return tuple(found) or None


def _begins(typed: str, *names: str) -> bool:
    return not typed.isdecimal() and any(name.startswith(typed) for name in names)
