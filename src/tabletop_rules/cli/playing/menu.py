"""The numbered list of a seat's moves. A verb with many is shown a page at a time."""

from collections import Counter
from collections.abc import Sequence
from enum import Enum

from rich.columns import Columns
from rich.console import Console
from rich.text import Text

from tabletop_rules.components.cards import Card
from tabletop_rules.display.speaker import Speaker, word_for
from tabletop_rules.rules.actions import Action
from tabletop_rules.rules.open_arguments import SomeOf
from tabletop_rules.text import Verbatim, folded

_PAGE = 24
_MOST_AT_ONCE = 60


def labelled(action: Action, say: Speaker) -> str:
    """A move's notation, with each card called what the table calls it."""
    return " ".join([action.verb, *[_word(arg, say) for arg in action.args]])


def _word(arg: object, say: Speaker) -> str:
    if isinstance(arg, SomeOf):
        return say.say(arg._in_words()).join("()")
    if isinstance(arg, Card) and say.label(arg) != str(arg):
        return f"[{say.label(arg)}]"
    return short_name(arg)


def short_name(arg: object) -> str:
    """An argument's notation, but an enum by its word."""
    return word_for(arg).replace(" ", "-") if isinstance(arg, Enum) else str(arg)


class Menu:
    """Each move keeps its number on every page, and in every search."""

    def __init__(
        self, console: Console, say: Speaker, legal: Sequence[Action], is_numbered: bool
    ) -> None:
        self._console, self._say, self._is_numbered = console, say, is_numbered
        self._numbers = {action: number for number, action in enumerate(legal, 1)}
        self._listed, self._page = legal, 0

    @property
    def is_long(self) -> bool:
        """Whether the moves are too many to show at once."""
        return len(self._numbers) > _MOST_AT_ONCE

    def search(self, words: Sequence[str]) -> bool:
        """List only the moves that have all these words, if there are any."""
        wanted = Counter(words)
        found = [a for a in self._numbers if wanted <= Counter(folded(str(a)).split())]
        if found:
            self._listed, self._page = found, 0
        return bool(found)

    def turn_page(self) -> None:
        """Go to the next page, and after the last to the first. That ends a short search."""
        self._page += 1
        if len(self._listed) <= _MOST_AT_ONCE:
            self._listed, self._page = list(self._numbers), 0

    def show(self, more: str) -> None:
        """Print the page. ``more`` is the command that gives others."""
        if len(self._listed) <= _MOST_AT_ONCE:
            self._print(self._listed)
            return
        by_verb: dict[str, list[Action]] = {}
        for action in self._listed:
            by_verb.setdefault(action.verb, []).append(action)
        few = [each for moves in by_verb.values() if len(moves) <= _PAGE for each in moves]
        groups = {verb: each for verb, each in by_verb.items() if len(each) > _PAGE}
        if len(few) > _MOST_AT_ONCE:
            groups[""], few = few, []
        self._print(few)
        for verb, moves in groups.items():
            start = self._page % -(-len(moves) // _PAGE) * _PAGE
            page = moves[start : start + _PAGE]
            self._print(page)
            self._console.print(self._extent(verb, start, len(page), len(moves)), style="dim")
        example = f"{more} {str(self._listed[-1]).split()[-1]}"
        advice = self._say.text(
            "Type any move, '{more}' for the next page, or '{example}' to search.",
            more=Verbatim(more),
            example=example,
        )
        self._console.print(advice, style="dim")

    def _extent(self, verb: str, start: int, shown: int, total: int) -> str:
        facts = {"first": f"{start + 1:,}", "last": f"{start + shown:,}", "all": f"{total:,}"}
        if not verb:
            return self._say.text("{first} to {last} of {all} other moves.", **facts)
        return self._say.text(
            "{first} to {last} of {all} '{verb}' moves.", verb=Verbatim(verb), **facts
        )

    def _print(self, moves: Sequence[Action]) -> None:
        width = len(str(len(self._numbers)))
        entries = [
            Text.assemble(
                (f"{self._numbers[a]:{width}}) " * self._is_numbered, "bold"),
                labelled(a, self._say),
            )
            for a in moves
        ]
        if entries:
            self._console.print(Columns(entries, padding=(0, 3)))
