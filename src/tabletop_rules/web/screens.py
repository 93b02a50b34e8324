"""Turns a reader's updates into screens: for each part of the page, its new HTML.

It is given only updates, so nothing here can show a reader more than it may know.
"""

from collections.abc import Sequence
from typing import Any, Final

from tabletop_rules.display.markup import Html, joined, tag
from tabletop_rules.display.picture import Slots, felt, picture
from tabletop_rules.display.pieces import named, names_of, seat_class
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
from tabletop_rules.web.rehearsal import make_room, samples

Screen = dict[str, Any]

_MOST_REPLAYED: Final = 12
_LONGEST_LOG: Final = 3000


class Screens:
    """One connection's page of one game, as far as it has been sent."""

    def __init__(self, first: Update, wanted_language: str, shows_text: bool) -> None:
        self._game = game = first.game
        self._language = speaker_for(description_of(game).stack, wanted_language).language
        self._pieces = pieces_of(game, self._language)
        self.speaker = self._pieces.speaker
        self.game_number = first.game_number
        self._shows_text = shows_text
        self._sent: dict[str, Html] = {}
        self._facts: dict[str, object] = {}
        self._slots: Slots = {}
        self._room: Slots = {}
        self._pictures: set[str] = set()
        self._notes: dict[int, str] = {}
        self._scores: tuple[int, ...] | None = None
        self._rounds: list[tuple[int, RoundScored | GameOver]] = []
        """Each with the cursor of its frame."""
        self._scoring: list[tuple[int, list[str]]] = []
        """The lines of each move that has changed the scores, with its cursor."""

    def of(self, update: Update, missed: frozenset[str]) -> list[Screen]:
        """A screen for each frame, to be shown in turn. The first update is only the present.

        ``missed`` are the people who have lost the connection.
        """
        is_first = not self._sent
        frames = [frame for frame in update.frames if frame.game_number == self.game_number]
        fixed = self._fixed_parts(update) if self._has_changed("players", update.players) else {}
        if self._has_changed("notices", notices.FACTS(update), missed):
            fixed |= notices.parts(update, missed, self.speaker)
        if update.view is None:
            room = notices.waiting_room(update, self._pieces, self.speaker)
            return [self._with_pictures(self._new(room | fixed) | self._about(update))]
        skipped = max(0, len(frames) - (1 if is_first else _MOST_REPLAYED))
        log = [line for frame in frames[:skipped] for line in self._lines(frame)]
        if len(log) > _LONGEST_LOG:
            note = self.speaker.text("Earlier moves are left out here. The record has them all.")
            log = [tag("li", "heavy", note), *log[-_LONGEST_LOG:]]
        screens = []
        for frame in frames[skipped:] or [
            Frame((), update.view, update.cursor, update.game_number)
        ]:
            lines, events = self._lines(frame), () if is_first else frame.events
            screen = self._table(update, frame.view, events, frame.cursor == update.cursor, fixed)
            screen |= {"log": "".join(log + lines), "said": len(lines)}
            if frame.view.to_move is None and lines:
                recap = self._recap(frame, lines)
                screen["ending"] = panels.ending(frame.view, recap, self._pieces, self.speaker)
            elif scored := [event for event in events if isinstance(event, RoundScored)]:
                recap, table = self._recap(frame, lines), self._score_table()
                screen["summary"] = panels.round_summary(scored[0], recap, table, self.speaker)
            screens.append(self._with_pictures(screen | self._steps(events)))
            log, fixed = [], {}
        screens[-1] |= self._about(update)
        return screens

    def _has_changed(self, topic: str, *facts: object) -> bool:
        """Whether these are not the facts from which the topic was last drawn."""
        before, self._facts[topic] = self._facts.get(topic), facts
        return before != facts

    def _with_pictures(self, screen: Screen) -> Screen:
        """Each is sent once, when this reader first sees it."""
        shown = [step[2] for step in screen.get("steps", ()) if step]
        shown += [*screen["parts"].values(), *screen.get("slots", {}).values()]
        html = "".join([*shown, screen.get("ending", ""), screen.get("felt", "")])
        if styles := self._pieces.styles(html, self._pictures):
            screen["styles"] = styles
        return screen

    def _steps(self, events: Sequence[Event]) -> Screen:
        """For each event up to a round's end, its kind, its seat and the cards that it names."""
        steps: list[object] = []
        for event in events:
            _, seat, shown = self._pieces.told(event)
            steps.append([event.kind, seat, shown] if shown and seat is not None else None)
            if isinstance(event, RoundScored):
                break
        return {"steps": steps} if any(steps) else {}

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
        plain, game = self._pieces.speaker, self._game
        people = [player.name for player in update.players]
        bots = [plain.text("Bot {number}", number=seat + 1) for seat in range(len(people))]
        names = [own or bot + "*" * (bot in people) for own, bot in zip(people, bots, strict=True)]
        self.speaker = say = self._pieces.speaker_with(names)
        self._offers = Offers(self._pieces.moves, say)
        self._names = names_of(say, game.rules.seats)
        self._coloured = [tag("bdi", f"who {seat_class(n)}", name) for n, name in enumerate(names)]
        self._statuses: dict[object, Html] = {}
        self._slots = dict.fromkeys(self._slots, "")
        self._notes = {
            seat: say.text("away") if player.is_away else bot_label(player.bot, say)
            for seat, player in enumerate(update.players)
            if player.bot
        }
        if update.seat is not None:
            self._notes.setdefault(update.seat, say.text("you"))
        close = panels.command("close", say.text("Close"), "primary")
        return {
            "title": joined(title(game, say)),
            "emblem": self._pieces.art(None),
            "set-up": notices.set_up(update, say),
            "language": language_options(description_of(game).stack, self._language),
            "goal": joined(say.say(goal(game))),
            "rules": joined([tag("div", "prose", rules_html(game, self._language)), close]),
        }

    def _lines(self, frame: Frame) -> list[str]:
        lines, before, self._scores = [], self._scores, frame.view.scores
        for event in frame.events:
            is_heavy = isinstance(event, RoundScored | GameOver)
            if isinstance(event, TookBack):
                self._rounds = [each for each in self._rounds if each[0] <= event.cursor]
                self._scoring = [each for each in self._scoring if each[0] <= event.cursor]
                before = None
            elif isinstance(event, RoundScored) or (self._rounds and isinstance(event, GameOver)):
                self._rounds.append((frame.cursor, event))
            sentence = named(self._pieces.told(event).sentence, self._coloured)
            lines.append(
                f'<li class="heavy">{sentence}</li>' if is_heavy else f"<li>{sentence}</li>"
            )
        if before not in (None, self._scores):
            self._scoring.append((frame.cursor, lines))
        return lines

    def _recap(self, frame: Frame, lines: list[str]) -> Html:
        """What has changed the scores in the round that this frame ends."""
        ends = [isinstance(event, RoundScored | GameOver) for event in frame.events]
        start = max([cursor for cursor, _ in self._rounds if cursor < frame.cursor], default=0)
        earlier = [said for at, said in self._scoring if self._rounds and start < at < frame.cursor]
        return Html("".join(map("".join, [*earlier, lines[: [*ends, True].index(True)]])))

    def _score_table(self) -> Html:
        rounds = [event for _, event in self._rounds]
        return panels.score_table(rounds, self._coloured, self._pieces) if rounds else Html()

    def _table(
        self,
        update: Update,
        view: View[Any],
        events: Sequence[Event],
        is_last: bool,
        fixed: dict[str, Html],
    ) -> Screen:
        say, offers, legal = self.speaker, self._offers, view.legal_actions if is_last else ()
        drawn = picture(self._pieces, view, events, self._notes, legal)
        moves = offers.of(drawn, view.seat, view.decision) if legal else []
        confirms = offers.confirms(moves, view.decision)
        is_over = is_last and view.to_move is None
        parts = {
            "status": self._status(view, bool(legal), confirms),
            "buttons": panels.endings(update, say) if is_over else offers.loose_cards(drawn),
            "text": self._text(view) if self._shows_text else Html(),
        }
        if self._has_changed("scores", self._rounds[-1:], is_over, update.players):
            record = panels.command("record", self._pieces.text("Download the last game's record"))
            has_earlier = self.game_number > 1 and not is_over
            parts["scores"] = joined([self._score_table(), record if has_earlier else None])
        return (
            self._new(parts | fixed)
            | self._board(drawn.slots, view.seat)
            | {
                "moves": moves,
                "confirms": confirms,
                "position": update.position if is_last else None,
                "awaited": is_last and view.seat in view.movers,
            }
        )

    def _board(self, slots: Slots, seat: int | None) -> Screen:
        """The slots that have changed. The felt comes first, and again if one has no room on it."""
        screen: Screen = {}
        if self._has_changed("seat", seat):  # the seating has been drawn
            self._room = {}
        if not slots.keys() <= self._room.keys():
            self._room = make_room(self._room or samples(self._game, self._pieces, seat), slots)
            screen["felt"] = named(felt(self._pieces, self._room, seat), self._names)
            self._slots = {}
        before, self._slots = self._slots, slots
        changed = {k: named(v, self._names) for k, v in slots.items() if before.get(k) != v}
        return screen | {"slots": changed | {key: "" for key in before if key not in slots}}

    def _status(self, view: View[Any], has_moves: bool, confirms: bool) -> Html:
        facts = view.seat, view.movers, has_moves, confirms
        is_usual = view.decision is None and view.to_move is not None
        if not (is_usual and facts in self._statuses):
            said = joined(
                panels.status(view, self._pieces.moves, has_moves, confirms, self.speaker)
            )
            return self._statuses.setdefault(facts, said) if is_usual else said
        return self._statuses[facts]

    def _text(self, view: View[Any]) -> Html:
        hints = self._game.rules.hints(view) if view.legal_actions else ()
        return joined(self.speaker.lines([*rendering(self._game, view), *hints]))
