"""The arguments that an offered action may leave to the player: an amount, some cards, or text."""

import unicodedata
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import Any, ClassVar, Final

import attrs

from tabletop_rules.components.cards import Card
from tabletop_rules.components.piles import Hand
from tabletop_rules.errors import PluginError, as_whole_number, quote
from tabletop_rules.text import Text, Verbatim

LONGEST_TEXT: Final = 200
_JOINERS: Final = "\u200c\u200d"


class Open:
    """What the three have in common. Each numbers its choices, in the order of their ids."""

    __slots__ = ()
    # So that an action which has one is never remembered as ordinary actions are.
    __hash__: ClassVar[None] = None  # type: ignore[assignment]

    @property
    def size(self) -> int:
        """How many choices it has."""
        raise NotImplementedError

    def _nth(self, index: int) -> tuple[Any, ...]:
        raise NotImplementedError

    def _fitted(self, given: tuple[Any, ...]) -> tuple[Any, ...] | None:
        """These arguments in their one order, if they are a choice."""
        raise NotImplementedError

    def _in_words(self) -> Text:
        raise NotImplementedError

    def to_json(self) -> dict[str, Any]:
        """Its ``kind`` and its limits, ready for ``json.dumps``."""
        raise NotImplementedError


def _whole(value: int) -> int:
    if (number := as_whole_number(value)) is None:
        raise PluginError(f"the ends of Between are whole numbers, not {quote(value)}")
    return int(number)


@attrs.frozen(unsafe_hash=False)
class Between(Open):
    """Any whole number from ``low`` to ``high``, both included.

    >>> from tabletop_rules import Action
    >>> print(Action("raise", Between(4, 20_000)))
    raise 4..20000
    """

    low: int = attrs.field(converter=_whole)
    high: int = attrs.field(converter=_whole)

    def __str__(self) -> str:
        return f"{self.low}..{self.high}"

    @property
    def size(self) -> int:
        return max(0, self.high - self.low + 1)

    def _nth(self, index: int) -> tuple[Any, ...]:
        return (self.low + index,)

    def _fitted(self, given: tuple[Any, ...]) -> tuple[Any, ...] | None:
        return given if type(given[0]) is int and self.low <= given[0] <= self.high else None

    def _in_words(self) -> Text:
        return Text("a number from {low} to {high}", low=self.low, high=self.high)

    def to_json(self) -> dict[str, Any]:
        return {"kind": "number", "low": self.low, "high": self.high}


@attrs.frozen(init=False, unsafe_hash=False)
class SomeOf(Open):
    """Any ``count`` of these cards, in any order, as the last arguments of an action.

    ``count`` may be a range. The action's method gets the cards in the order of a hand.
    """

    cards: tuple[Card, ...]
    count: range
    _copies: tuple[int, ...] = attrs.field(eq=False, repr=False)
    """How many there are of each kind."""

    def __init__(self, cards: Iterable[Card], count: int | range) -> None:
        held = (cards if isinstance(cards, Hand) else Hand(cards)).cards
        counts = range(count, count + 1) if type(count) is int else count
        if not isinstance(counts, range) or counts.step != 1 or counts.start < 0:
            raise PluginError(
                f"the count of SomeOf is a number from 0, or a range of them, not {quote(count)}"
            )
        object.__setattr__(self, "cards", held)
        object.__setattr__(self, "count", range(counts.start, min(counts.stop, len(held) + 1)))
        is_unique = len(kinds := dict.fromkeys(held)) == len(held)
        copies = (1,) * len(held) if is_unique else tuple(map(held.count, kinds))
        object.__setattr__(self, "_copies", copies)

    def __str__(self) -> str:
        first, last = self.count.start, self.count.stop - 1
        return f"{first}{f'..{last}' * (last > first)} of ({' '.join(map(str, self.cards))})"

    @property
    def size(self) -> int:
        return sum(_ways(self._copies)[0][self.count.start : self.count.stop])

    def _nth(self, index: int) -> tuple[Any, ...]:
        return tuple(
            map(self.cards.__getitem__, _nth_subset(self._copies, self.count.start, index))
        )

    def _fitted(self, given: tuple[Any, ...]) -> tuple[Any, ...] | None:
        left = [*self.cards]
        try:
            for card in given:
                left.remove(card)
        except ValueError:
            return None
        return Hand(given).cards if len(given) in self.count else None

    def _in_words(self) -> Text:
        facts = {"least": self.count[0], "most": self.count[-1], "cards": self.cards}
        if len(self.count) == 1:
            return Text("{least} of the cards {cards}", **facts)
        return Text("{least} to {most} of the cards {cards}", **facts)

    def to_json(self) -> dict[str, Any]:
        cards = list(map(str, self.cards))
        return {"kind": "cards", "cards": cards, "low": self.count[0], "high": self.count[-1]}


