"""From a move's text to its action, and the complaint about text that names none.

A move whose arguments are ``Unlisted`` is read by its form. Each value of such an argument has a
number, by which actions are sorted without being listed.
"""

import enum
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import combinations_with_replacement, product
from math import comb, prod
from typing import Any, Final

from tabletop_rules._speed.exact import types_in
from tabletop_rules.components.cards import Card
from tabletop_rules.components.grids import Cell
from tabletop_rules.components.piles import Hand
from tabletop_rules.errors import (
    MOST_LISTED,
    NotationError,
    PluginError,
    nearest_name,
    quote,
    some_of,
)
from tabletop_rules.rules.actions import Action, Unlisted
from tabletop_rules.rules.base import Rules
from tabletop_rules.rules.open_arguments import LONGEST_TEXT, one_line
from tabletop_rules.text import Text, Verbatim, folded

Numbers = tuple[Any, ...]

MOST_ARGUMENTS: Final = 200
_MOST_IDS: Final = 100_000
_WHOLE_NUMBER: Final = re.compile("-?[0-9]{1,18}")
_ANY_NUMBER: Final = range(1 - 10**18, 10**18)


class _Integers:
    """Whole numbers, each of which is its own number."""

    label = "NUMBER"

    def __init__(self, numbers: range) -> None:
        self.numbers = numbers

    def of_word(self, word: str) -> int | None:
        return self.of_value(int(word)) if _WHOLE_NUMBER.fullmatch(word) else None

    def of_value(self, value: object) -> int | None:
        return value if type(value) is int and value in self.numbers else None

    def value(self, number: int) -> object:
        return number

    def in_words(self) -> Text:
        if self.numbers is _ANY_NUMBER or not self.numbers:
            return Text("a whole number of up to 18 digits")
        (low, high), step = sorted([self.numbers[0], self.numbers[-1]]), abs(self.numbers.step)
        if step == 1:
            return Text("a number from {low} to {high}", low=low, high=high)
        return Text(
            "a number from {low} to {high} in steps of {step}", low=low, high=high, step=step
        )


class _Named:
    """Cards or other values, which go by their text."""

    def __init__(self, values: Sequence[Any], owner: str) -> None:
        self.numbers, self.value = range(len(values)), values.__getitem__
        first = next(iter(values), None)
        self.label = (
            "CARD" if isinstance(first, Card) else "CELL" if type(first) is Cell else "WORD"
        )
        self._words = {folded(str(value)): at for at, value in enumerate(values)}
        self.of_word = self._words.get
        self.of_value: Callable[[Any], int | None] = {v: at for at, v in enumerate(values)}.get
        if len(set(values)) < len(values):  # such as 1 and True
            exact = {_exact(value): at for at, value in enumerate(values)}
            self.of_value = lambda value: exact.get(_exact(value))
        for at, value in enumerate(values):
            word = folded(str(value))
            if word.split() != [word] or self._words[word] != at:
                raise PluginError(f"{owner}: {quote(str(value))} must be one word, and be unique")

    def in_words(self) -> Text:
        if self.label == "CARD":
            return Text("a card such as {card}", card=Verbatim(self.value(0)))
        return some_of(list(self._words)) if self._words else Text("nothing in this game")


class _FreeText:
    """Any line of text, which stands for its own number."""

    label, numbers = "TEXT", _ANY_NUMBER
    of_word = staticmethod(one_line)

    def of_value(self, value: object) -> str | None:
        return value if type(value) is str and one_line(value) == value else None

    def value(self, text: Any) -> object:
        return text

    def in_words(self) -> Text:
        return Text("one line of up to {longest:character|characters}", longest=LONGEST_TEXT)


_Kind = _Integers | _Named | _FreeText


def _kind(given: Any, rules: Rules[Any], owner: str) -> _Kind:
    if given is str:
        return _FreeText()
    if given is int or isinstance(given, range):
        return _Integers(given if isinstance(given, range) else _ANY_NUMBER)
    if isinstance(given, type) and issubclass(given, Card):
        return _Named(Hand([c for c in rules.deck().kinds if isinstance(c, given)]).cards, owner)
    is_class = isinstance(given, type) and not issubclass(given, enum.Enum)
    if is_class or isinstance(given, str | set | frozenset) or not isinstance(given, Iterable):
        raise PluginError(
            f"{owner}: a kind of Unlisted is a class of Card, int, str, a range, an enum or a "
            f"list, not {quote(given)}"
        )
    return _Named(list({_exact(value): value for value in given}.values()), owner)


def _exact(value: object) -> tuple[object, object]:
    return value, types_in(value)


