"""Asking a human for a move."""

import enum
from collections.abc import Sequence
from typing import Any

from rich.console import Console

from tabletop_rules.cli.playing.keyboard import Keyboard
from tabletop_rules.cli.playing.menu import Menu, labelled, short_name
from tabletop_rules.cli.playing.open_input import NO_CARDS, bare, beginning, read, spelt_out
from tabletop_rules.description.notation import unknown_action
from tabletop_rules.display.labels import part_names
from tabletop_rules.display.speaker import Speaker
from tabletop_rules.engine.asking import declines
from tabletop_rules.engine.game import Game, description_of
from tabletop_rules.errors import NotationError, Refusal, some_of
from tabletop_rules.records.match import Match
from tabletop_rules.rules.actions import Action, OpenMove
from tabletop_rules.rules.groups import PASS
from tabletop_rules.rules.open_arguments import AnyText, Open, SomeOf
from tabletop_rules.rules.open_moves import offered, open_moves
from tabletop_rules.rules.views import View
from tabletop_rules.text import SeatNumber, Text, Verbatim, folded

_MOST_NAMED = 20
"""In a game with more actions than this, a typing slip is answered with the legal ones only."""
_GENERAL_CODES = ("not-allowed", "decision-pending", "unknown-action")


class Command(enum.Enum):
    """What a human may type in place of a move."""

    UNDO = "undo"
    RULES = "rules"
    HELP = "help"
    EXIT = "exit"


