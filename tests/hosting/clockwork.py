"""A scheduler that a test runs by hand, and a table to test with."""

import itertools

import pytest

import tabletop_rules as tr
from tabletop_rules.hosting import Host, MemoryStore
from tests.engine.crowds import Crowded


class Clockwork:
    """Time passes only in `advance`, which runs the jobs on the test's own thread."""

    def __init__(self):
        self.time, self.jobs, self._numbers = 1_000_000.0, {}, itertools.count()

    def now(self):
        return self.time

    def call_later(self, seconds, job):
        key = self.time + seconds, next(self._numbers)
        self.jobs[key] = job
        return lambda: self.jobs.pop(key, None)

    def advance(self, seconds=0):
        end = self.time + seconds
        while self.jobs and (key := min(self.jobs))[0] <= end:
            self.time = max(self.time, key[0])
            self.jobs.pop(key)()
        self.time = max(self.time, end)


class Room:
    """A host with one table, at which people take the first `people` free seats."""

    def __init__(
        self, game, seats=None, *, people=None, clock=None, store=None, rotate=False, **settings
    ):
        self.game, self.time = getattr(game, "game", game), Clockwork()
        self.store = MemoryStore() if store is None else store
        self.settings = {"plugins": [Crowded], **settings}
        self.host = Host(self.store, scheduler=self.time, **self.settings)
        self.invitation = self.host.open(game, seats, clock=clock, rotate=rotate)
        free = self.game.players if seats is None else seats.count(None)
        names = ["Ann", "Bob", "Cy", "Di"][: free if people is None else people]
        self.tokens = [self.host.join(self.invitation, name) for name in names]

    def restart(self, **settings):
        """A new host on the same store, as after a crash."""
        self.time.jobs.clear()
        self.host = Host(self.store, scheduler=self.time, **{**self.settings, **settings})

    def update(self, person=None, cursor=0):
        return self.host.update(self.invitation if person is None else self.tokens[person], cursor)

    def play(self, person, action=None, at=None):
        update = self.update(person)
        action = update.view.legal_actions[0] if action is None else action
        self.host.play(self.tokens[person], action, at=update.position if at is None else at)

    def step(self):
        """One move: a person's if one is awaited, or else a second for the bots."""
        movers = self.update().view.movers
        awaited = [each for each in range(len(self.tokens)) if self.update(each).seat in movers]
        self.play(awaited[0]) if awaited else self.time.advance(1)

    def rematch(self):
        for token in self.tokens:
            self.host.rematch(token)

    def finish(self):
        while self.update().view.movers:
            self.step()
        record = self.host.record(self.invitation)
        return tr.Match.loads(record, plugins=self.settings["plugins"])


def refusal(call, *arguments, **keywords):
    with pytest.raises(tr.IllegalAction) as caught:
        call(*arguments, **keywords)
    return caught.value.refusal


def llama(players=3, end_score=5):
    return tr.load("llama", players=players, options={"end_score": end_score})
