"""A game whose odds are plain to see, and bots with faults. Workers import them from here."""

import os
import sys
import time
from pathlib import Path

import attrs

import tabletop_rules as tr
from tabletop_rules import simulation

LOW, HIGH, WAIT = tr.Action("take", 0), tr.Action("take", 1), tr.Action("wait")


@attrs.frozen
class Points(tr.State):
    points: tr.PerSeat[int] = tr.public()
    taken: int = tr.public(0)


class Grab(tr.Rules[Points]):
    """Each seat takes 0 or 1 and adds a roll. Waiting gets nowhere."""

    name = "grab"
    player_counts = range(1, 7)
    faces = tr.setting(1, "The die shows 0, or up to one less than this.")
    head_start = tr.setting(0, "The points that seat 0 starts with.")
    laps = tr.setting(1, "How often each seat takes.")
    stream = tr.setting("rolls", "Another stream gives other luck, and the same odds.")
    breaks = tr.setting(False, "The rules raise when seat 1 takes 1.")

    def empty_table(self):
        return Points(points=(self.head_start,) + (0,) * (self.players - 1))

    def legal_actions(self, state):
        return [LOW, HIGH]

    @tr.action("take", choices=lambda rules: [0, 1])
    def take(self, state, amount):
        if self.breaks and state.turn == amount == 1:
            raise KeyError("no such point")
        (face,), chance = state.chance.roll([tr.Die(range(self.faces))], stream=self.stream)
        points = tr.put(state.points, state.turn, state.points[state.turn] + amount + int(face))
        over = state.taken + 1 == self.laps * self.players
        return state.evolve(points=points, chance=chance, taken=state.taken + 1, over=over)

    @tr.action("wait")
    def wait(self, state):
        return state

    def scores(self, state):
        return state.points


def grab(players=2, variants=(), **options):
    return tr.load("grab", players=players, variants=variants, options=options, plugins=[Grab])


def _in_tenths(rules, previous, state):
    return tuple([points / 10 for points in previous(state)])


TENTHS = tr.Variant("tenths", game="grab", changes=[tr.refine(Grab.scores)(_in_tenths)])


def high(game, view, random):
    return HIGH


def low(game, view, random):
    return LOW


def flaky(game, view, random):
    if random.random() < 0.02:
        raise LookupError("lost my place")
    return random.choice(view.legal_actions)


def cheat(game, view, random):
    return WAIT


def quitter(game, view, random):
    sys.exit(3)


def mortal(game, view, random):
    os._exit(1)


def mortal_once(game, view, random):
    """Ends the first process that asks it, and plays like `high` from then on."""
    try:
        Path(os.environ["TOYS_FOLDER"], "died").touch(exist_ok=False)
    except FileExistsError:
        return HIGH
    os._exit(1)


def stuck(game, view, random):
    Path(os.environ["TOYS_FOLDER"], str(os.getpid())).touch()
    time.sleep(120)


def homely(**arguments):
    """All four experiments, with variants, a bot and a measure that have no import path."""

    @tr.variant("bonus")
    class Bonus(Grab):
        extra = tr.setting(2, "What each seat gets on top.")

        def scores(self, state):
            return tuple([points + self.option(Bonus.extra) for points in super().scores(state)])

    longer = tr.Variant("longer", game="grab", changes=[tr.replace(Grab.laps, 2)])
    bots = [tr.Bot("homely", lambda game, view, random: HIGH), "random"]
    games = grab(2, [Bonus], faces=4), grab(2, [Bonus, longer], faces=4)
    arguments |= {"games": 12, "seed": 1, "rows": True}
    own = {"measures": {"third": lambda match: match.state.points[0] / 3}, **arguments}
    stacks = {"variants": [Bonus, [longer, Bonus]], "options": {"bonus.extra": [1, 5]}}
    results = (
        simulation.simulate(games[1], bots, **own),
        simulation.compare(*games, bots, **own),
        simulation.sweep(Grab, bots, **stacks, **own),
        simulation.tournament(games[1], [*bots, low], **arguments),
    )
    return [(each.to_json(), each.rows) for each in results]


def _fixed(text):
    return lambda game, view, random: tr.Action("take", int(text))


@tr.hookimpl
def tabletop_games():
    return [Grab]


@tr.hookimpl
def tabletop_bots():
    plain = [tr.Bot(bot.__name__, bot) for bot in (high, low, flaky, cheat, mortal, stuck)]
    return [*plain, tr.Bot("fixed", low, configure=_fixed)]