class Form:
    """One verb with its ``Unlisted``, in a loaded game."""

    def __init__(
        self, owner: str, verb: str, unlisted: Unlisted, any_order: bool, rules: Rules[Any]
    ) -> None:
        self.owner, self.verb, self.any_order = owner, verb, any_order
        self.repeats, self._ids, self._rules = unlisted._repeats, unlisted._ids, rules
        given = unlisted._kinds
        made = [_kind(each, rules, f"{owner}, in {verb!r}") for each in given]
        keys = list(map(_exact, given))
        self.kinds = [made[keys.index(key)] for key in keys]
        self._text_at = given.index(str) if str in given else None
        if str in given and (given.count(str) > 1 or self.repeats or any_order):
            raise PluginError(
                f"{owner}: nothing would tell where the text of '{self}' ends: give it one text, "
                "a fixed number of other arguments, and no any_order"
            )
        self._is_set = any_order and len(set(self.kinds)) == 1
        sizes = [len(kind.numbers) for kind in self.kinds]
        count = comb(sizes[0] + len(sizes) - 1, len(sizes)) if self._is_set else prod(sizes)
        self.has_ids = self._ids is not None or (count <= _MOST_IDS and not self.repeats)

    def __str__(self) -> str:
        return " ".join([self.verb, *[kind.label for kind in self.kinds], *["..."] * self.repeats])

    def kinds_of(self, count: int) -> list[_Kind] | None:
        """The kind of each argument, if it takes this many."""
        more = count - len(self.kinds)
        if more < 0 or (more and not self.repeats) or count > MOST_ARGUMENTS:
            return None
        return self.kinds + self.kinds[-1:] * more

    def action(self, numbers: Sequence[int]) -> Action:
        """The action whose arguments have these numbers."""
        kinds = self.kinds_of(len(numbers)) or ()
        return Action(self.verb, *[kind.value(n) for kind, n in zip(kinds, numbers, strict=True)])

    def numbers(self, args: Sequence[Any]) -> Numbers | None:
        """The numbers of these arguments, in their one order. ``None`` if they do not fit."""
        return self._fitted(args, lambda kind: kind.of_value)

    def read(self, words: Sequence[str]) -> Action | None:
        """The action with these words after its verb, if they fit."""
        numbers = self._fitted(self._items(words), lambda kind: kind.of_word)
        return self.action(numbers) if numbers else None

    def passed(self, args: tuple[Any, ...]) -> tuple[Any, ...]:
        """The arguments for its method. What a player has written is never translated."""
        at = self._text_at
        return args if at is None else (*args[:at], Verbatim(args[at]), *args[at + 1 :])

    def _items(self, words: Sequence[str]) -> list[str]:
        """A text for each argument. Free text takes the words that the others leave, as typed."""
        items, at = list(map(folded, words)), self._text_at
        if at is not None and (spare := len(words) - len(self.kinds)) >= 0:
            items[at : at + spare + 1] = [" ".join(words[at : at + spare + 1])]
        return items

    def misfit(self, words: Sequence[str]) -> str:
        """What is wrong with words that it cannot read."""
        words = self._items(words)
        for word, kind in zip(words, self.kinds_of(len(words)) or (), strict=False):
            fits = [each.of_word(word) for each in (self.kinds if self.any_order else [kind])]
            if fits.count(None) == len(fits):
                return Text(
                    "write '{form}', with {wanted} in place of {word}",
                    form=Verbatim(self),
                    wanted=kind.in_words(),
                    word=quote(word),
                )
        if len(words) > MOST_ARGUMENTS:
            return Text(
                "write '{form}', with up to {most}", form=Verbatim(self), most=MOST_ARGUMENTS
            )
        return Text("write '{form}'", form=Verbatim(self))

    def every_choice(self) -> Iterator[Numbers]:
        """The numbers of each choice that its ``ids`` gives, or else that its kinds allow."""
        if self._ids is None and self._is_set:
            yield from combinations_with_replacement(self.kinds[0].numbers, len(self.kinds))
        elif self._ids is None:
            yield from product(*[kind.numbers for kind in self.kinds])
        for choice in self._ids(self._rules) if self._ids else ():
            numbers = self.numbers(choice if isinstance(choice, tuple) else (choice,))
            if numbers is None:
                raise PluginError(
                    f"{self.owner}: the ids of '{self}' give {quote(choice)}, which does not fit "
                    "it: give one argument, or a tuple of them"
                )
            yield numbers

    def _fitted(self, items: Sequence[Any], reader: Callable[[_Kind], Any]) -> Numbers | None:
        if (kinds := self.kinds_of(len(items))) is None:
            return None
        numbers = [reader(kind)(item) for kind, item in zip(kinds, items, strict=True)]
        # An item may be of two kinds, so the order that was given comes first.
        if None in numbers and self.any_order:
            numbers = _picked(kinds, items, reader)
        if None in numbers:
            return None
        if self.any_order:
            pairs = list(zip(kinds, numbers, strict=True))
            of_kind = {k: iter(sorted([n for each, n in pairs if each is k])) for k in set(kinds)}
            numbers = [next(of_kind[kind]) for kind in kinds]
        return tuple(numbers)


