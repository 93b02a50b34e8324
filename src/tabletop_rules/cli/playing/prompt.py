"""Asking a human for a move."""

import enum
from collections.abc import Sequence
from typing import Any

from rich.console import Console

from tabletop_rules.assembly.parsing import unknown_action
from tabletop_rules.cli.playing.keyboard import Keyboard
from tabletop_rules.cli.playing.menu import Menu
from tabletop_rules.engine.asking import declines
from tabletop_rules.engine.game import Game, internals
from tabletop_rules.errors import NotationError, listing, some_of
from tabletop_rules.records.match import Match
from tabletop_rules.rules.actions import Action
from tabletop_rules.rules.groups import PASS
from tabletop_rules.rules.views import View

_MOST_NAMED = 20
"""In a game with more actions than this, a typing slip is answered with the legal ones only."""


class Command(enum.Enum):
    """What a human may type in place of a move."""

    UNDO = "undo"
    HELP = "help"
    EXIT = "exit"


class Prompt:
    """Offers a seat its moves, and asks until it gets one."""

    def __init__(self, console: Console, keyboard: Keyboard, game: Game) -> None:
        self._console = console
        self._keyboard = keyboard
        parser = internals(game).table.parser
        notations = parser.claims
        # A game's own words come first: its moves may be numbers, or be called "undo".
        self._is_numbered = not any(notation.isdecimal() for notation in notations)
        self._words = {c: "/" * (c.value in notations) + c.value for c in Command}
        self._commands = {word: c for c in Command for word in (self._words[c], f"/{c.value}")}
        self._more = "/" * ("more" in parser.texts) + "more"
        if "?" not in notations:
            self._commands["?"] = Command.HELP

    def explain(self) -> None:
        """Say what can be typed."""
        move = "a move or its number" if self._is_numbered else "a move"
        undo, again, leave = self._words.values()
        self._console.print(f"Type {move}, or {undo}, {again} or {leave}.", style="dim")

    def ask(self, match: Match, view: View[Any]) -> Action | Command:
        """A legal move of the seat whose view this is, or a command."""
        menu = Menu(self._console, view.legal_actions, self._is_numbered)
        self._offer(view, menu)
        while True:
            text = self._keyboard.ask(f"Seat {view.seat}> ")
            if command := self._commands.get(text.casefold()):
                return command
            first, *words = text.casefold().split() or [""]
            if menu.is_long and first in (self._more, "/more"):
                self._browse(menu, words)
            elif text:
                verdict = self._read(text, match, view, menu.is_long)
                if isinstance(verdict, Action):
                    return verdict
                self.refuse(verdict)

    def ask_all(self, match: Match, seats: Sequence[int]) -> Match | Command | int | None:
        """The match after a move out of turn, a seat that wants the screen, or ``None`` to go on.

        It shows no moves, and is asked whether or not there are any, since all see the screen.
        """
        names, example = listing(seats), f"'{seats[0]}: MOVE'"
        ways = f"{example}, '{seats[0]}' to look, or Enter"
        while text := self._keyboard.ask(f"Seat {names}, out of turn? Type {ways}> "):
            if command := self._commands.get(text.casefold()):
                return command
            number, _, move = text.casefold().removeprefix("seat").partition(":")
            seat = next((each for each in seats if str(each) == number.strip()), None)
            if text.casefold() == str(PASS) or move.strip() == str(PASS):
                break
            if seat is None:
                self.refuse(f"begin with seat {names} and a colon, as in {example}")
            elif not move.strip():
                return seat
            elif refusal := match.game.explain(match.state, move, seat=seat):
                self.refuse(refusal.message)
            else:
                return match.play(move, seat=seat)
        return None

    def refuse(self, reason: str) -> None:
        """Say why what was typed changes nothing."""
        self._console.print(f"No: {reason}", style="red")

    def _browse(self, menu: Menu, words: Sequence[str]) -> None:
        if not words:
            menu.turn_page()
        elif not menu.search(words):
            self.refuse(f"none of your moves has {listing(words, 'and')}")
            return
        menu.show(self._more)

    def _read(self, text: str, match: Match, view: View[Any], is_long: bool) -> Action | str:
        """The move that was meant, or the reason why there is none."""
        legal = view.legal_actions
        if declines(view, text):
            return PASS
        if self._is_numbered and text.lstrip("-").isdecimal():
            choices = {str(n): action for n, action in enumerate(legal, 1)}
            # In a long list of amounts, the number that is typed is most likely meant as one.
            amounts = [a for a in legal if is_long and str(a).split()[1:] == [text]]
            if amounts and text in choices and choices[text] not in amounts:
                return f"that could be {some_of([choices[text], *amounts])}: type the move"
            return choices.get(text, f"choose a number from 1 to {len(legal)}, or type the move")
        refusal = match.game.explain(match.state, text, seat=view.seat)
        if refusal is None:
            return match.game.parse_action(text)
        if _is_notation(match.game, text):
            return refusal.message
        fitting = [action for action in legal if _is_short_for(text, action)]
        table = internals(match.game).table
        if not fitting:
            says_more = table.forms or len(table.listed) <= _MOST_NAMED
            is_slip = says_more and refusal.code == "unknown-action"
            return refusal.message if is_slip else unknown_action(text, legal)
        # A card that was left out of a set by mistake must not be chosen for the player.
        given = [word for word in text.casefold().split() if word != fitting[0].verb.casefold()]
        is_whole = fitting[0] in table.positions or len(given) >= len(fitting[0].args)
        return fitting[0] if is_whole and not fitting[1:] else f"that could be {some_of(fitting)}"

    def _offer(self, view: View[Any], menu: Menu) -> None:
        if view.decision:
            self._console.print(str(view.decision), style="bold")
        elif view.seat not in view.movers:
            question = f"Seat {view.seat}: move out of turn, before seat {view.to_move}?"
            self._console.print(question, style="bold")
        menu.show(self._more)


def _is_notation(game: Game, text: str) -> bool:
    try:
        game.parse_action(text)
    except NotationError:
        return False
    return True


def _is_short_for(text: str, action: Action) -> bool:
    """Whether the text begins the words of an action, with or without its verb."""
    typed, words = text.casefold().split(), str(action).casefold().split()
    return any(
        len(typed) <= len(rest) and all(map(_begins, typed, rest)) for rest in (words, words[1:])
    )


def _begins(typed: str, word: str) -> bool:
    return typed == word if typed.isdecimal() else word.startswith(typed)