@lru_cache(maxsize=1024)
def _ways(copies: tuple[int, ...]) -> list[list[int]]:
    """``[i][n]`` is in how many ways ``n`` cards can be taken from the kinds from ``i`` on."""
    rows = [[1] + [0] * sum(copies)]
    for most in reversed(copies):
        rows.append([sum(rows[-1][max(0, n - most) : n + 1]) for n in range(len(rows[0]))])
    return rows[::-1]


@lru_cache(maxsize=4096)
def _nth_subset(copies: tuple[int, ...], least: int, index: int) -> list[int]:
    """The positions in the hand of one choice of at least so many cards."""
    ways, left, first, chosen = _ways(copies), least, 0, list[int]()
    while index >= ways[0][left]:
        index, left = index - ways[0][left], left + 1
    for most, later in zip(copies, ways[1:], strict=True):
        taken = min(most, left)
        while index >= later[left - taken]:
            index, taken = index - later[left - taken], taken - 1
        chosen, left, first = chosen + [first] * taken, left - taken, first + most
    return chosen


@attrs.frozen(init=False, unsafe_hash=False)
class AnyText(Open):
    """One line of text that passes a test, for an argument that is annotated as ``str``.

    The text is normalised first: to Unicode's NFC, with single spaces and none at its ends.

    Args:
        test: given the text, whether it is legal. It may read only what the seat sees.
        examples: texts that bots and ``check`` choose from. Those that fail the test are left out,
            and one must pass.
        longest: the most characters that it may have, up to 200.
    """

    _test: Callable[[str], object] = attrs.field(eq=False, repr=False)
    examples: tuple[str, ...]
    longest: int

    def __init__(
        self, test: Callable[[str], object], *, examples: Iterable[str], longest: int = 40
    ) -> None:
        if not callable(test) or isinstance(examples, str | set | frozenset):
            raise PluginError("write AnyText(test, examples=[...]), with a function and a list")
        if type(longest) is not int or not 0 < longest <= LONGEST_TEXT:
            raise PluginError(f"AnyText takes longest= from 1 to {LONGEST_TEXT}: {quote(longest)}")
        object.__setattr__(self, "_test", test)
        object.__setattr__(self, "longest", longest)
        passing = [each for each in dict.fromkeys(map(one_line, examples)) if self._fitted((each,))]
        if not passing:
            raise PluginError("no example of an AnyText passes its test, so no bot could move")
        object.__setattr__(self, "examples", tuple(passing))

    def __str__(self) -> str:
        return "TEXT"

    def __reduce__(self) -> tuple[Any, ...]:
        # The test may hold a whole state. A state that is unpickled asks the rules again.
        return _of_examples, (self.examples, self.longest)

    def __deepcopy__(self, memo: object) -> "AnyText":
        return self

    @property
    def size(self) -> int:
        return len(self.examples)

    def _nth(self, index: int) -> tuple[Any, ...]:
        return (self.examples[index],)

    def _fitted(self, given: tuple[Any, ...]) -> tuple[Any, ...] | None:
        text = given[0]
        is_line = isinstance(text, str) and len(text) <= self.longest and one_line(text) == text
        return (str(text),) if is_line and self._test(text) else None

    def _in_words(self) -> Text:
        return Text(
            "a text that the rules allow, of up to {longest:character|characters}, such as {text}",
            longest=self.longest,
            text=Verbatim(self.examples[0]),
        )

    def to_json(self) -> dict[str, Any]:
        return {"kind": "text", "longest": self.longest, "examples": list(self.examples)}


def _of_examples(examples: Sequence[str], longest: int) -> AnyText:
    return AnyText(examples.__contains__, examples=examples, longest=longest)


def one_line(text: str) -> str | None:
    """Free text in its one spelling. ``None`` if it is empty, too long, or has a control code."""
    line = " ".join(unicodedata.normalize("NFC", text).split())
    is_printable = line.isprintable() or all(
        each.isprintable() or each in _JOINERS for each in line
    )
    return (
        line
        if is_printable and 0 < len(line.strip(_JOINERS)) <= len(line) <= LONGEST_TEXT
        else None
    )
