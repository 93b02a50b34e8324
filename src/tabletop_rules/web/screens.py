"""Turns a reader's updates into screens: for each part of the page, its new HTML.

It is given only updates, so nothing here can show a reader more than it may know.
"""

from collections.abc import Sequence
from typing import Any, Final

from tabletop_rules.display.markup import Html, joined, tag
from tabletop_rules.display.picture import picture
from tabletop_rules.engine.game import description_of, rendering
from tabletop_rules.hosting import Frame, Player, Update
from tabletop_rules.hosting.updates import TookBack
from tabletop_rules.rules.events import Event, GameOver, RoundScored
from tabletop_rules.rules.views import View
from tabletop_rules.web import notices, panels
from tabletop_rules.web.offers import Offers
from tabletop_rules.web.reading import (
    bot_label,
    goal,
    language_options,
    pieces_of,
    rules_html,
    speaker_for,
    title,
)
from tabletop_rules.web.room import waiting_room

Screen = dict[str, Any]

_MOST_REPLAYED: Final = 12
_LONGEST_LOG: Final = 300


class Screens:
    """One connection's page of one game, as far as it has been sent."""

    def __init__(self, first: Update, wanted_language: str, shows_text: bool) -> None:
        self._game = game = first.game
        self._language = speaker_for(description_of(game).stack, wanted_language).language
        self._pieces = pieces_of(game, self._language)
        self.speaker = self._pieces.speaker
        self.game_number = first.game_number
        self._shows_text = shows_text
        self._sent: dict[str, object] = {}
        self._players: object = None
        self._facts: object = None
        self._notes: dict[int, str] = {}
        self._rounds: list[tuple[int, RoundScored | GameOver]] = []
        """Each with the cursor of its frame."""

    def of(self, update: Update, missed: frozenset[str]) -> list[Screen]:
        """A screen for each frame, to be shown in turn. The first update is only the present.

        ``missed`` are the people who have lost the connection.
        """
        is_first = not self._sent
        frames = [frame for frame in update.frames if frame.game_number == self.game_number]
        fixed = self._fixed_parts(update) if update.players != self._players else {}
        fixed |= self._notices(update, missed)
        if update.view is None:
            room = waiting_room(update, self._pieces, self.speaker)
            return [self._new({"board": room, **fixed}) | self._about(update)]
        skipped = max(0, len(frames) - (1 if is_first else _MOST_REPLAYED))
        log = [line for frame in frames[:skipped] for line in self._lines(frame)]
        screens = []
        for frame in frames[skipped:] or [
            Frame((), update.view, update.cursor, update.game_number)
        ]:
            is_last = frame.cursor == update.cursor
            lines, events = self._lines(frame), () if is_first else frame.events
            screen = self._table(update, frame.view, events, is_last, fixed)
            screen["log"] = joined([*log, *lines][-_LONGEST_LOG:])
            screen["summary"] = self._summary(events, lines)
            screens.append(screen)
            log = []
        screens[-1] |= self._about(update)
        return screens

    def _new(self, parts: dict[str, Html]) -> Screen:
        changed = {name: html for name, html in parts.items() if self._sent.get(name) != html}
        self._sent |= changed
        return {"parts": changed}

    def _about(self, update: Update) -> Screen:
        problem = update.problem and self.speaker.say(update.problem)
        own = Player() if update.seat is None else update.players[update.seat]
        return {
            "seconds": update.time_left,
            "problem": problem,
            "name": own.name,
            "away": own.is_away,
        }

    def _fixed_parts(self, update: Update) -> dict[str, Html]:
        """The parts that change only when the players do."""
        plain, game, self._players = self._pieces.speaker, self._game, update.players
        people = [player.name for player in update.players]
        bots = [plain.text("Bot {number}", number=seat) for seat in range(len(people))]
        names = [own or bot + "*" * (bot in people) for own, bot in zip(people, bots, strict=True)]
        self.speaker = say = self._pieces.speaker_with(names)
        self._offers = Offers(self._pieces.moves, say)
        self._notes = {
            seat: say.text("away") if player.is_away else bot_label(player.bot, say)
            for seat, player in enumerate(update.players)
            if player.bot
        }
        close = panels.command("close", say.text("Close"), "primary")
        return {
            "title": joined(title(game, say)),
            "set-up": notices.set_up(update, say),
            "language": language_options(description_of(game).stack, self._language),
            "goal": joined(say.say(goal(game))),
            "rules": joined([tag("div", "prose", rules_html(game, self._language)), close]),
        }

    def _notices(self, update: Update, missed: frozenset[str]) -> dict[str, Html]:
        before, self._facts, say = self._facts, (notices.FACTS(update), missed), self.speaker
        if before == self._facts:
            return {}
        return {
            "tools": notices.tools(update, say),
            "menu": notices.menu(update, missed, say),
            "notices": notices.notices(update, missed, say),
        }

    def _lines(self, frame: Frame) -> list[Html]:
        for event in frame.events:
            if isinstance(event, TookBack):
                self._rounds = [each for each in self._rounds if each[0] <= event.cursor]
            elif isinstance(event, RoundScored) or (self._rounds and isinstance(event, GameOver)):
                self._rounds.append((frame.cursor, event))
        said = [(event, self._pieces.sentence(event, self.speaker)) for event in frame.events]
        return [tag("li", "heavy" * isinstance(e, RoundScored | GameOver), s) for e, s in said]

    def _summary(self, events: Sequence[Event], lines: Sequence[Html]) -> Html | None:
        for at, event in enumerate(events):
            if isinstance(event, RoundScored):
                return panels.round_summary(event, lines[:at], self._score_table(), self.speaker)
        return None

    def _score_table(self) -> Html:
        rounds = [event for _, event in self._rounds]
        return panels.score_table(rounds, self._game.players, self.speaker) if rounds else Html()

    def _table(
        self,
        update: Update,
        view: View[Any],
        events: Sequence[Event],
        is_last: bool,
        fixed: dict[str, Html],
    ) -> Screen:
        say, offers, legal = self.speaker, self._offers, view.legal_actions if is_last else ()
        drawn = picture(self._pieces, say, view, events, self._notes, legal, offers.label)
        moves = offers.of(drawn, view.seat, view.decision) if legal else []
        picks = [tuple(move["cards"]) for move in moves if move["cards"]]
        confirms = len(set(picks)) < len(picks) or any(
            move["cards"][0 if "open" in move else 1 :] for move in moves
        )
        is_over = is_last and view.to_move is None
        parts = {
            "board": drawn.html,
            "status": joined(panels.status(view, bool(legal), confirms, offers, say)),
            "buttons": panels.endings(update, say) if is_over else offers.loose_cards(drawn),
            "text": self._text(view) if self._shows_text else Html(),
        }
        played = self._rounds[-1:], is_over
        if fixed or self._sent.get("played") != played:
            self._sent["played"] = played
            parts["scores"] = self._scores(has_earlier=self.game_number > 1 and not is_over)
        return self._new(parts | fixed) | {
            "moves": moves,
            "confirms": confirms,
            "position": update.position if is_last else None,
            "awaited": is_last and view.seat in view.movers,
        }

    def _scores(self, has_earlier: bool) -> Html:
        record = panels.command("record", self.speaker.text("Download the last game's record"))
        return joined([self._score_table(), record if has_earlier else None])

    def _text(self, view: View[Any]) -> Html:
        hints = self._game.rules.hints(view) if view.legal_actions else ()
        return joined(self.speaker.lines([*rendering(self._game, view), *hints]))