class Prompt:
    """Offers a seat its moves, and asks until it gets one."""

    def __init__(self, console: Console, keyboard: Keyboard, game: Game, say: Speaker) -> None:
        self._console, self._say = console, say
        self._keyboard = keyboard
        parser = description_of(game).moves.parser
        notations = parser.claims
        # A game's own words come first: its moves may be numbers, or be called "undo".
        self._is_numbered = not any(notation.isdecimal() for notation in notations)
        taken = notations.keys() | parser.forms.keys()
        self._words = {c: "/" * (c.value in taken) + c.value for c in Command}
        self._commands = {word: c for c in Command for word in (self._words[c], f"/{c.value}")}
        self._more = "/" * ("more" in parser.texts) + "more"
        if "?" not in notations:
            self._commands["?"] = Command.HELP

    def explain(self) -> None:
        """Say what can be typed."""
        commands = list(map(Verbatim, self._words.values()))
        if self._is_numbered:
            advice = Text("Type a move or its number, or {commands:or}.", commands=commands)
        else:
            advice = Text("Type a move, or {commands:or}.", commands=commands)
        self._console.print(self._say.say(advice), style="dim")

    def ask(self, match: Match, view: View[Any]) -> Action | Command:
        """A legal move of the seat whose view this is, or a command."""
        menu = Menu(self._console, self._say, offered(view.legal_actions), self._is_numbered)
        self._offer(view, menu)
        while True:
            text = self._keyboard.ask(f"{self._say.seat(view.seat or 0)}> ")
            if command := self._commands.get(folded(text)):
                return command
            first, *words = folded(text).split() or [""]
            if menu.is_long and first in (self._more, "/more"):
                self._browse(menu, words)
            elif text:
                verdict = self._read(text, match, view, menu.is_long)
                if not isinstance(verdict, Action):
                    self.refuse(verdict)
                elif not isinstance(verdict, OpenMove):
                    return verdict
                elif answer := self._fill(verdict, match, view):
                    return answer
                else:
                    self._offer(view, menu)

    def ask_all(self, match: Match, seats: Sequence[int]) -> Match | Command | int | None:
        """The match after a move out of turn, a seat that wants the screen, or ``None`` to go on.

        It shows no moves, and is asked whether or not there are any, since all see the screen.
        """
        numbers = {folded(self._say.seat(s)): s for s in seats} | {str(s): s for s in seats}
        question = self._say.text(
            "Seat {seats:or}, out of turn? Type '{number}: MOVE', '{number}' to look, or Enter",
            seats=seats,
            number=seats[0],
        )
        while text := self._keyboard.ask(f"{question}> "):
            if command := self._commands.get(folded(text)):
                return command
            who, _, move = text.partition(":")
            who = folded(who)
            seat = numbers.get(who.strip(), numbers.get(who.removeprefix("seat").strip()))
            if str(PASS) in (folded(text), folded(move).strip()):
                break
            if seat is None:
                self.refuse(
                    Text(
                        "begin with seat {seats:or} and a colon, as in '{number}: MOVE'",
                        seats=seats,
                        number=seats[0],
                    )
                )
            elif not move.strip():
                return seat
            elif refusal := match.game.explain(match.state, move, seat=seat):
                self.refuse(refusal)
            else:
                return match.play(move, seat=seat)
        return None

    def refuse(self, reason: str | Refusal) -> None:
        """Say why what was typed changes nothing."""
        self._console.print(self._say.text("No: {reason}", reason=reason), style="red")

    def _fill(self, move: OpenMove, match: Match, view: View[Any]) -> Action | Command | None:
        """Ask for each open argument in turn. An empty line goes back to the menu."""
        say, given = self._say, list[Any]()
        names = part_names(description_of(match.game).moves, say, move, view.decision)
        for at, wanted in enumerate(move.args):
            if not isinstance(wanted, Open):
                given.append(wanted)
                continue
            advice = Text("Type {wanted}, or press Enter to go back.", wanted=_in_words(wanted))
            self._console.print(say.say(advice), style="dim")
            name = move.verb if isinstance(wanted, SomeOf) else names[at] or move.verb
            while True:
                if not (text := self._keyboard.ask(f"{name}> ")):
                    return None
                if not isinstance(wanted, AnyText) and (
                    command := self._commands.get(folded(text))
                ):
                    return command
                args, refusal = read(wanted, text, say), None
                if args is not None:
                    if wanted._fitted(args) is not None:
                        break
                    trial = [move.verb, *given, *args, *move.nth(0).args[at + 1 :]]
                    refusal = match.game.explain(
                        match.state, " ".join(map(str, trial)), seat=view.seat
                    )
                if refusal and refusal.code not in _GENERAL_CODES:
                    self.refuse(refusal)
                    self._console.print(say.say(advice), style="dim")
                else:
                    self.refuse(Text("type {wanted}", wanted=_in_words(wanted)))
            given += args
        return move.fitted(Action(move.verb, *given))

    def _browse(self, menu: Menu, words: Sequence[str]) -> None:
        if not words:
            menu.turn_page()
        elif not menu.search(words):
            self.refuse(
                Text("none of your moves has {words:and}", words=list(map(Verbatim, words)))
            )
            return
        menu.show(self._more)

    def _read(
        self, text: str, match: Match, view: View[Any], is_long: bool
    ) -> Action | str | Refusal:
        """The move that was meant, which may still be open, or the reason why there is none."""
        legal, opened = offered(view.legal_actions), open_moves(view.legal_actions)
        if declines(view, text):
            return PASS
        if self._is_numbered and text.lstrip("-").isdecimal():
            choices = {str(n): action for n, action in enumerate(legal, 1)}
            # In a long list of amounts, the number that is typed is most likely meant as one.
            amounts = [a for a in legal if is_long and str(a).split()[1:] == [text]]
            if amounts and text in choices and choices[text] not in amounts:
                return Text(
                    "that could be {moves}: type the move", moves=some_of([choices[text], *amounts])
                )
            return choices.get(
                text, Text("choose a number from 1 to {last}, or type the move", last=len(legal))
            )
        notation = {short_name(arg): str(arg) for move in legal for arg in move.args}
        spelt = " ".join([notation.get(word.lower(), word) for word in text.split()])
        if not _is_notation(match.game, text) and _is_notation(match.game, spelt):
            text = spelt
        # A verb alone asks for its cards even if it may have none, which may be a slip.
        begun = [move for move in legal if bare(beginning(move)) == bare(text)] if opened else []
        if len(begun) == 1:
            return begun[0]
        refusal = match.game.explain(match.state, text, seat=view.seat)
        if refusal is None:
            return match.game.parse_action(text)
        if _is_notation(match.game, text):
            return refusal
        # Cards with one label look alike, so either will do.
        shown = {bare(labelled(each, self._say)): each for each in reversed(view.listed_moves)}
        if bare(text) in shown:
            return shown[bare(text)]
        fitting = [action for action in legal if _is_short_for(text, beginning(action))] or [
            action for label, action in shown.items() if _is_short_for(bare(text), label)
        ]
        moves = description_of(match.game).moves
        if not fitting:
            # The verb may be left out of an illegal move too, and the rules then say what is wrong.
            tried = [f"{action.verb} {text}" for action in view.listed_moves]
            tried += filter(None, [spelt_out(move, text, self._say) for move in opened])
            whole = [each for each in dict.fromkeys(tried) if _is_notation(match.game, each)]
            if len(whole) == 1:
                reason = match.game.explain(match.state, whole[0], seat=view.seat)
                return reason or match.game.parse_action(whole[0])
            if meant := [move for move in opened if _is_short_for(text.split()[0], move.verb)]:
                return Text("choose {moves}", moves=some_of(meant, OpenMove.in_words))
            says_more = moves.forms or len(moves.listed) <= _MOST_NAMED
            is_slip = says_more and refusal.code == "unknown-action"
            return refusal if is_slip else unknown_action(text, legal)
        # A card that was left out of a set by mistake must not be chosen for the player.
        given = [word for word in folded(text).split() if word != folded(fitting[0].verb)]
        is_whole = (
            fitting[0] in opened
            or fitting[0] in moves.positions
            or len(given) >= len(fitting[0].args)
        )
        return (
            fitting[0]
            if is_whole and not fitting[1:]
            else Text("that could be {moves}", moves=some_of(fitting))
        )

    def _offer(self, view: View[Any], menu: Menu) -> None:
        if view.decision:
            self._console.print(self._say.say(view.decision), style="bold")
        elif view.seat not in view.movers:
            question = self._say.text(
                "Seat {seat}: move out of turn, before seat {mover}?",
                seat=view.seat,
                mover=SeatNumber(view.to_move or 0),
            )
            self._console.print(question, style="bold")
        menu.show(self._more)


def _is_notation(game: Game, text: str) -> bool:
    try:
        game.parse_action(text)
    except NotationError:
        return False
    return True


def _in_words(wanted: Open) -> Text:
    if isinstance(wanted, SomeOf) and 0 in wanted.count:
        return Text("{cards} ('{sign}' for none)", cards=wanted._in_words(), sign=NO_CARDS)
    return wanted._in_words()


def _is_short_for(text: str, move: str) -> bool:
    """Whether the text begins the words of a move, with or without its verb."""
    typed, words = folded(text).split(), folded(move).split()
    return bool(typed) and any(
        len(typed) <= len(rest) and all(map(_begins, typed, rest)) for rest in (words, words[1:])
    )


def _begins(typed: str, word: str) -> bool:
    return typed == word if typed.isdecimal() else word.startswith(typed)