def _picked(
    kinds: Sequence[_Kind], items: Sequence[Any], reader: Callable[[_Kind], Any]
) -> list[Any]:
    """Each kind in turn takes the first item that is left and fits it, until one finds none."""
    left, numbers = list(items), []
    for read in map(reader, kinds):
        at = next((at for at, item in enumerate(left) if read(item) is not None), None)
        if at is None:
            return [None]
        numbers.append(read(left.pop(at)))
    return numbers


class Parser:
    """The notation of a game. Each text has one owner, and a listed action comes before a form."""

    def __init__(self) -> None:
        self.claims: dict[str, tuple[Action, str]] = {}
        """Each listed action and its owner, by its text in lower case."""
        self.forms: dict[str, list[Form]] = {}
        """The forms, by their verb in lower case."""
        self.texts: dict[str, list[str]] = {}
        """The texts of the listed actions, by their first word."""
        self._unordered: dict[tuple[str, ...], Action] = {}

    def claim(self, owner: str, action: Action, any_order: bool) -> None:
        """Add a listed action."""
        words = folded(str(action)).split()
        if not words:
            raise PluginError(f"{owner} has an action with no notation: give it a verb")
        if (text := " ".join(words)) not in self.claims:
            self.texts.setdefault(words[0], []).append(text)
        claimed, rival = self.claims.setdefault(text, (action, owner))
        if claimed is not action or rival != owner:
            raise _clash(rival, owner, action)
        if any_order:
            self._unordered.setdefault((words[0], *sorted(words[1:])), action)

    def claim_form(self, form: Form) -> None:
        """Add a form."""
        if form.verb.split() != [form.verb]:
            raise PluginError(f"{form.owner}: a verb with Unlisted is one word, not {form.verb!r}")
        self.texts.setdefault(folded(form.verb), [])
        rivals = self.forms.setdefault(folded(form.verb), [])
        for rival in rivals:
            length = max(len(form.kinds), len(rival.kinds))
            if rival.owner != form.owner and rival.kinds_of(length) and form.kinds_of(length):
                raise _clash(rival.owner, form.owner, form)
        rivals.append(form)

    def parse(self, text: object) -> Action:
        """The action that this text names, whatever its letter case, spacing and Unicode form."""
        if not isinstance(text, str):
            raise NotationError(f"an action is an Action or its text, not {quote(text)}")
        if text in self.claims:
            return self.claims[text][0]
        verb, *words = folded(text).split() or [""]
        if claim := self.claims.get(" ".join([verb, *words])):
            return claim[0]
        if action := self._unordered.get((verb, *sorted(words))):
            return action
        for form in self.forms.get(verb, ()):
            if action := form.read(text.split()[1:]):
                return action
        raise NotationError(self._complaint(text.strip(), verb, words))

    def _complaint(self, text: str, verb: str, words: list[str]) -> str:
        """It takes no longer, and is no longer, in a game with a million actions."""
        listed = self.texts.get(verb)
        if listed is None:
            if len(self.claims) > MOST_LISTED or self.forms:
                return unknown_action(verb, list(self.texts))
            return unknown_action(text, list(self.claims))
        if forms := self.forms.get(verb):
            fitting = [form for form in forms if form.kinds_of(len(words))] or forms
            advice = fitting[0].misfit(text.split()[1:])
            return Text("unknown action {typed}: {advice}", typed=quote(text), advice=advice)
        return unknown_action(text, listed)


def unknown_action(text: str, valid: Sequence[object]) -> str:
    """The complaint about a move's text. Only among a few is the nearest a fair guess."""
    facts = {"typed": quote(text), "valid": some_of(valid)}
    near = nearest_name(text, list(map(str, valid))) if len(valid) <= MOST_LISTED else None
    # Another number is another move, however alike the two look.
    if near and re.findall(r"\d+", text) in ([], re.findall(r"\d+", near)):
        return Text(
            "unknown action {typed} (did you mean '{nearest}'?): choose from {valid}",
            nearest=Verbatim(near),
            **facts,
        )
    return Text("unknown action {typed}: choose from {valid}", **facts)


def _clash(one: str, other: str, notation: object) -> PluginError:
    return PluginError(
        f"{one} and {other} both claim the notation '{notation}': one must use another "
        "verb. To change a game's action, override or refine it, with no @action"
    )
