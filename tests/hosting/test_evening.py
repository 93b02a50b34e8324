"""A state machine over all that people do at a table. Nothing is lost, doubled or leaked.

Each reader keeps what a client would: the frames that it was sent, less those that a takeback has
undone. That must always be the story of a plain match, which the machine plays beside the host.
"""

from contextlib import suppress
from random import Random

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule
from hypothesis.stateful import run_state_machine_as_test as run

import tabletop_rules as tr
from tests.hosting.clockwork import Room, llama, refusal
from tests.hosting.games import Fixed, fixed

PEOPLE, CLOCK = st.integers(0, 2), 30
LUCK = Random()
NOTICES = ("bot-moved", "took-back", "deal-chosen")


def story(frames, number):
    events = [event for frame in frames if frame.game_number == number for event in frame.events]
    return tuple([event for event in events if event.kind not in NOTICES])


class Evening(RuleBasedStateMachine):
    @initialize(
        is_llama=st.booleans(),
        people=st.integers(1, 3),
        rotate=st.booleans(),
        seed=st.integers(0, 99),
    )
    def open(self, is_llama, people, rotate, seed):
        LUCK.seed(seed)
        self.bot = tr.Bot("heuristic", self.choose, game="fixed")
        game = llama(end_score=1) if is_llama else fixed()
        self.room = Room(game, people=people, clock=CLOCK, rotate=rotate, plugins=[Fixed, self.bot])
        self.host, self.guests = self.room.host, 0
        self.tokens = dict(enumerate(self.room.tokens))
        self.frames, self.cursors, self.spent = {}, {}, []
        self.match = None

    def choose(self, game, view, random):
        return view.legal_actions[0]

    def stored(self):
        return self.host._tables.find(self.room.invitation).status.table.story.match

    def update(self, person=None):
        return self.host.update(self.tokens.get(person, self.room.invitation))

    @rule(person=PEOPLE)
    def join(self, person):
        if person not in self.tokens and self.update().view is None:
            self.guests += 1
            self.tokens[person] = self.host.join(self.room.invitation, f"Guest {self.guests}")

    @rule(person=PEOPLE, call=st.sampled_from(["start", "leave", "come_back", "rematch"]))
    def call(self, person, call):
        if person in self.tokens:
            gives_up = call == "leave" and self.update().view is None
            with suppress(tr.IllegalAction):
                getattr(self.host, call)(self.tokens[person])
            if gives_up:
                self.spent.append(self.tokens.pop(person))

    @precondition(lambda self: self.match and not self.match.state.over)
    @rule(picks=st.lists(st.integers(0, 20), min_size=1, max_size=3))
    def play(self, picks):
        for pick in picks:
            updates = {token: self.host.update(token) for token in self.tokens.values()}
            moves = [
                (token, update, action)
                for token, update in updates.items()
                for action in update.view.legal_actions
                if action.verb not in ("crash", "twice")
            ]
            if moves:
                token, update, action = moves[pick % len(moves)]
                self.host.play(token, action, at=update.position)
                assert refusal(self.host.play, token, action, at=update.position).code == "stale"
                self.match = self.match.play(action, seat=update.seat)

    @precondition(lambda self: self.match and self.match.move_count)
    @rule(
        person=PEOPLE,
        answers=st.lists(st.sampled_from([True, True, False, None]), min_size=3, max_size=3),
    )
    def take_back(self, person, answers):
        asker = self.update(person)
        if not asker.can_take_back or asker.takeback:
            return
        seats = self.match.seats
        earlier = self.match.at(len(seats) - 1 - seats[::-1].index(asker.seat))
        self.host.take_back(self.tokens[person])
        asked = self.update().takeback
        for other in self.tokens.keys() - {person} if asked else ():
            if answers[other] is not None:
                self.host.answer(self.tokens[other], asked.id, agrees=answers[other])
            if not answers[other]:
                return
        if not asked and len(self.tokens) > 1:
            moved = self.match.at(earlier.move_count + 1)
            assert moved.actions[-1].verb not in ("draw", "play", "throw")
            assert self.match.events(asker.seat, moved.move_count) == ()
        self.match = earlier
        if answers[person]:
            self.restart()

    @precondition(lambda self: self.match)
    @rule(pick=st.integers(0, 20))
    def finish_and_play_again(self, pick):
        """Nobody reads meanwhile, so each is sent the end of this game with the next deal."""
        for token in self.tokens.values():
            self.host.come_back(token)
        for _ in range(20):
            if not self.match.state.over:
                self.play([pick])
                self.wait(1)
        if self.match.state.over:
            ended, seats = self.match, {each: self.update(each).seat for each in self.tokens}
            for token in self.tokens.values():
                self.host.rematch(token)
            self.each_reader_has_its_own_story_once()
            number = self.update().game_number - 1
            for person, seat in seats.items():
                assert story(self.frames[person], number) == ended.events(seat)

    @rule(seconds=st.sampled_from([0.5, 1, CLOCK, 2 * CLOCK]))
    def wait(self, seconds):
        before = self.update()
        stops = [self.host.watch(token, lambda: None) for token in self.tokens.values()]
        self.room.time.advance(seconds)
        for stop in stops:
            stop()
        if before.time_left is not None and seconds > before.time_left + 1:
            assert self.update().cursor > before.cursor
        if self.match:
            match, count = self.stored(), self.match.move_count
            for seat, action in zip(match.seats[count:], match.actions[count:], strict=True):
                self.match = self.match.play(action, seat=seat)

    @precondition(lambda self: self.match and self.update().time_left)
    @rule()
    def run_out_of_time_and_come_back(self):
        self.wait(self.update().time_left)
        cursor = self.update().cursor
        for token in self.tokens.values():
            self.host.come_back(token)
        self.wait(1)
        assert self.update().cursor > cursor

    @rule(person=PEOPLE)
    def change_device(self, person):
        if person in self.tokens:
            self.spent += [old := self.tokens[person], link := self.host.offer(old)]
            self.tokens[person] = self.host.claim(link)

    @rule()
    def restart(self):
        def everything():
            updates = [self.update(person) for person in (0, 1, 2, None)]
            return [(u.frames, u.position, u.players, u.takeback, u.ready) for u in updates]

        before = everything()
        self.room.restart()
        self.host = self.room.host
        assert everything() == before

    @invariant()
    def each_reader_has_its_own_story_once(self):
        assert all(refusal(self.host.update, old).code == "unknown-token" for old in self.spent)
        public = self.update()
        if public.view is None:
            return
        if len(public.frames) == 1 and (not self.match or self.match.state.over):
            self.match = self.stored().at(0)
        assert self.stored().state == self.match.state
        for person, token in [*self.tokens.items(), (None, self.room.invitation)]:
            frames, cursor = self.frames.setdefault(person, []), self.cursors.get(person, 0)
            update = self.host.update(token, cursor)
            for frame in update.frames:
                assert frame.cursor in (cursor + 1, (frame.game_number - 1) * 10**6 + 1)
                cursor = self.cursors[person] = frame.cursor
                if frame.events and frame.events[0].kind == "took-back":
                    frames[:] = [each for each in frames if each.cursor <= frame.events[0].cursor]
                frames.append(frame)
            heard = story(frames, update.game_number)
            assert heard == self.match.events(update.seat)
            assert frames[-1].view == self.room.game.view(self.match.state, update.seat)
            if update.takeback:
                told = update.takeback.events
                assert told == heard[len(heard) - len(told) :]


@pytest.mark.slow
def test_an_evening(monkeypatch):
    monkeypatch.setattr("secrets.randbits", LUCK.getrandbits)
    for name in ("table.SystemRandom", "bots.SystemRandom", "bots.Random"):
        monkeypatch.setattr(f"tabletop_rules.hosting.{name}", lambda: LUCK)
    run(Evening, settings=settings(max_examples=40, stateful_step_count=40, deadline=None))
