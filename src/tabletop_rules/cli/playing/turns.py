"""A match at the terminal: whose turn it is, and what each human is shown."""

import time
from collections.abc import Callable, Iterator

from rich.console import Console

from tabletop_rules.bots.pacing import Pace, think_anyway
from tabletop_rules.cli.markdown import show_markdown
from tabletop_rules.cli.playing.keyboard import Keyboard
from tabletop_rules.cli.playing.narrator import Narrator, news
from tabletop_rules.cli.playing.prompt import Command, Prompt
from tabletop_rules.cli.playing.seating import HUMAN, Seating, bot_move
from tabletop_rules.display.lines import team_lines
from tabletop_rules.display.rulebook import game_rules
from tabletop_rules.display.speaker import Speaker
from tabletop_rules.engine.asking import asking_order, declines, question
from tabletop_rules.engine.game import Game, description_of
from tabletop_rules.records.match import Match
from tabletop_rules.records.takebacks import before_last_move, objection, request_text
from tabletop_rules.registry.offers import Bot
from tabletop_rules.rules.groups import PASS, Together, Window
from tabletop_rules.rules.state import awaited
from tabletop_rules.rules.visibility import Shows
from tabletop_rules.text import Text, Verbatim, folded


class Turns:
    """Plays a match. The screen belongs to one seat at a time, or to a spectator."""

    def __init__(
        self,
        console: Console,
        keyboard: Keyboard,
        match: Match,
        seating: Seating,
        say: Speaker,
        hints: bool,
    ) -> None:
        self.match = match
        self._game = match.game
        self._console = console
        self._keyboard = keyboard
        self._seating = seating
        self._say = say
        self._hints = hints
        self._pace = Pace()
        self._narrator = Narrator(console, match, say, self._players())
        self._prompt = Prompt(console, keyboard, match.game, say)
        humans = seating.humans
        self._takes_turns_looking = len(humans) > 1 and _keeps_secrets(match.game)
        self._viewer = humans[0] if len(humans) == 1 else None
        self._has_fresh_secret = False
        self._heard = before_last_move(match, humans or match.game.rules.seats)

    def play(self, after_move: Callable[[Match], None]) -> None:
        """Play until the game is over. Raises ``EOFError`` if the humans leave first."""
        self._greet()
        try:
            self._catch_up()
            while not self._game.is_over(self.match.state):
                self.match = next(filter(None, self._answers()))
                after_move(self.match)
                self._catch_up()
        except BaseException:
            if self._takes_turns_looking and self._viewer is not None:
                self._keyboard.wipe()
            raise

    def _greet(self) -> None:
        say = self._say
        seats = [
            say.text("seat {seat} {player}", seat=seat, player=Verbatim(player))
            if not say.has_name(seat)
            else f"{seat} {say.seat(seat)} ({player})"
            for seat, player in enumerate(self._players())
        ]
        self._console.print(f"{self._game}: {', '.join(seats)}", style="bold")
        for line in team_lines(self._game.rules):
            self._console.print(say.say(line))
        if self._seating.humans:
            self._console.print(say.say(game_rules(self._game.rules)[0]))
            self._prompt.explain()
        self._console.print()

    def _players(self) -> list[str]:
        return [self._say.text("human") if name == HUMAN else name for name in self._seating.names]

    def _catch_up(self) -> None:
        """Tell the screen's owner what has happened."""
        match, viewer, heard = self.match, self._viewer, self._heard
        if not self._narrator.tell(match, viewer, heard) and heard and heard is not match:
            self._console.print(
                "  " + self._say.say(_silent_move(match.at(heard.move_count + 1), viewer))
            )
        self._has_fresh_secret |= news(match, viewer, heard) != news(match, None, heard)
        self._heard = match

    def _answers(self) -> Iterator[Match | None]:
        """Ask the seats in their order. Each gives the match after its move, or ``None``."""
        game, match, humans = self._game, self.match, self._seating.humans
        order, movers = asking_order(game, match.state, match.move_count), game.movers(match.state)
        # To hand the screen to a human who can move out of turn would tell the others that it can.
        sharing = [seat for seat in order if seat in humans and seat not in movers and humans[1:]]
        for seat in order:
            if seat in sharing:
                yield self._shared_move(sorted(sharing)) if seat == sharing[0] else None
            elif bot := self._seating.bots[seat]:
                yield self._bot_move(seat, bot)
            elif game.legal_actions(match.state, seat=seat):
                yield self._human_move(seat)

    def _bot_move(self, seat: int, bot: Bot) -> Match | None:
        """A bot's answer, after a time that does not show whether it had a choice, or any move."""
        game, match, began = self._game, self.match, time.monotonic()
        moved = bot_move(match, seat, bot) if game.legal_actions(match.state, seat=seat) else None
        if self._seating.humans:
            think_anyway(bot, game, match.state, seat)
            took = time.monotonic() - began
            time.sleep(self._pace.seconds(bot.name, took) - took)
        return moved

    def _shared_move(self, seats: list[int]) -> Match | None:
        while True:
            if self._takes_turns_looking and self._viewer is not None:
                self._hide()
                before = self.match.undo() if self.match.move_count else None
                self._narrator.tell(self.match, None, before)
            answer = self._prompt.ask_all(self.match, seats)
            if not isinstance(answer, Command | int):
                return answer
            moved = self._obey(answer) if isinstance(answer, Command) else self._human_move(answer)
            if moved:
                return moved

    def _human_move(self, seat: int) -> Match | None:
        if seat != self._viewer and (self._takes_turns_looking or self._knows_more(seat)):
            self._takes_turns_looking = True
            self._hand_over(seat)
        self._has_fresh_secret = False
        view = question(self._game, self.match.state, seat)
        while True:
            self._narrator.show(view)
            for hint in self._game.rules.hints(view) if self._hints else ():
                self._console.print(self._say.plain(hint), style="cyan")
            self._console.print()
            answer = self._prompt.ask(self.match, view)
            if not isinstance(answer, Command):
                return None if declines(view, answer) else self.match.play(answer, seat=seat)
            if earlier := self._obey(answer, seat):
                return earlier
            if self._takes_turns_looking and self._viewer is None:
                self._hand_over(seat)

    def _obey(self, command: Command, seat: int | None = None) -> Match | None:
        """Carry out a command from a seat's prompt. An undo gives the match to go back to."""
        if command is Command.EXIT:
            raise EOFError
        if command in (Command.RULES, Command.HELP):
            show_markdown(self._console, self._game.how_to_play(self._say.language))
            self._prompt.explain()
        elif earlier := before_last_move(self.match, self._seating.humans):
            if not self._all_agree(earlier, seat):
                return None
            self._console.print(
                self._say.text("  Back to move {number}.", number=earlier.move_count + 1)
            )
            self._heard = earlier
            return earlier
        else:
            self._prompt.refuse(Text("there is no move to take back"))
        return None

    def _all_agree(self, earlier: Match, prompted: int | None) -> bool:
        """Ask whoever made the move, and if it was not harmless then the other humans too."""
        say, mover = self._say, self.match.at(earlier.move_count + 1)._last_seat()
        others = [seat for seat in self._seating.humans if seat != mover]
        reason = objection(self.match, earlier) if others else None
        asked = [mover] * bool(others and mover != prompted) + (others if reason else [])
        if asked and self._takes_turns_looking:
            self._hide()
        for seat in asked:
            if reason and seat == others[0]:
                self._console.print(say.say(request_text(mover, reason)))
                self._narrator.tell(self.match, None, earlier)
            question = (
                say.text("Seat {seat}, take your move back?", seat=seat)
                if seat == mover
                else say.text("Seat {seat}, do you agree?", seat=seat)
            )
            yes, no = say.text("yes"), say.text("no")
            if folded(self._keyboard.ask(f"{question} ({yes}/{no}) ")) not in (yes, yes[0], "y"):
                self._prompt.refuse(Text("the move stands"))
                return False
        return True

    def _knows_more(self, seat: int) -> bool:
        """Whether a seat has learnt something that a spectator has not, as by a peek."""
        match, since = self.match, before_last_move(self.match, [seat])
        own, open_to_all = [self._game.view(match.state, each).table for each in (seat, None)]
        return own != open_to_all or news(match, seat, since) != news(match, None, since)

    def _hide(self) -> None:
        """Take the screen from its owner, if it has one."""
        if self._viewer is not None:
            if self._has_fresh_secret:
                self._keyboard.pause(
                    self._say.text(
                        "\nSeat {seat}, press Enter to hide your cards. ", seat=self._viewer
                    )
                )
            self._keyboard.wipe()
        self._viewer = None

    def _hand_over(self, seat: int) -> None:
        """Give the screen to another human, who then hears all since its last move."""
        self._hide()
        self._keyboard.pause(
            self._say.text("Seat {seat}, press Enter when only you can see the screen. ", seat=seat)
        )
        self._viewer = seat
        self._console.print(
            self._say.text("Seat {seat}, this has happened:", seat=seat), style="bold"
        )
        self._narrator.tell(self.match, seat, before_last_move(self.match, [seat]))


def _silent_move(match: Match, viewer: int | None) -> str:
    """Words for a last move that had no events. They never name what may be a secret."""
    seat = match._last_seat()
    before, after = [awaited(each.state) for each in (match.undo(), match)]
    if isinstance(before, Together):
        return Text("Seat {seat} has chosen.", seat=seat)
    is_open = isinstance(after, Window) and after._answer_of(seat) is not None
    if isinstance(before, Window) and (is_open or seat == viewer) and match.actions[-1] is PASS:
        return Text("Seat {seat} passes.", seat=seat)
    return Text("Seat {seat} moves.", seat=seat)


def _keeps_secrets(game: Game) -> bool:
    """Whether the state has a place for what only some seats see, or for a secret move."""
    declared = [field.visibility for field in description_of(game).fields]
    has_place = any(each.sees is not None or each.shows is Shows.NOTHING for each in declared)
    return has_place or Together in description_of(game).moves.groups
